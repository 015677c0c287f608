import { type Spelling, SYMBOL_BITS } from "./alphabet.ts";
import { assemble, type Outline, SCALE } from "./fragments.ts";
import type { Tuning } from "./tuning.ts";

/**
 * How far, relatively, an engine's `2**x` may be from ours: about 500 units in the last place, where engines
 * are out by one. If every power rounds to the same chance across this range, all engines decode alike,
 * since nothing but the rounded chance feeds back into the model.
 */
export const POWER_MARGIN = 1e-13;

/** Each try fails about once in 500 for 35 KB of text. */
const MAX_SHAVE = 9;

export interface Prediction {
  bits: Uint8Array;
  /** For each bit, the chance in `SCALE` that the decoder gives to a 1. */
  chances: Uint16Array;
  shave: number;
}

/** The rounded chance for a power, or undefined if an engine might round otherwise or it leaves a 0 no room. */
export function safeChance(power: number, shave: number): number | undefined {
  const low = ((SCALE - shave) / (1 + power * (1 + POWER_MARGIN))) | 1;
  const high = ((SCALE - shave) / (1 + power * (1 - POWER_MARGIN))) | 1;
  return low === high && high < SCALE ? low : undefined;
}

/** Runs the decoder's own model over the text. Undefined if no way of rounding is safe. */
export function predict({ symbols }: Spelling, outline: Outline, tuning: Tuning): Prediction | undefined {
  const bits = Uint8Array.from({ length: symbols.length * SYMBOL_BITS }, (_, index) => {
    const shift = SYMBOL_BITS - 1 - (index % SYMBOL_BITS);
    return (symbols[Math.floor(index / SYMBOL_BITS)] >> shift) & 1;
  });
  const code = "$chance=record($sum)/$scale,$chance-=$bit=bits[$cursor++]";
  const { loop } = assemble(tuning, outline, { empty: [], setUp: ["$cursor=0"], refill: ";", code });
  const model = new Function("record", "bits", `var ${[...new Set(loop.match(/\$\w+/g))]};${loop}`);
  for (let shave = 0; shave <= MAX_SHAVE; shave++) {
    const chances = new Uint16Array(bits.length);
    let count = 0;
    let safe = true;
    const record = (sum: number): number => {
      // 2 to the power of 0 is 1 in every engine, and would lie right on a boundary.
      const chance = sum === 0 ? ((SCALE - shave) / 2) | 1 : safeChance(2 ** sum, shave);
      if (chance === undefined) safe = false;
      chances[count] = chance ?? 1;
      return chances[count++];
    };
    model(record, bits);
    if (safe) return { bits, chances, shave };
  }
  return undefined;
}
