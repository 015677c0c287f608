import type { PageElement } from "../../packers/packer.ts";
import type { Script } from "../script.ts";
import type * as T from "../syntax/tree.ts";
import { clone } from "../syntax/walk.ts";

/** The script for a page whose elements have other ids, which it may use as globals. Its strings have them already. */
export function withIds(script: Script, ids: Map<string, string>, elements: PageElement[] = []): Script {
  const { surroundings, exposure, needs } = script;
  const free = new Map(script.free);
  const bindings = new Map<T.Binding, T.Binding>();
  for (const [id, name] of ids) {
    const binding = script.free.get(id);
    // A global that isn't named is the program's own, and never the element.
    if (!binding?.named) continue;
    bindings.set(binding, { ...binding, name, printed: name });
    free.set(name, bindings.get(binding) as T.Binding);
  }
  const withNew = (names: ReadonlySet<string>): Set<string> =>
    new Set([...names, ...[...names].flatMap((name) => ids.get(name) ?? [])]);
  const { ids: given, madeGlobals, lostGlobals } = surroundings;
  return {
    ...script,
    root: clone(script.root, bindings),
    free,
    elements,
    needs: { ...needs, reserved: [...needs.reserved, ...ids.values()] },
    exposure: {
      ...exposure,
      words: new Set([...exposure.words, ...[...bindings.values()].map(({ name }) => name)]),
    },
    surroundings: {
      ...surroundings,
      ids: withNew(given),
      madeGlobals: withNew(madeGlobals),
      lostGlobals: withNew(lostGlobals),
    },
  };
}
