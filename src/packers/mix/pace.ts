/**
 * What unpacking may take. More contexts and selectors nearly always pack better, so the search has to be
 * held to a wait that is bearable: about two seconds and 150 MB for 35 KB of text. The figures were fitted
 * to Chromium on the machine named in the benchmark.
 */
import { SYMBOL_BITS } from "./alphabet.ts";
import type { Footprint } from "./estimator.ts";
import type { Outline } from "./outline.ts";
import { boxesCounts, inputsPerContext, type Tuning } from "./tuning.ts";

/** Microseconds, for each bit. */
const TIME = { context: 0.19, boxedCounts: 0.1, selector: 0.14, weight: 0.03, plainWeight: 0.009 };
const ALLOWED_TIME = { start: 150_000, bit: 7.1 };

/** Bytes. */
const MEMORY = { node: { tight: 150, roomy: 80, pool: 45 }, boxedCounts: 30, set: 120, weight: 12 };
const ALLOWED_MEMORY = { least: 110e6, symbol: 1200 };

/** The time to unpack, as a share of what is allowed. */
function timeShare({ contexts, selectors, rates }: Tuning, length: number, weightTime: number): number {
  const weights = contexts.length * inputsPerContext(rates) * selectors.length;
  const context = TIME.context + (boxesCounts(rates) ? TIME.boxedCounts : 0);
  const perBit = contexts.length * context + selectors.length * TIME.selector + weights * weightTime;
  const bits = length * SYMBOL_BITS;
  return (bits * perBit) / (ALLOWED_TIME.start + bits * ALLOWED_TIME.bit);
}

/** Whether the shortest way to go through the weights is too slow. */
export function needsPlainLoops(tuning: Tuning, length: number): boolean {
  return timeShare(tuning, length, TIME.weight) > 1;
}

/** By what share unpacking exceeds the time and the memory allowed: 0 if it doesn't. */
export function overuse(tuning: Tuning, { length, store }: Outline, { nodes, sets }: Footprint): number {
  const weights = tuning.contexts.length * inputsPerContext(tuning.rates);
  const node = MEMORY.node[store] + (boxesCounts(tuning.rates) ? MEMORY.boxedCounts : 0);
  const memory = nodes * node + sets * (MEMORY.set + weights * MEMORY.weight);
  const memoryShare = memory / Math.max(ALLOWED_MEMORY.least, length * ALLOWED_MEMORY.symbol);
  return Math.max(timeShare(tuning, length, TIME.plainWeight) - 1, 0) + Math.max(memoryShare - 1, 0);
}
