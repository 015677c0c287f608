import type { Rows } from "./formats.ts";

export const FILTERS = [0, 1, 2, 3, 4];

function paeth(left: number, above: number, corner: number): number {
  const [toLeft, toAbove] = [Math.abs(above - corner), Math.abs(left - corner)];
  const toCorner = Math.abs(left + above - 2 * corner);
  return toLeft <= toAbove && toLeft <= toCorner ? left : toAbove <= toCorner ? above : corner;
}

/** The rows as they are deflated, each after the number of its filter, which is the same for all. */
export function filtered({ bytes, stride, step }: Rows, filter: number): Uint8Array {
  const height = bytes.length / stride;
  const lines = new Uint8Array(bytes.length + height);
  for (let row = 0, from = 0, to = 0; row < height; row++) {
    lines[to++] = filter;
    for (let column = 0; column < stride; column++, from++) {
      const left = column < step ? 0 : bytes[from - step];
      const above = row > 0 ? bytes[from - stride] : 0;
      let guess = filter === 1 ? left : filter === 2 ? above : 0;
      if (filter === 3) guess = (left + above) >> 1;
      if (filter === 4)
        guess = paeth(left, above, row > 0 && column >= step ? bytes[from - stride - step] : 0);
      lines[to++] = bytes[from] - guess;
    }
  }
  return lines;
}

/** Guesses at what a filtered row will cost. */
const MEASURES: ((line: Uint8Array) => number)[] = [
  (line) => line.reduce((sum, byte) => sum + Math.min(byte, 256 - byte), 0),
  (line) => {
    const counts = new Int32Array(256);
    for (const byte of line) counts[byte]++;
    return counts.reduce((bits, count) => (count > 1 ? bits - count * Math.log2(count) : bits), 0);
  },
  // Pairs of bytes that differ from all before them, for want of which deflate finds matches.
  (line) => new Set(Array.from(line, (byte, at) => byte * 256 + (line[at - 1] ?? 0))).size,
];

/** For each measure, the rows under the filters that it likes best. `versions` has all rows under each filter. */
export function mixtures(versions: Uint8Array[], stride: number): Uint8Array[] {
  return MEASURES.map((measure) => {
    const mixed = new Uint8Array(versions[0].length);
    for (let at = 0; at < mixed.length; at += stride + 1) {
      const costs = versions.map((lines) => measure(lines.subarray(at + 1, at + stride + 1)));
      mixed.set(versions[costs.indexOf(Math.min(...costs))].subarray(at, at + stride + 1), at);
    }
    return mixed;
  });
}
