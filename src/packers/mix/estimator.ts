import { SYMBOL_BITS } from "./alphabet.ts";
import type { Kernel } from "./kernel.ts";
import { BITS } from "./signals.ts";
import type { Tracer } from "./tracer.ts";
import type { Tuning } from "./tuning.ts";

const PAGE_BYTES = 65536;
const NODE_BYTES = 16;
const RATES_BYTES = 64;
const LANES_BYTES = 512;

/** Numberings that are kept besides those in use take up to this much memory, so that undoing a change is free. */
const SPARE_BYTES = 40e6;
const MIN_SPARES = 2;
const MAX_SPARES = 40;

/** Microseconds for each symbol. */
const WORK = { trace: 0.008, number: 0.04, symbol: 0.3, group: 0.11, weights: 0.023 };

/** For each bit of a text, which node or set of weights a context or selector picks. */
interface Numbering {
  tracer: Tracer;
  line: string;
  address: number;
  count: number;
}

/** How much the decoder will allocate. */
export interface Footprint {
  nodes: number;
  sets: number;
}

/** Works out what a text costs under a tuning, a stretch at a time, in a kernel's memory. */
export class Estimator {
  work = 0;
  private readonly kernel: Kernel;
  /** The least recently used comes first. */
  private numberings: Numbering[] = [];
  private capacity = -1;
  private at = { rates: 0, lanes: 0, odds: 0, keys: 0, symbols: 0, scratch: 0, free: 0 };
  private contextCount = 0;
  private selectorCount = 0;

  constructor(kernel: Kernel) {
    this.kernel = kernel;
  }

  /** Readies a fresh model at the start of the tracer's text. */
  begin(tracer: Tracer, { contexts, selectors, rates }: Tuning): Footprint {
    const { symbols } = tracer;
    if (symbols.length > this.capacity) this.layOut(symbols.length);
    new Uint8Array(this.kernel.memory.buffer).set(symbols, this.at.symbols);
    const lines = [...contexts.map((names) => [BITS, ...names]), ...selectors];
    const numberings = this.numberAll(tracer, lines);
    this.contextCount = contexts.length;
    this.selectorCount = selectors.length;

    const setBytes = 16 + Math.ceil(contexts.length / 4) * 48;
    const footprint = { nodes: 0, sets: 0 };
    let end = this.at.free;
    const lanes = numberings.flatMap(({ address, count }, lane) => {
      const start = end;
      footprint[lane < contexts.length ? "nodes" : "sets"] += count;
      end += count * (lane < contexts.length ? NODE_BYTES : setBytes);
      return [address, start];
    });
    const buffer = this.reach(end);
    new Uint8Array(buffer).fill(0, this.at.free, end);
    new Uint32Array(buffer, this.at.lanes).set(lanes);
    new Float32Array(buffer, this.at.rates).set([
      rates.countScale,
      rates.countPrior,
      rates.certainty,
      rates.recencyScale,
      rates.recencyDelay,
      rates.countStep,
      rates.surprise,
      rates.discount,
      // The kernel's weights are the decoder's over the divisor.
      rates.startWeight / rates.divisor,
      rates.divisor ** (rates.patience ? -2 : -1),
      rates.patience && rates.divisor ** -2 / rates.patience,
    ]);
    this.work += (end - this.at.free) / 1e4;
    return footprint;
  }

  /** The bits that the symbols in [from, to) take. Stretches have to follow each other from the start. */
  advance(from: number, to: number): number {
    const { kernel, at, contextCount, selectorCount } = this;
    kernel.mix(at.symbols, from, to, at.lanes, contextCount, selectorCount, at.rates, at.odds);
    const groups = Math.ceil(contextCount / 4);
    this.work += (to - from) * (WORK.symbol + groups * (WORK.group + selectorCount * WORK.weights));
    // A logarithm for each symbol would be slow, and a long product would underflow.
    let bits = 0;
    let product = 1;
    for (const odds of new Float64Array(kernel.memory.buffer, at.odds + 8 * from, to - from)) {
      product *= odds;
      if (product > 1e-200) continue;
      bits -= Math.log2(product);
      product = 1;
    }
    return bits - Math.log2(product);
  }

  private numberAll(tracer: Tracer, lines: string[][]): Numbering[] {
    const wanted = lines.map((names) => [...names].sort().join());
    const isWanted = (kept: Numbering): boolean => kept.tracer === tracer && wanted.includes(kept.line);
    const unused = this.numberings.filter((kept) => !isWanted(kept));
    const used = this.numberings.filter(isWanted);
    const bytes = this.capacity * SYMBOL_BITS * 4;
    const spares = Math.min(Math.max(SPARE_BYTES / bytes, MIN_SPARES), MAX_SPARES);
    const numberings = wanted.map((line, lane) => {
      const kept = used.find((numbering) => numbering.line === line);
      if (kept) return kept;
      const recycled = unused.length + used.length >= lines.length + spares ? unused.shift() : undefined;
      const address = recycled?.address ?? this.allocate(bytes);
      const numbering = { tracer, line, address, count: this.number(tracer, lines[lane], address) };
      used.push(numbering);
      return numbering;
    });
    this.numberings = [...unused, ...used];
    return numberings;
  }

  private number(tracer: Tracer, names: string[], address: number): number {
    const { kernel, at } = this;
    const { length } = tracer.symbols;
    const steps = tracer.steps;
    tracer.writeKeys(names, new Int32Array(kernel.memory.buffer, at.keys, length));
    this.work += (tracer.steps - steps) * WORK.trace + length * WORK.number;
    return kernel.number(
      at.keys,
      at.symbols,
      length,
      names.includes(BITS),
      tableBits(length),
      at.scratch,
      address,
    );
  }

  private layOut(length: number): void {
    // A multiple of 16 keeps all that follows aligned, and the slack lets the text grow a little.
    const capacity = (Math.ceil(length * 1.05) + 256) & ~15;
    this.capacity = capacity;
    this.numberings = [];
    this.at.free = this.kernel.base();
    this.at = {
      rates: this.allocate(RATES_BYTES),
      lanes: this.allocate(LANES_BYTES),
      odds: this.allocate(8 * capacity),
      keys: this.allocate(4 * capacity),
      symbols: this.allocate(capacity),
      scratch: this.allocate((8 << tableBits(capacity)) + 8 * SYMBOL_BITS * capacity),
      free: this.at.free,
    };
  }

  private allocate(bytes: number): number {
    const address = this.at.free;
    this.at.free += bytes;
    this.reach(this.at.free);
    return address;
  }

  private reach(end: number): ArrayBuffer {
    const { memory } = this.kernel;
    const missing = end - memory.buffer.byteLength;
    if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
    return memory.buffer;
  }
}

/** A hash table that even all-different keys fill to no more than two thirds. */
const tableBits = (length: number): number => 32 - Math.clz32(Math.ceil(length * 1.5) + 1);
