import type { Automaton } from "./rates.ts";
import type { Tally } from "./sweep.ts";

/** A history as symbols, with the votes for each of its coded places. Its arrays are reused, and may be too long. */
export interface Poll extends Tally {
  symbols: Uint8Array;
  length: number;
  coded: number;
  /** Undefined until it has been counted. */
  automaton: Automaton | undefined;
  /** How many edits it is away from a full count. */
  age: number;
}

/** After this many places, a weight has nearly always forgotten what it was. */
export const MEMORY = 15;

export function emptyPoll(): Poll {
  const none = new Int32Array(0);
  return {
    symbols: new Uint8Array(0),
    length: 0,
    coded: 0,
    automaton: undefined,
    age: 0,
    hits: none,
    totals: none,
  };
}

export function resize(poll: Poll, coded: number, uncoded: number): void {
  poll.coded = coded;
  poll.length = coded + uncoded;
  if (poll.symbols.length >= poll.length) return;
  const room = poll.length + 100;
  poll.symbols = new Uint8Array(room);
  poll.hits = new Int32Array(room);
  poll.totals = new Int32Array(room);
}

const encoder = new TextEncoder();

/** Characters past ASCII share 127 symbols, which is near enough for an estimate. */
export function writeSymbols(symbols: Uint8Array, start: number, text: string): void {
  const { read, written } = encoder.encodeInto(text, symbols.subarray(start, start + text.length));
  if (read === text.length && written === read) return;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    symbols[start + index] = unit < 128 ? unit : 128 + (unit % 127);
  }
}

export function bitsOf({ hits, totals, coded }: Poll): number {
  let bits = 0;
  // One logarithm serves as many odds as a double can hold the product of.
  for (let start = 0; start < coded; start += 32) {
    let hit = 1;
    let total = 1;
    for (let row = Math.min(start + 32, coded) - 1; row >= start; row--) {
      // The errors of recounting could otherwise take a sum below 1.
      hit *= hits[row] > 0 ? hits[row] : 1;
      total *= totals[row] > 0 ? totals[row] : 1;
    }
    bits += Math.log2(total / hit);
  }
  return bits;
}
