import { instantiate } from "../wasm.ts";
import { wasmBase64 } from "./generated/sweep.ts";
import { type Automaton, ROUGH_STATES } from "./rates.ts";

/** The longest history that a sweep has room for. */
export const MOST_SYMBOLS = 17000;

/** A stretch of places, from `start` up to `end`. */
export type Span = [start: number, end: number];

/** By place: the weight of the votes for the symbol that stands there, and of all votes. */
export interface Tally {
  hits: Int32Array;
  totals: Int32Array;
}

/**
 * Counts the votes that the places in `voters` cast for each earlier place in `rows`, as the decoder would if
 * it began at the last row and knew of no other voters. Every row must lie before the last voter, and symbols
 * are below 255. The tally is good for those rows only, and until the next call.
 */
export type Sweep = (symbols: Uint8Array, rows: Span, voters: Span, automaton: Automaton) => Tally;

type Kernel = Record<"SYMBOLS" | "TABLES" | "HITS" | "TOTALS", WebAssembly.Global> & {
  memory: WebAssembly.Memory;
  sweep(rowStart: number, rowEnd: number, voterStart: number, voterEnd: number): void;
};

export function vectorSweep(): Sweep {
  const kernel = instantiate<Kernel>(wasmBase64);
  const { buffer } = kernel.memory;
  const input = new Uint8Array(buffer, kernel.SYMBOLS.value, MOST_SYMBOLS);
  const tables = new Uint8Array(buffer, kernel.TABLES.value, 4 * ROUGH_STATES);
  const tally = {
    hits: new Int32Array(buffer, kernel.HITS.value, MOST_SYMBOLS),
    totals: new Int32Array(buffer, kernel.TOTALS.value, MOST_SYMBOLS),
  };
  return (symbols, rows, voters, { weights, next }) => {
    input.set(symbols);
    for (let state = 0; state < weights.length; state++) {
      tables[state] = next[2 * state];
      tables[state + ROUGH_STATES] = next[2 * state + 1];
      tables[state + 2 * ROUGH_STATES] = weights[state];
      tables[state + 3 * ROUGH_STATES] = weights[state] >> 8;
    }
    kernel.sweep(rows[0], rows[1], voters[0], voters[1]);
    return tally;
  };
}
