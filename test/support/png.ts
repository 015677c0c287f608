import { deflateSync } from "node:zlib";
import { type Chunk, long, pngOf } from "../../src/packers/png/chunks.ts";

export const chunk = (type: string, ...data: number[]): Chunk => ({ type, data: Uint8Array.from(data) });

/** A PNG as a careless editor writes it. `pixel` gives the bytes of a pixel, which here are never less than one. */
export function looseFile(
  size: number,
  [depth, type]: [number, number],
  pixel: (x: number, y: number) => number[],
  chunks: Chunk[] = [],
): Uint8Array {
  const rows = Array.from({ length: size }, (_, y) => [
    0,
    ...Array.from({ length: size }, (_, x) => pixel(x, y)).flat(),
  ]);
  const header = chunk("IHDR", ...long(size), ...long(size), depth, type, 0, 0, 0);
  return pngOf([header, ...chunks], deflateSync(Uint8Array.from(rows.flat()), { level: 1 }));
}

/** Blobs of a few colours on a clear ground, as on a sheet of sprites. */
export function sprites(size: number, seed = 0): Uint8Array {
  return looseFile(size, [8, 6], (x, y) => {
    const level = Math.floor(
      3 + 2 * Math.sin(x / 5 + seed + Math.sin(y / 7)) + 2 * Math.cos(y / 4 + Math.sin(x / 9)),
    );
    return level > 0 ? [level * 36, 200 - level * 20, 90, 255] : [0, 0, 0, 0];
  });
}
