import { bitsOf, emptyPoll, MEMORY, type Poll, resize, writeSymbols } from "./poll.ts";
import { type Automaton, type Rates, roughAutomaton } from "./rates.ts";
import { Substitution } from "./substitution.ts";
import { type Span, type Tally, vectorSweep } from "./sweep.ts";

/** The rare weight that remembers longer than `MEMORY` leaves a small error, so now and then all is counted afresh. */
const MOST_EDITS = 40;

/** An edit of more places than this is no rename. */
const MOST_SUBSTITUTED = 300;

/** Microseconds for a vote, a row of votes, and a place that is copied, compared and priced. */
const VOTE_WORK = 0.00013;
const ROW_WORK = 0.008;
const PLACE_WORK = 0.016;

function sweepWork([rowStart, rowEnd]: Span, [voterStart, voterEnd]: Span): number {
  const width = voterEnd - Math.max(voterStart, (rowStart + rowEnd) / 2);
  return (rowEnd - rowStart) * (ROW_WORK + width * VOTE_WORK);
}

/** Finds what a history costs to code, counting again only the votes that an edit can have changed. */
export class Estimator {
  work = 0;
  private readonly sweep = vectorSweep();
  private readonly substitution = new Substitution();
  private readonly halfway = emptyPoll();
  private automaton!: Automaton;

  /** Fills `poll` for a history of two parts, of which the first is coded, and gives its bits. */
  bits(poll: Poll, codedText: string, primer: string, rates: Rates, old: Poll): number {
    this.automaton = roughAutomaton(rates);
    resize(poll, codedText.length, primer.length);
    writeSymbols(poll.symbols, 0, codedText);
    writeSymbols(poll.symbols, poll.coded, primer);
    poll.automaton = this.automaton;
    if (old.automaton === this.automaton) {
      this.recount(poll, this.withNewText(poll, old));
    } else {
      this.countRows(poll, 0, poll.coded);
    }
    this.work += poll.length * PLACE_WORK;
    return bitsOf(poll);
  }

  /** Counts a poll afresh if enough edits have passed, and says how many bits that added. */
  refresh(poll: Poll): number {
    if (poll.age < MOST_EDITS) return 0;
    const before = bitsOf(poll);
    this.countRows(poll, 0, poll.coded);
    return bitsOf(poll) - before;
  }

  /** Where the primer changed its length, its edit is taken apart from the text's, so that each is small. */
  private withNewText(poll: Poll, old: Poll): Poll {
    if (poll.length - poll.coded === old.length - old.coded) return old;
    const { halfway } = this;
    resize(halfway, poll.coded, old.length - old.coded);
    halfway.symbols.set(poll.symbols.subarray(0, poll.coded));
    halfway.symbols.set(old.symbols.subarray(old.coded, old.length), poll.coded);
    this.recount(halfway, old);
    return halfway;
  }

  /** The two polls have coded parts of one length, or primers of one length. */
  private recount(poll: Poll, old: Poll): void {
    const { symbols, length, coded, hits, totals } = poll;
    const oldSymbols = old.symbols;
    const growth = length - old.length;
    // An edit that moves the place where coding begins can't lie beyond it.
    const latest = coded === old.coded ? Math.min(length, old.length) : Math.min(coded, old.coded);
    let editStart = 0;
    while (editStart < latest && symbols[editStart] === oldSymbols[editStart]) editStart++;
    const earliest = editStart + Math.max(growth, 0);
    let editEnd = length;
    while (editEnd > earliest && symbols[editEnd - 1] === oldSymbols[editEnd - 1 - growth]) editEnd--;
    poll.age = old.age + 1;

    // Rows well before the edit only need the votes of the edited stretch swapped, unless that is most of theirs.
    const voters: Span = [Math.max(0, editStart - MEMORY), Math.min(length, editEnd + MEMORY)];
    const rows: Span = [0, Math.min(editStart, coded)];
    const swapWork = 2 * sweepWork(rows, voters);
    const swapped = swapWork < sweepWork(rows, [0, length]) ? Math.min(voters[0], coded) : 0;
    const lastRow = Math.min(editEnd, coded);

    const { substitution } = this;
    if (growth === 0 && substitution.survey(poll, old, editStart, editEnd, MOST_SUBSTITUTED)) {
      if (substitution.work < (swapped > 0 ? swapWork : 0) + sweepWork([swapped, lastRow], [0, length])) {
        substitution.recount(poll, old, this.automaton);
        this.work += substitution.work;
        return;
      }
    }

    // Rows after the edit are decoded before it, and never hear of it.
    hits.set(old.hits.subarray(old.coded - (coded - lastRow), old.coded), lastRow);
    totals.set(old.totals.subarray(old.coded - (coded - lastRow), old.coded), lastRow);
    if (swapped > 0) {
      addVotes(poll, old, this.count(old, rows, [voters[0], voters[1] - growth]), -1, swapped);
      addVotes(poll, poll, this.count(poll, rows, voters), 1, swapped);
    }
    this.countRows(poll, swapped, lastRow);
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

  private count({ symbols }: Poll, rows: Span, voters: Span): Tally {
    this.work += sweepWork(rows, voters);
    return this.sweep(symbols, rows, voters, this.automaton);
  }
}

function addVotes({ hits, totals }: Tally, base: Tally, votes: Tally, sign: number, rows: number): void {
  for (let row = 0; row < rows; row++) {
    hits[row] = base.hits[row] + sign * votes.hits[row];
    totals[row] = base.totals[row] + sign * votes.totals[row];
  }
}
