import { SYMBOL_BITS } from "./alphabet.ts";
import { SCALE } from "./fragments.ts";
import type { Kernel } from "./kernel.ts";

const single = Math.fround;
const LANES = 4;
const INPUTS = 3;

/** The twin of the WASM kernel: the same sums in the same order and precision, and so the same results. */
export class PlainKernel implements Kernel {
  readonly memory = new WebAssembly.Memory({ initial: 1 });

  base(): number {
    return 0;
  }

  number(...[keys, symbols, length, perBit, , , out]: Parameters<Kernel["number"]>): number {
    const words = new Int32Array(this.memory.buffer);
    const bytes = new Uint8Array(this.memory.buffer);
    const numbers = new Map<string, number>();
    for (let position = 0; position < length; position++) {
      for (let done = 0; done < SYMBOL_BITS; done++) {
        const bitsSoFar = (bytes[symbols + position] + 128) >> (SYMBOL_BITS - done);
        const key = `${words[keys / 4 + position]} ${perBit ? bitsSoFar : ""}`;
        const number = numbers.get(key) ?? numbers.size;
        numbers.set(key, number);
        words[out / 4 + position * SYMBOL_BITS + done] = number;
      }
    }
    return numbers.size;
  }

  mix(...[symbols, from, to, lanes, contextCount, selectorCount, at, out]: Parameters<Kernel["mix"]>): void {
    const { buffer } = this.memory;
    const words = new Uint32Array(buffer);
    const floats = new Float32Array(buffer);
    const rates = floats.subarray(at / 4);
    // A set holds its pace, three spare numbers, and then a weight for each input.
    const inputs = new Float32Array(Math.ceil(contextCount / LANES) * LANES * INPUTS);
    const locate = (lane: number, bitIndex: number, size: number): Float32Array => {
      const start =
        words[lanes / 4 + 2 * lane + 1] / 4 + words[words[lanes / 4 + 2 * lane] / 4 + bitIndex] * size;
      return floats.subarray(start, start + size);
    };
    for (let position = from; position < to; position++) {
      const symbol = new Uint8Array(buffer)[symbols + position];
      const time = SCALE + 1 + position;
      let odds = 1;
      for (let done = 0; done < SYMBOL_BITS; done++) {
        const bitIndex = position * SYMBOL_BITS + done;
        const bit = (symbol >> (SYMBOL_BITS - 1 - done)) & 1;
        const nodes = Array.from({ length: contextCount }, (_, lane) => locate(lane, bitIndex, 4));
        const sets = Array.from({ length: selectorCount }, (_, lane) =>
          locate(contextCount + lane, bitIndex, LANES + inputs.length),
        );
        for (const [lane, node] of nodes.entries()) {
          const first = (lane - (lane % LANES)) * INPUTS + (lane % LANES);
          for (const [kind, input] of inputsOf(node, time, rates).entries())
            inputs[first + kind * LANES] = input;
        }
        const chance = single(1 / single(1 + powerOfTwo(weigh(inputs, sets, rates))));
        const error = single(chance - bit);
        odds *= 1 - Math.abs(error);
        for (const set of sets) train(set, inputs, error, rates);
        for (const node of nodes) count(node, bit, error, time, rates);
      }
      new Float64Array(buffer)[out / 8 + position] = odds;
    }
  }
}

/** What a node says, each positive for a 0: by its counts, by whether it has seen one value only, by recency. */
function inputsOf(
  [zeros, ones, zeroTime, oneTime]: Float32Array,
  time: number,
  rates: Float32Array,
): number[] {
  const [countScale, countPrior, certainty, recencyScale] = rates;
  return [
    single(single(zeros - ones) * countScale) / single(single(zeros + ones) + countPrior),
    certainty * (Number(!oneTime) - Number(!zeroTime)),
    single((zeroTime - oneTime) * recencyScale) / single((time - zeroTime) * (time - oneTime)),
  ];
}

/** An input's weight is the sum of its weights in all chosen sets. */
function weigh(inputs: Float32Array, sets: Float32Array[], rates: Float32Array): number {
  const start = single(rates[8] * sets.length);
  const term = (index: number): number =>
    single(inputs[index] * sets.reduce((weight, set) => single(weight + set[LANES + index]), start));
  const sums = new Float32Array(LANES);
  for (let group = 0; group < inputs.length; group += LANES * INPUTS) {
    for (let lane = 0; lane < LANES; lane++) {
      const first = group + lane;
      sums[lane] += single(single(term(first) + term(first + LANES)) + term(first + 2 * LANES));
    }
  }
  return single(single(sums[0] + sums[1]) + single(sums[2] + sums[3]));
}

/** Good to about four digits, and held to the range of the decoder's chances. */
function powerOfTwo(exponent: number): number {
  const clamped = Math.min(Math.max(exponent, -16), 16);
  const whole = Math.abs(clamped % 1) === 0.5 ? 2 * Math.round(clamped / 2) : Math.round(clamped);
  const part = single(clamped - whole);
  const linear = single(1 + single(part * single(0.693121)));
  const curve = single(single(0.242226) + single(part * single(0.0559214)));
  return single(linear + single(single(part * part) * curve)) * 2 ** whole;
}

function train(set: Float32Array, inputs: Float32Array, error: number, rates: Float32Array): void {
  const [startWeight, learning, slowing] = rates.subarray(8);
  let step = single(error * learning);
  if (slowing > 0) {
    set[0] += single(single(single(error * error) * slowing) / single(set[0] + startWeight));
    step = single(step / single(set[0] + startWeight));
  }
  for (const [index, input] of inputs.entries()) set[LANES + index] += single(input * step);
}

function count(node: Float32Array, bit: number, error: number, time: number, rates: Float32Array): void {
  const [recencyDelay, countStep, surprise, discount] = rates.subarray(4);
  const gain = single(countStep + single(Math.abs(error) * surprise));
  node[bit] += surprise === 1 ? gain : Math.floor(gain);
  node[1 - bit] = single(node[1 - bit] * discount) + single(1e-20);
  node[2 + bit] = time - recencyDelay;
}
