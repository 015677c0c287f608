// An image is known by its pixels, since a build may move it into the page.
import { addEventListener, wrapAccessor } from "./patch.ts";
import { pixelsOf } from "./pictures.ts";
import { digesters, digests, mixBytes } from "./trace.ts";

/** The addresses that have been loaded, each with the hash of its pixels once that is asked for. */
const loaded = new Map<string, number | undefined>();
/** A browser has a file at once only while some image still shows it. */
const keepers: Node[] = [];
const addresses = new WeakMap<object, string>();

/** One from a `data:` address is there at once, and a file only after the task. Both count as there from then on. */
export function isOnItsWay(image: unknown): boolean {
  const address = addresses.get(image as object);
  return address !== undefined && !loaded.has(address);
}

function digestOf(image: object): number | undefined {
  if (!(image instanceof HTMLImageElement || image instanceof ImageBitmap)) return undefined;
  if (image instanceof HTMLImageElement && (isOnItsWay(image) || !image.complete || !image.naturalWidth))
    return 0;
  const address = addresses.get(image);
  const digest = (address && loaded.get(address)) || mixBytes(0, pixelsOf(image) ?? new Uint8Array());
  if (address) loaded.set(address, digest);
  digests.set(image, digest);
  return digest;
}

export function traceImages(): void {
  digesters.push(digestOf);
  wrapAccessor(HTMLImageElement.prototype, "src", {
    set(image, [given], original) {
      const address = `${given}`;
      original(address);
      digests.delete(image);
      addresses.set(image, address);
      if (loaded.has(address)) return;
      // Ahead of the program's own listeners, which may draw it.
      function arrive(): void {
        if (addresses.get(image) !== address || loaded.has(address)) return;
        loaded.set(address, undefined);
        if (!/^(data|blob):/.test(address))
          keepers.push(Object.assign(new Image(), { crossOrigin: image.crossOrigin, src: address }));
      }
      for (const type of ["load", "error"])
        addEventListener.call(image, type, arrive, { once: true, capture: true });
    },
  });
}
