import type { Rates } from "./decoder.ts";
import { type Span, type Sweep, type Tally, vectorSweep } from "./sweep.ts";

/** The votes for each coded place of a history. */
export interface Poll extends Tally {
  symbols: Uint8Array;
  length: number;
  coded: number;
  rates: Rates | undefined;
  /** How many edits it is away from a full count. */
  age: number;
}

/** After this many places, a likeness has nearly always forgotten what it was. */
const MEMORY = 10;

/** The rare likeness that remembers longer leaves a small error, so now and then all is counted afresh. */
const MOST_EDITS = 100;

/** Microseconds for a vote, a row of votes, and a place that is copied and priced. */
const VOTE_WORK = 0.00015;
const ROW_WORK = 0.008;
const PLACE_WORK = 0.012;

export function emptyPoll(): Poll {
  const none = new Int32Array(0);
  return {
    symbols: new Uint8Array(0),
    length: 0,
    coded: 0,
    rates: undefined,
    age: 0,
    hits: none,
    totals: none,
  };
}

/** Finds what a history costs to code, counting again only the votes that an edit can have changed. */
export class Estimator {
  work = 0;
  private readonly sweep: Sweep;

  constructor(sweep = vectorSweep()) {
    this.sweep = sweep;
  }

  /** Fills `poll` for a history of two parts, of which the first is coded, and gives its bits. */
  bits(poll: Poll, codedText: string, primer: string, rates: Rates, old: Poll): number {
    fill(poll, codedText, primer);
    poll.rates = rates;
    poll.age = old.age + 1;
    if (old.rates === rates && old.age < MOST_EDITS) this.recount(poll, old);
    else this.countRows(poll, 0, poll.coded);
    this.work += poll.length * PLACE_WORK;
    return bitsOf(poll);
  }

  private recount(poll: Poll, old: Poll): void {
    const { symbols, length, coded, hits, totals } = poll;
    const shorter = Math.min(length, old.length);
    let head = 0;
    while (head < shorter && symbols[head] === old.symbols[head]) head++;
    let tail = 0;
    while (tail < shorter - head && symbols[length - 1 - tail] === old.symbols[old.length - 1 - tail]) tail++;
    // If the uncoded part changed its length, the edit has to take in the place where it begins.
    if (length - coded !== old.length - old.coded && coded !== old.coded)
      head = Math.min(head, coded, old.coded);
    const editEnd = length - tail;
    const growth = length - old.length;

    // Places after the edit are decoded before it, and never hear of it.
    if (editEnd < coded) {
      hits.set(old.hits.subarray(editEnd - growth, old.coded), editEnd);
      totals.set(old.totals.subarray(editEnd - growth, old.coded), editEnd);
    }

    // Places well before it only need the votes of the edited stretch swapped, unless that is most of theirs.
    const voterStart = Math.max(0, head - MEMORY);
    const voterEnd = Math.min(length, editEnd + MEMORY);
    const worthSwapping = 2 * (voterEnd - voterStart) + 100 < length - voterStart / 2;
    const swapped = worthSwapping ? Math.min(voterStart, coded) : 0;
    if (swapped > 0) {
      const rows: Span = [0, Math.min(head, coded)];
      const before = this.count(old, rows, [voterStart, voterEnd - growth]);
      for (let row = 0; row < swapped; row++) {
        hits[row] = old.hits[row] - before.hits[row];
        totals[row] = old.totals[row] - before.totals[row];
      }
      const after = this.count(poll, rows, [voterStart, voterEnd]);
      for (let row = 0; row < swapped; row++) {
        hits[row] = Math.max(1, hits[row] + after.hits[row]);
        totals[row] = Math.max(hits[row], totals[row] + after.totals[row]);
      }
    }
    this.countRows(poll, swapped, Math.min(editEnd, coded));
  }

  private countRows(poll: Poll, start: number, end: number): void {
    if (start >= end) return;
    const { hits, totals } = this.count(
      poll,
      [start, Math.min(end + MEMORY, poll.coded)],
      [start, poll.length],
    );
    poll.hits.set(hits.subarray(start, end), start);
    poll.totals.set(totals.subarray(start, end), start);
    if (start === 0 && end === poll.coded) poll.age = 0;
  }

  private count({ symbols, rates }: Poll, rows: Span, voters: Span): Tally {
    const width = voters[1] - Math.max(voters[0], (rows[0] + rows[1]) / 2);
    this.work += (rows[1] - rows[0]) * (ROW_WORK + width * VOTE_WORK);
    return this.sweep(symbols, rows, voters, rates as Rates);
  }
}

function fill(poll: Poll, codedText: string, primer: string): void {
  poll.coded = codedText.length;
  poll.length = codedText.length + primer.length;
  if (poll.symbols.length < poll.length) {
    poll.symbols = new Uint8Array(poll.length + 100);
    poll.hits = new Int32Array(poll.length + 100);
    poll.totals = new Int32Array(poll.length + 100);
  }
  writeSymbols(poll.symbols, 0, codedText);
  writeSymbols(poll.symbols, poll.coded, primer);
}

/** Characters past ASCII share 127 symbols, which is near enough for an estimate. */
function writeSymbols(symbols: Uint8Array, start: number, text: string): void {
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    symbols[start + index] = unit < 128 ? unit : 128 + (unit % 127);
  }
}

function bitsOf({ hits, totals, coded }: Poll): number {
  let bits = 0;
  // One logarithm serves as many odds as a double can hold the product of.
  for (let start = 0; start < coded; start += 32) {
    let hit = 1;
    let total = 1;
    for (let row = Math.min(start + 32, coded) - 1; row >= start; row--) {
      hit *= hits[row];
      total *= totals[row];
    }
    bits += Math.log2(total / hit);
  }
  return bits;
}
