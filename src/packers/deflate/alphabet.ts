// Deflate's symbols (RFC 1951). Counts, prices and code lengths all use one table of both alphabets.

export const END_OF_BLOCK = 256;
/** Where the distance symbols start. */
export const DISTANCES = 288;
export const SYMBOLS = 320;
export const SHORTEST_MATCH = 3;
export const LONGEST_MATCH = 258;
export const LONGEST_CODE = 15;

/** A literal is 1. A match is its distance above the nine bits of its length. */
export type Token = number;

export const lengthOf = (token: Token): number => token & 511;
export const distanceOf = (token: Token): number => token >> 9;

/** Past the first few, each doubling of a value is split among `1 << split` symbols. */
function bucket(value: number, split: number): number {
  const extra = Math.max(0, 31 - Math.clz32(value) - split);
  return (extra << split) + (value >> extra);
}

export function lengthSymbol(length: number): number {
  return length === LONGEST_MATCH ? 285 : 257 + bucket(length - SHORTEST_MATCH, 2);
}

export function distanceSymbol(distance: number): number {
  return DISTANCES + bucket(distance - 1, 1);
}

/** How many plain bits follow each symbol. */
export const EXTRA_BITS: Uint8Array = Uint8Array.from({ length: SYMBOLS }, (_, symbol) => {
  if (symbol >= DISTANCES) return Math.max(0, ((symbol - DISTANCES) >> 1) - 1);
  return symbol > 264 && symbol < 285 ? (symbol - 261) >> 2 : 0;
});

/** The least length or distance that each symbol stands for. */
export const BASES: Int32Array = new Int32Array(SYMBOLS);
for (let length = LONGEST_MATCH; length >= SHORTEST_MATCH; length--) BASES[lengthSymbol(length)] = length;
for (let symbol = DISTANCES, distance = 1; symbol < SYMBOLS; distance += 1 << EXTRA_BITS[symbol++]) {
  BASES[symbol] = distance;
}

/** The code of a block that has no header. */
export const FIXED_LENGTHS: Uint8Array = new Uint8Array(SYMBOLS)
  .fill(8)
  .fill(9, 144, 256)
  .fill(7, 256, 280)
  .fill(5, DISTANCES);

/** The bits that the counted symbols take under a code, with their extra bits. */
export function dataBits(counts: Int32Array, lengths: Uint8Array): number {
  let bits = 0;
  for (let symbol = 0; symbol < SYMBOLS; symbol++)
    bits += counts[symbol] * (lengths[symbol] + EXTRA_BITS[symbol]);
  return bits;
}
