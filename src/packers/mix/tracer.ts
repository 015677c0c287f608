import { CLOSERS, OPENERS, type Spelling } from "./alphabet.ts";
import { BITS, type Character, SIGNALS, type Signal } from "./signals.ts";

function mixKey(key: number, value: number): number {
  const product = Math.imul(key ^ value, 0x2c1b3c6d);
  return (product ^ (product >>> 15)) + 0x297a2d39;
}

/** Follows signals through a text, each when it is first asked for. A trace has the value before each symbol. */
export class Tracer {
  readonly symbols: Uint8Array;
  /** How many values have been worked out, as a measure of work. */
  steps = 0;
  private readonly firstLetter: number;
  /** What each symbol stands for. */
  private readonly chars: string[];
  /** For each position, the position just after the innermost bracket that is open there, or 0. */
  private readonly scopes: Int32Array;
  /** For a closing bracket, the position just after its opening one. Otherwise 0. */
  private readonly returns: Int32Array;
  private readonly traces = new Map<string, Int32Array>();

  constructor({ symbols, table }: Spelling, firstLetter: number) {
    this.symbols = symbols;
    this.firstLetter = firstLetter;
    this.chars = Array.from({ length: 128 }, (_, symbol) => table[symbol] ?? String.fromCharCode(symbol));
    this.scopes = new Int32Array(symbols.length + 1);
    this.returns = new Int32Array(symbols.length);
    const opener = table.indexOf(OPENERS);
    const closer = table.indexOf(CLOSERS);
    let scope = 0;
    for (let position = 0; position < symbols.length; position++) {
      const symbol = symbols[position];
      if (symbol >= opener && symbol < opener + 3) scope = position + 1;
      else if (symbol >= closer && symbol < closer + 3 && scope > 0) {
        this.returns[position] = scope;
        scope = this.scopes[scope - 1];
      }
      this.scopes[position + 1] = scope;
    }
  }

  /** Writes a hash of the signals' values for each of the first `keys.length` positions. */
  writeKeys(names: readonly string[], keys: Int32Array): Int32Array {
    const traces = names.filter((name) => name !== BITS).map((name) => this.trace(name));
    keys.fill(0);
    for (const trace of traces) {
      for (let position = 0; position < keys.length; position++) {
        keys[position] = mixKey(keys[position], trace[position]);
      }
    }
    return keys;
  }

  private trace(name: string): Int32Array {
    let trace = this.traces.get(name);
    if (!trace) {
      trace = name === "commas" ? this.countCommas() : this.follow(SIGNALS[name]);
      this.traces.set(name, trace);
      this.steps += trace.length;
    }
    return trace;
  }

  private follow(signal: Signal): Int32Array {
    const { sources = [], outer, derive, recall, step, nested } = signal;
    if (outer) {
      const source = this.trace(outer);
      return this.scopes.map((scope) => source[scope]);
    }
    if (derive) return this.trace(sources[0]).map(derive);
    if (recall || !step) return this.recall(sources, recall);
    const { symbols, chars, returns, firstLetter } = this;
    const trace = new Int32Array(symbols.length + 1);
    const [first = trace, second = trace] = sources.map((source) => this.trace(source));
    const character: Character = { symbol: 0, char: "", isLetter: false, own: 0, first: 0, second: 0 };
    for (let position = 0; position < symbols.length; position++) {
      character.symbol = symbols[position];
      character.char = chars[symbols[position]];
      character.isLetter = symbols[position] >= firstLetter;
      character.own = trace[position];
      character.first = first[position];
      character.second = second[position];
      trace[position + 1] = nested && returns[position] ? trace[returns[position]] : step(character);
    }
    return trace;
  }

  private countCommas(): Int32Array {
    const { symbols, scopes, returns, chars } = this;
    const trace = new Int32Array(symbols.length + 1);
    for (let position = 0; position < symbols.length; position++) {
      if (returns[position]) trace[position + 1] = trace[returns[position] - 1];
      else if (scopes[position + 1] !== position + 1) {
        trace[position + 1] = trace[position] + Number(chars[symbols[position]] === ",");
      }
    }
    return trace;
  }

  private recall(sources: string[], kind: Signal["recall"]): Int32Array {
    const { symbols } = this;
    const keys = this.writeKeys(sources, new Int32Array(symbols.length + 1));
    const trace = new Int32Array(symbols.length + 1);
    const memory = new Map<number, number>();
    let matched = Number.NEGATIVE_INFINITY;
    for (let position = 0; position < symbols.length; position++) {
      // Small integers are much quicker as keys.
      const key = keys[position + 1] >> 1;
      if (kind === "match") {
        matched = (memory.get(key) ?? matched) + 1;
        memory.set(key, position);
        trace[position + 1] = matched >= 0 ? symbols[matched] : -1;
      } else {
        const older = kind === "pair" ? (Math.max(trace[position], 0) & 127) << 7 : 0;
        memory.set(keys[position] >> 1, older | symbols[position]);
        trace[position + 1] = memory.get(key) ?? -1;
      }
    }
    this.steps += 4 * symbols.length;
    return trace;
  }
}
