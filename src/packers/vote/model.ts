import { type Automaton, exactAutomaton, type Rates } from "./rates.ts";

const DIGITS = [..."0123456789"];

/** At the first poll, places get their first weights whatever they match. */
const STAY = Uint16Array.of(0, 0, 1, 1);

/** The decoder's vote, exactly, in typed arrays. */
export class Model {
  /** The character of each symbol. */
  readonly characters = [...DIGITS];
  /** The symbols as the decoder's `for…in` meets them: integer keys first, then the nearest first. */
  readonly order = [...DIGITS.keys()];
  /** By symbol, after a `poll`. */
  readonly votes: Int32Array;
  private readonly automaton: Automaton;
  private readonly keys = new Map(DIGITS.map((digit, symbol) => [digit, symbol]));
  /** Filled from its end, as the decoder's text grows at its front. */
  private readonly symbols: Uint16Array;
  private front: number;
  /** By distance. */
  private readonly states: Uint16Array;
  private polled = false;

  /** `room` is the length that the history may reach. */
  constructor(uncoded: string, room: number, rates: Rates) {
    this.automaton = exactAutomaton(rates);
    this.symbols = new Uint16Array(room);
    this.states = new Uint16Array(room);
    this.votes = new Int32Array(room + DIGITS.length);
    this.states[0] = this.automaton.weights.indexOf(rates.floor | 1);
    this.front = room;
    for (let place = uncoded.length - 1; place >= 0; place--) this.prepend(uncoded[place]);
  }

  prepend(unit: string): void {
    const { order } = this;
    let symbol = this.keys.get(unit);
    if (symbol === undefined) {
      symbol = this.characters.push(unit) - 1;
      this.keys.set(unit, symbol);
      order.push(symbol);
    }
    this.symbols[--this.front] = symbol;
    const rank = order.indexOf(symbol);
    for (let place = rank; place > DIGITS.length; place--) order[place] = order[place - 1];
    if (rank > DIGITS.length) order[DIGITS.length] = symbol;
  }

  /** Counts the votes for the next character, once after each `prepend`, and gives their total. */
  poll(): number {
    const { symbols, states, votes, front } = this;
    const { weights } = this.automaton;
    const next = this.polled ? this.automaton.next : STAY;
    const last = symbols[front];
    this.polled = true;
    votes.fill(0, 0, this.characters.length);
    const farthest = symbols.length - 1 - front;
    let total = weights[0];
    let voter = symbols[front];
    for (let distance = 0; distance < farthest; distance++) {
      const context = symbols[front + distance + 1];
      const state = next[2 * states[distance] + +(context === last)];
      states[distance] = state;
      total = (total + weights[state]) | 0;
      votes[voter] += weights[state];
      voter = context;
    }
    votes[voter] += weights[0];
    return total;
  }
}

/**
 * For each character that the decoder makes, last of the text first, the shares that it takes off its code:
 * negative, and ending with that character's own. One more row follows, for the character that the decoder
 * draws and never uses, and holds every share.
 *
 * `history` is all that the decoder ends up holding, and `coded` is how much of its start comes from the payload.
 */
export function sharesOf(history: string, coded: number, rates: Rates): Float64Array[] {
  if (latest?.history !== history || latest.coded !== coded || latest.rates !== rates) {
    latest = { history, coded, rates, rows: pollEveryPlace(history, coded, rates) };
  }
  return latest.rows;
}

/** Opening a scorer, finding its exact size and packing all ask for the same rows. */
let latest: { history: string; coded: number; rates: Rates; rows: Float64Array[] } | undefined;

function pollEveryPlace(history: string, coded: number, rates: Rates): Float64Array[] {
  const model = new Model(history.slice(coded), history.length, rates);
  const { votes, order, characters } = model;
  const rows: Float64Array[] = [];
  const all = new Float64Array(history.length + DIGITS.length);
  for (let place = coded - 1; place >= -1; place--) {
    const total = -model.poll();
    let count = 0;
    for (const symbol of order) {
      all[count++] = votes[symbol] / total;
      if (characters[symbol] === history[place]) break;
    }
    rows.push(all.slice(0, count));
    if (place >= 0) model.prepend(history[place]);
  }
  return rows;
}

export function bitsOfRow(shares: Float64Array): number {
  return -Math.log2(-shares[shares.length - 1]);
}
