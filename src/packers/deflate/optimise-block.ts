import type { Random } from "../../search/random.ts";
import { END_OF_BLOCK, FIXED_LENGTHS, SYMBOLS } from "./alphabet.ts";
import { type Block, fixedBits, quickDynamicBits, storedBits } from "./block.ts";
import { FEW_ZEROS, REPEAT } from "./header.ts";
import { blockLengths } from "./huffman.ts";
import { type Parser, PRICE_UNIT } from "./parser.ts";
import { BARRED, pricesOfCounts, pricesOfLengths } from "./prices.ts";
import { type Code, codeOf, tuneCode } from "./tune-code.ts";

export interface Effort {
  /** Parses at shaken prices. */
  parses: number;
  /** Tries at a better code. */
  tunings: number;
}

/** Shakes prices out of a local optimum, and bars a rare match symbol to see if its place in the header pays. */
function shakenPrices(counts: Int32Array, prices: Int32Array, random: Random): Int32Array {
  const reach = PRICE_UNIT * (1 + random.below(3));
  for (let symbol = END_OF_BLOCK + 1; symbol < SYMBOLS; symbol++) {
    if (counts[symbol] < 4 && random.chance(0.1)) prices[symbol] = counts[symbol] ? BARRED : 8 * PRICE_UNIT;
    else if (random.chance(0.3)) prices[symbol] += random.below(reach) - (reach >> 1);
  }
  return prices;
}

/** Parse and prices fitted to each other in turn, as in Zopfli. Gives the counts of the best parse. */
function fitParse(
  parser: Parser,
  from: number,
  to: number,
  start: Int32Array,
  parses: number,
  random: Random,
): Int32Array {
  let best = start;
  let bestBits = quickDynamicBits(start);
  let prices = pricesOfCounts(start);
  for (let round = 0, lastBits = Infinity; round < parses; round++) {
    // In noise, each chance match pays for itself but all together not for their codes.
    if (round === parses - 1) prices.fill(BARRED, END_OF_BLOCK + 1);
    parser.parse(from, to, prices);
    const bits = quickDynamicBits(parser.counts);
    if (bits <= bestBits) [best, bestBits] = [parser.counts.slice(), bits];
    const stuck = bits >= lastBits;
    prices = stuck ? shakenPrices(best, pricesOfCounts(best), random) : pricesOfCounts(parser.counts);
    lastBits = stuck ? Infinity : bits;
  }
  return best;
}

/** Prices for the header's symbols near those of its present code. */
function headerPrices({ header }: Code, round: number, random: Random): number[] {
  const { ownLengths } = header;
  const longest = ownLengths.subarray(0, REPEAT).findLastIndex(Boolean);
  const prices = Array.from(
    ownLengths,
    (length, symbol) => length || (symbol > longest && symbol < REPEAT ? Infinity : 8),
  );
  if (round === 0) prices[REPEAT] = 3;
  if (round === 1) prices[longest] = Infinity;
  if (round > 2) {
    for (let change = 0; change < 6; change++)
      prices[random.below(FEW_ZEROS + 1)] += random.pick([-1, -1, 1, 2]);
  }
  return prices;
}

function fitCode(
  parser: Parser,
  from: number,
  to: number,
  start: Int32Array,
  tunings: number,
  random: Random,
): Code {
  const reparsed = (code: Code): [Code, Int32Array] => {
    parser.parse(from, to, pricesOfLengths(code.lengths));
    return [codeOf(parser.counts, code.lengths), parser.counts.slice()];
  };
  let [best, counts] = reparsed(codeOf(start, blockLengths(start)));
  for (let round = 0; round < tunings; round++) {
    if (round > 2) parser.parse(from, to, shakenPrices(counts, pricesOfLengths(best.lengths), random));
    const wanted = round > 2 ? parser.counts.slice() : counts;
    const [code, itsCounts] = reparsed(tuneCode(wanted, headerPrices(best, round, random)));
    if (code.bits <= best.bits) [best, counts] = [code, itsCounts];
  }
  return best;
}

/** The smallest block for a range, from the counts of an earlier parse of it. Leaves its parse in the parser. */
export function optimiseBlock(
  parser: Parser,
  from: number,
  to: number,
  start: Int32Array,
  effort: Effort,
  random: Random,
): Block {
  const counts = fitParse(parser, from, to, start, effort.parses, random);
  const { lengths, bits } = fitCode(parser, from, to, counts, effort.tunings, random);
  parser.parse(from, to, pricesOfLengths(FIXED_LENGTHS));
  const blocks: Block[] = [
    { kind: "fixed", from, to, lengths: FIXED_LENGTHS, bits: fixedBits(parser.counts) },
    { kind: "dynamic", from, to, lengths, bits },
    { kind: "stored", from, to, lengths: FIXED_LENGTHS, bits: storedBits(to - from) },
  ];
  const [best] = blocks.sort((one, other) => one.bits - other.bits);
  if (best.kind === "dynamic") parser.parse(from, to, pricesOfLengths(lengths));
  if (best.kind === "stored") parser.tokens.fill(1, from, to);
  return best;
}
