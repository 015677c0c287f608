import { MEMORY, type Poll } from "./poll.ts";
import type { Automaton } from "./rates.ts";

/** Microseconds to look at a pair of places, and to follow one whose match is made or broken. */
const LOOK_WORK = 0.002;
const FOLLOW_WORK = 0.06;

/** So many misses bring any but the greatest weights to rest. */
const SPELL = 6;

/**
 * An edit that changes symbols and moves none, such as a rename. It can be all over the text and still be
 * cheap to recount, since few pairs of places start or cease to match.
 */
export class Substitution {
  /** What `recount` will take. */
  work = 0;
  private readonly changed: number[] = [];
  /** The places whose symbol, old or new, is one that the edit touches. */
  private readonly related: number[] = [];
  private readonly touched = new Uint8Array(256);
  private readonly kept = new Int32Array(256);

  /** Finds what differs between `start` and `end` in two polls of one shape, unless it is more than `most` places. */
  survey(poll: Poll, old: Poll, start: number, end: number, most: number): boolean {
    const { changed, related } = this;
    const [now, before] = [poll.symbols, old.symbols];
    const touched = this.touched.fill(0);
    const kept = this.kept.fill(0);
    changed.length = 0;
    related.length = 0;
    for (let place = start; place < end; place++) {
      if (now[place] === before[place]) continue;
      if (changed.push(place) > most) return false;
      touched[now[place]] = 1;
      touched[before[place]] = 1;
    }
    for (let place = 0; place < poll.length; place++) {
      if (touched[now[place]] === 0) continue;
      related.push(place);
      if (now[place] === before[place]) kept[now[place]]++;
    }
    const pairs = changed.reduce((sum, place) => sum + kept[now[place]] + kept[before[place]], 0);
    this.work = changed.length * related.length * LOOK_WORK + pairs * FOLLOW_WORK;
    return true;
  }

  recount(poll: Poll, old: Poll, automaton: Automaton): void {
    const [now, before] = [poll.symbols, old.symbols];
    poll.hits.set(old.hits.subarray(0, old.coded));
    poll.totals.set(old.totals.subarray(0, old.coded));
    for (const place of this.changed) {
      const symbol = now[place];
      const oldSymbol = before[place];
      for (const other of this.related) {
        if ((now[other] === symbol) === (before[other] === oldSymbol)) continue;
        // A pair of changed places is met twice.
        if (other > place) follow(poll, before, place, other - place, automaton);
        else if (now[other] === before[other]) follow(poll, before, other, place - other, automaton);
      }
    }
  }
}

/** Corrects the votes cast over one distance, from a row whose match changed until the change has faded or the next. */
function follow(
  poll: Poll,
  before: Uint8Array,
  first: number,
  distance: number,
  { weights, next }: Automaton,
): void {
  const { symbols: now, hits, totals, coded, length } = poll;
  if (first >= coded) return;
  let state = 0;
  let oldState = 0;
  // The weight at the first row comes from the matches since the last long spell without one.
  const farthest = Math.min(first + MEMORY, coded - 1, length - 1 - distance);
  let earliest = first;
  for (let row = first + 1; row <= farthest && row <= earliest + SPELL; row++) {
    if (now[row] === now[row + distance] || before[row] === before[row + distance]) earliest = row;
  }
  for (let row = earliest; row > first; row--) {
    state = next[2 * state + +(now[row] === now[row + distance])];
    oldState = next[2 * oldState + +(before[row] === before[row + distance])];
  }
  for (let row = first; row >= 0; row--) {
    const same = +(now[row] === now[row + distance]);
    const wasSame = +(before[row] === before[row + distance]);
    if (row < first && (state === oldState || same !== wasSame)) return;
    totals[row] += weights[state] - weights[oldState];
    hits[row] += weights[state] * same - weights[oldState] * wasSame;
    state = next[2 * state + same];
    oldState = next[2 * oldState + wasSame];
  }
}
