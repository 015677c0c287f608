import { DISTANCES, LONGEST_CODE, SYMBOLS } from "./alphabet.ts";

// Scratch space, since the search builds codes hundreds of thousands of times.
const leaves = new Uint32Array(SYMBOLS);
const weights = new Int32Array(2 * SYMBOLS);
const parents = new Int32Array(2 * SYMBOLS);

/** Writes Huffman code lengths, none above `limit`, for the symbols from `from` up to `to`. */
export function huffmanLengths(
  counts: Int32Array,
  lengths: Uint8Array,
  from: number,
  to: number,
  limit: number,
): void {
  let used = 0;
  for (let symbol = from; symbol < to; symbol++) {
    lengths[symbol] = 0;
    if (counts[symbol] > 0) leaves[used++] = (Math.min(counts[symbol], 0x7fffff) << 9) | symbol;
  }
  if (used === 1) lengths[leaves[0] & 511] = 1;
  if (used < 2) return;
  leaves.subarray(0, used).sort();
  // Raising the rarest counts flattens a tree that is too deep.
  for (let floor = 1; treeDepths(used, floor) > limit; ) floor += 1 + (floor >> 2);
  for (let leaf = 0; leaf < used; leaf++) lengths[leaves[leaf] & 511] = weights[leaf];
}

/** Leaves the depth of each sorted leaf in `weights`, and gives the greatest. */
function treeDepths(used: number, floor: number): number {
  for (let leaf = 0; leaf < used; leaf++) weights[leaf] = Math.max(floor, leaves[leaf] >>> 9);
  const root = 2 * used - 2;
  for (let node = used, leaf = 0, branch = used; node <= root; node++) {
    let weight = 0;
    for (let side = 0; side < 2; side++) {
      const child = leaf < used && (branch === node || weights[leaf] <= weights[branch]) ? leaf++ : branch++;
      parents[child] = node;
      weight += weights[child];
    }
    weights[node] = weight;
  }
  weights[root] = 0;
  for (let node = root - 1; node >= 0; node--) weights[node] = weights[parents[node]] + 1;
  return weights[0];
}

/** Huffman's code for both of a block's alphabets. */
export function blockLengths(counts: Int32Array, lengths: Uint8Array = new Uint8Array(SYMBOLS)): Uint8Array {
  huffmanLengths(counts, lengths, 0, DISTANCES, LONGEST_CODE);
  huffmanLengths(counts, lengths, DISTANCES, SYMBOLS, LONGEST_CODE);
  return lengths;
}

/** The canonical code of each symbol, with its first bit lowest, as it is written. */
export function canonicalCodes(lengths: Uint8Array): number[] {
  const codes = new Array<number>(lengths.length).fill(0);
  for (let length = 1, next = 0; length <= LONGEST_CODE; length++, next *= 2) {
    for (let symbol = 0; symbol < lengths.length; symbol++) {
      if (lengths[symbol] !== length) continue;
      for (let bit = 0; bit < length; bit++) codes[symbol] = (codes[symbol] << 1) | ((next >> bit) & 1);
      next++;
    }
  }
  return codes;
}

export function blockCodes(lengths: Uint8Array): number[] {
  return [...canonicalCodes(lengths.subarray(0, DISTANCES)), ...canonicalCodes(lengths.subarray(DISTANCES))];
}
