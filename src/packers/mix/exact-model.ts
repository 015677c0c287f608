import { BITS } from "./signals.ts";
import { inputsPerContext, type Tuning } from "./tuning.ts";

/** A node's fields. Each is a pair, for a 0 and for a 1. */
const COUNTS = 0;
const TIMES = 2;
const CHILDREN = 4;
const NODE_SIZE = 6;

interface Selector {
  hasBits: boolean;
  /** Sets of weights by the decoder's key, which is a stem and perhaps the bits so far. */
  byKey: Map<string, number>;
  /** The same by stem and then by bits, which saves making a key for each bit. */
  byStem: Map<string, number[]>;
  stem: string;
  known: number[];
}

/**
 * The decoder's model, operation for operation, but in one flat array, which makes it several times as quick.
 * Floating-point sums depend on their order, so any change here needs one in `fragments.ts`.
 */
export class ExactModel {
  nodeCount = 0;
  private readonly rates: Tuning["rates"];
  private readonly inputs: Float64Array;
  /** Whether the decoder goes through the inputs from the last to the first. */
  private readonly backwards: boolean;
  private readonly roots: Map<string, number>[];
  private readonly selectors: Selector[];
  /** Where the present nodes and sets are in the pool. */
  private readonly nodes: Int32Array;
  private readonly sets: Int32Array;
  private pool = new Float64Array(1 << 16);
  /** Nothing is at 0, which stands for none. */
  private used = 1;
  private time = 0;

  constructor({ contexts, selectors, rates }: Tuning, backwards: boolean) {
    this.rates = rates;
    this.inputs = new Float64Array(contexts.length * inputsPerContext(rates) + Math.sign(rates.patience));
    this.backwards = backwards;
    this.roots = contexts.map(() => new Map());
    this.selectors = selectors.map((names) => {
      return { hasBits: names.includes(BITS), byKey: new Map(), byStem: new Map(), stem: "", known: [] };
    });
    this.nodes = new Int32Array(contexts.length);
    this.sets = new Int32Array(selectors.length);
  }

  /** Starts on a character, given the key of each context and the stem of each selector. */
  begin(keys: unknown[], stems: unknown[], time: number): void {
    this.time = time;
    this.roots.forEach((roots, lane) => {
      this.nodes[lane] = obtain(roots, `${keys[lane]}`, () => this.newNode());
    });
    this.selectors.forEach((selector, lane) => {
      selector.stem = `${stems[lane]}`;
      selector.known = obtain(selector.byStem, selector.stem, () => []);
    });
  }

  /** The log2 of the odds against a 1. `bitsSoFar` has a leading 1. */
  predict(bitsSoFar: number): number {
    for (let lane = 0; lane < this.sets.length; lane++) {
      const selector = this.selectors[lane];
      const bits = selector.hasBits ? bitsSoFar : 0;
      selector.known[bits] ??= this.findSet(selector, bits);
      this.sets[lane] = selector.known[bits];
    }
    const { pool, inputs, time, nodes, sets } = this;
    const { countPrior, countScale, certainty, recencyScale, patience, divisor } = this.rates;
    let count = Math.sign(patience);
    for (let lane = 0; lane < nodes.length; lane++) {
      const node = nodes[lane];
      const zeros = pool[node + COUNTS];
      const ones = pool[node + COUNTS + 1];
      const zeroTime = pool[node + TIMES];
      const oneTime = pool[node + TIMES + 1];
      inputs[count++] = ((zeros - ones) / (zeros + ones + countPrior)) * countScale;
      if (certainty && recencyScale) inputs[count++] = (oneTime === 0 ? 1 : 0) - (zeroTime === 0 ? 1 : 0);
      else if (certainty) inputs[count++] = (ones === 0 ? 1 : 0) - (zeros === 0 ? 1 : 0);
      if (recencyScale) inputs[count++] = recencyScale / (time - zeroTime) - recencyScale / (time - oneTime);
    }
    let sum = 0;
    for (let index = 0; index < sets.length; index++) {
      const set = sets[index];
      if (this.backwards)
        for (let lane = count - 1; lane >= 0; lane--) sum += inputs[lane] * pool[set + lane];
      else for (let lane = 0; lane < count; lane++) sum += inputs[lane] * pool[set + lane];
    }
    return sum / divisor;
  }

  /** Trains on a bit, whose chance of being 1 was too high by `error`, and moves each node on to its child. */
  learn(bit: number, error: number): void {
    this.train(error);
    const { nodes } = this;
    const { countStep, surprise, discount, recencyDelay } = this.rates;
    const fraction = Math.abs(error) * surprise + countStep;
    const gain = surprise === 1 ? fraction : Math.floor(fraction);
    for (let lane = 0; lane < nodes.length; lane++) {
      const node = nodes[lane];
      nodes[lane] = this.pool[node + CHILDREN + bit] || this.newNode();
      const { pool } = this;
      pool[node + COUNTS + bit] += gain;
      pool[node + COUNTS + 1 - bit] *= discount;
      pool[node + TIMES + bit] = this.time - recencyDelay;
      pool[node + CHILDREN + bit] = nodes[lane];
    }
  }

  private train(error: number): void {
    const { pool, inputs, sets } = this;
    const { patience } = this.rates;
    for (let index = 0; index < sets.length; index++) {
      const set = sets[index];
      if (patience && !this.backwards) {
        pool[set] += ((error / patience) * error) / pool[set];
        for (let lane = 1; lane < inputs.length; lane++)
          pool[set + lane] += (inputs[lane] * error) / pool[set];
        continue;
      }
      const step = patience ? error / pool[set] : error;
      if (patience) pool[set] += (error / patience) * step;
      for (let lane = patience ? 1 : 0; lane < inputs.length; lane++) pool[set + lane] += inputs[lane] * step;
    }
  }

  private findSet({ byKey, stem }: Selector, bits: number): number {
    return obtain(byKey, stem + (bits || ""), () => {
      const set = this.allocate(this.inputs.length);
      this.pool.fill(this.rates.startWeight, set, set + this.inputs.length);
      return set;
    });
  }

  private newNode(): number {
    this.nodeCount++;
    return this.allocate(NODE_SIZE);
  }

  private allocate(size: number): number {
    if (this.used + size > this.pool.length) {
      const larger = new Float64Array(2 * this.pool.length);
      larger.set(this.pool);
      this.pool = larger;
    }
    this.used += size;
    return this.used - size;
  }
}

function obtain<Value>(map: Map<string, Value>, key: string, make: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}
