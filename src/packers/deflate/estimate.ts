import { dataBits, SYMBOLS } from "./alphabet.ts";
import { fixedBits } from "./block.ts";
import { quickHeaderBits } from "./header.ts";
import { blockLengths } from "./huffman.ts";
import { parserOf } from "./parser.ts";
import { roughParse } from "./plan.ts";
import { entropyBits, pricesOfCounts } from "./prices.ts";

/** Entropy is smooth, which helps annealing; whole code lengths are what the file will have. */
const ENTROPY_SHARE = 0.5;

export interface Estimate {
  /** In bytes and fractions of one. */
  size: number;
  counts: Int32Array;
}

const lengths = new Uint8Array(SYMBOLS);

/** About the microseconds that `estimateDeflate` takes with prices. */
export const estimateWork = (size: number): number => 10 + size * 0.012 * Math.log2(2 + size / 400);

/**
 * The size of the bytes from `from` on as one block, after one optimal parse at the prices of a like text.
 * Without prices it takes a few parses more.
 */
export function estimateDeflate(bytes: Uint8Array, from = 0, prices?: Int32Array): Estimate {
  const parser = parserOf(bytes, false);
  if (!prices) roughParse(parser, from, bytes.length);
  parser.parse(from, bytes.length, prices ?? pricesOfCounts(parser.counts));
  const counts = parser.counts.slice();
  blockLengths(counts, lengths);
  const data = ENTROPY_SHARE * entropyBits(counts) + (1 - ENTROPY_SHARE) * dataBits(counts, lengths);
  return { size: Math.min(3 + quickHeaderBits(lengths) + data, fixedBits(counts)) / 8, counts };
}
