import { Random } from "../../search/random.ts";
import { wrapMethod } from "./patch.ts";

const { sort } = Array.prototype;

/** Each worker has a seed of its own, as it has its own chance in a browser. */
export function installChance(seed = 1): void {
  const random = new Random(seed);
  // Not a wrapper: hot loops call it, and frame times should be the program's own.
  Math.random = () => random.fraction();

  // Once the code is hot, V8 sorts in another way, which a shuffle by random comparisons shows. It never does for a proxy.
  wrapMethod(Array.prototype, "sort", (list, [comparison], original) => {
    if (!comparison) return original();
    sort.call(new Proxy(list, {}), comparison as () => number);
    return list;
  });

  wrapMethod(window.Crypto?.prototype, "getRandomValues", (_self, args, original) => {
    const view = original(...args) as ArrayBufferView;
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    bytes.set(bytes.map(() => random.below(256)));
    return view;
  });
  wrapMethod(window.Crypto?.prototype, "randomUUID", () =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => random.below(16).toString(16)),
  );
}
