import { SYMBOLS } from "./alphabet.ts";
import { fixedBits } from "./block.ts";
import { quickHeaderBits } from "./header.ts";
import { blockLengths } from "./huffman.ts";
import { parserOf } from "./parser.ts";
import { roughParse } from "./plan.ts";
import { entropyBits, pricesOfCounts } from "./prices.ts";

/** Tuning the code makes the header about this much of an untuned one, net of what it adds to the data. */
const TUNED_HEADER = 0.88;

export interface Estimate {
  /** In bytes and fractions of one. */
  size: number;
  counts: Int32Array;
}

const lengths = new Uint8Array(SYMBOLS);

/** About the microseconds that `estimateDeflate` takes with prices. */
export const estimateWork = (size: number): number => 10 + size * 0.012 * Math.log2(2 + size / 400);

/**
 * The size of the bytes as one block, after one optimal parse at the prices of a like text.
 * Without prices it takes a few parses more.
 */
export function estimateDeflate(bytes: Uint8Array, prices?: Int32Array): Estimate {
  const parser = parserOf(bytes, false);
  if (!prices) roughParse(parser, 0, bytes.length);
  parser.parse(0, bytes.length, prices ?? pricesOfCounts(parser.counts));
  const counts = parser.counts.slice();
  // Entropy, rather than whole code lengths, gives annealing a smooth slope.
  const dynamic = 3 + entropyBits(counts) + TUNED_HEADER * quickHeaderBits(blockLengths(counts, lengths));
  return { size: Math.min(dynamic, fixedBits(counts)) / 8, counts };
}
