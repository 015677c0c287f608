/**
 * How the weight of a place's vote moves on with each character: it is raised to the power `decay` and
 * truncated, shifted left by `boost` if the place foretold that character, and given the bits of `floor`.
 */
export interface Rates {
  decay: number;
  boost: number;
  /** Also a place's first weight, since `undefined` fades to 0. */
  floor: number;
}

/** Engines differ in the last bit of a power. A test holds that none that these meet is near a whole number. */
export const RATES: Rates[] = [
  { decay: 0.6, boost: 6, floor: 2 },
  { decay: 0.7, boost: 5, floor: 7 },
  { decay: 0.6, boost: 5, floor: 1 },
  { decay: 0.63, boost: 5, floor: 1 },
  { decay: 0.63, boost: 6, floor: 7 },
  { decay: 0.65, boost: 5, floor: 3 },
];

/** The weights that a place can have, starting with the least, and how it moves between them. */
export interface Automaton {
  weights: Int32Array;
  /** The state after state `n` is at `2n` for a miss and `2n + 1` for a match. */
  next: Uint16Array;
}

function nextWeight(weight: number, matched: number, { decay, boost, floor }: Rates): number {
  return ((weight ** decay) << (boost * matched)) | floor;
}

function automatonOver(
  weights: number[],
  stateAfter: (weight: number, matched: number) => number,
): Automaton {
  const next = weights.flatMap((weight) => [stateAfter(weight, 0), stateAfter(weight, 1)]);
  return { weights: Int32Array.from(weights), next: Uint16Array.from(next) };
}

function remembered(make: (rates: Rates) => Automaton): (rates: Rates) => Automaton {
  const made = new Map<Rates, Automaton>();
  return (rates) => {
    const automaton = made.get(rates) ?? make(rates);
    made.set(rates, automaton);
    return automaton;
  };
}

/** Exactly what the decoder does. The weights that take the fewest steps to reach, the commonest, come first. */
export const exactAutomaton = remembered((rates) => {
  // The nearest place starts from the 1 that shares the payload's array.
  const states = new Map(
    [...new Set([rates.floor, rates.floor | 1])].map((weight, state) => [weight, state]),
  );
  const stateAfter = (weight: number, matched: number): number => {
    const next = nextWeight(weight, matched, rates);
    const state = states.get(next) ?? states.size;
    states.set(next, state);
    return state;
  };
  for (const weight of states.keys()) for (const matched of [0, 1]) stateAfter(weight, matched);
  return automatonOver([...states.keys()], stateAfter);
});

/** As many states as a vector lookup holds. */
export const ROUGH_STATES = 16;

const MOST_ROUGH_WEIGHT = 0xffff;

/** The decoder's automaton, cut down for the estimate to the weights that matter most. */
export const roughAutomaton = remembered((rates) => {
  const weights = chiefWeights(rates);
  const greatest = Math.max(...weights);
  return automatonOver(weights, (weight, matched) => {
    const wanted = nextWeight(weight, matched, rates);
    // A run of matches must not stall on the way up for want of a nearer state.
    const mustRise = matched === 1 && weight < greatest;
    const gaps = weights.map((other) => (mustRise && other <= weight ? Infinity : ratio(other, wanted)));
    return gaps.indexOf(Math.min(...gaps));
  });
});

function ratio(one: number, other: number): number {
  return Math.max(one / other, other / one);
}

/** Runs of matches and misses whose weights the estimate has exactly. The last stands for every long run. */
const CHIEF_HISTORIES = [
  "",
  "1",
  "10",
  "100",
  "1000",
  "11",
  "111",
  "1111",
  "11111",
  "1".repeat(7),
  "1".repeat(16),
];

/** The weights of the chief histories, then common ones that fill the widest gaps. */
function chiefWeights(rates: Rates): number[] {
  // A place's first weight may be one that it never comes back to, so the estimate starts from where weights rest.
  const weightAfter = (history: string): number =>
    [...`1000000000${history}`].reduce(
      (weight, matched) => nextWeight(weight, Number(matched), rates),
      rates.floor,
    );
  const chosen = new Set(CHIEF_HISTORIES.map((history) => Math.min(weightAfter(history), MOST_ROUGH_WEIGHT)));
  const candidates = exactAutomaton(rates)
    .weights.subarray(0, 80)
    .filter((weight) => weight > weightAfter("") && weight < 9999);
  for (let gap = 2; gap > 1; gap -= 0.1) {
    for (const candidate of candidates) {
      const isApart = [...chosen].every((other) => ratio(candidate, other) > gap);
      if (isApart && chosen.size < ROUGH_STATES) chosen.add(candidate);
    }
  }
  return [...chosen];
}
