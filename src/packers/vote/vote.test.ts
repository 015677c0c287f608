import { constants, createContext, runInContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyText, jobFor, packWith, SAMPLE } from "../../../test/support/packing.ts";
import type { Scorer } from "../../search/contract.ts";
import { Random } from "../../search/random.ts";
import { fromUtf8 } from "../bytes.ts";
import { crush } from "../crush/crush.ts";
import { STYLE_COUNT } from "./decoder.ts";
import { Estimator } from "./estimate.ts";
import { emptyPoll } from "./poll.ts";
import { exactAutomaton, RATES, roughAutomaton } from "./rates.ts";
import { MOST_SYMBOLS, type Span, type Sweep, vectorSweep } from "./sweep.ts";
import { vote, votePacker } from "./vote.ts";

const plainSweep: Sweep = (symbols, [rowStart, rowEnd], [voterStart, voterEnd], { weights, next }) => {
  const hits = new Int32Array(rowEnd);
  const totals = new Int32Array(rowEnd);
  const states = new Uint8Array(voterEnd);
  for (let row = rowEnd - 1; row >= rowStart; row--) {
    for (let voter = Math.max(voterStart, row + 1); voter < voterEnd; voter++) {
      const state = states[voter - row];
      const same = symbols[voter] === symbols[row];
      totals[row] += weights[state];
      if (same) hits[row] += weights[state];
      states[voter - row] = next[2 * state + +same];
    }
  }
  return { hits, totals };
};

test.each(RATES)("no engine's rounding can change a weight at %j", (rates) => {
  const { weights } = exactAutomaton(rates);
  // The estimate counts on every weight coming to rest at its first state.
  const { next } = roughAutomaton(rates);
  expect([...Array(next.length / 2).keys()].filter((state) => next[2 * state] === state)).toEqual([0]);
  for (const weight of weights.filter((other) => other > 1)) {
    const faded = weight ** rates.decay;
    expect(Math.abs(faded - Math.round(faded))).toBeGreaterThan(1e-6);
    // The decoder adds votes up in 32 bits.
    expect(weight * MOST_SYMBOLS).toBeLessThan(2 ** 31);
  }
});

test("the vector sweep counts as the plain one does", () => {
  const random = new Random(1);
  const sweep = vectorSweep();
  for (let trial = 0; trial < 200; trial++) {
    const length = trial % 50 === 0 ? 9000 : 2 + random.below(200);
    const kinds = random.pick([1, 2, 9, 255]);
    const symbols = Uint8Array.from({ length }, () => random.below(kinds));
    const voterEnd = length - random.below(length / 2 - 1);
    const rowEnd = 1 + random.below(Math.min(voterEnd - 1, 200));
    const rows: Span = [random.below(rowEnd), rowEnd];
    const voters: Span = [random.below(Math.min(voterEnd, 200)), voterEnd];
    const automaton = roughAutomaton(random.pick(RATES));
    const counted = (count: Sweep): number[][] =>
      Object.values(count(symbols, rows, voters, automaton)).map((sums) => [...sums.subarray(...rows)]);
    expect(counted(sweep)).toEqual(counted(plainSweep));
  }
});

test("recounting after an edit agrees with counting afresh, and is less work", () => {
  const random = new Random(2);
  const [edits, fresh] = [new Estimator(), new Estimator()];
  const primer = [...new Set(SAMPLE)].join("");
  const old = emptyPoll();
  edits.bits(old, SAMPLE, primer, RATES[0], emptyPoll());
  const edited = (text: string): string => {
    const start = random.below(text.length + 1);
    const [one, other] = [random.pick(text), random.pick(text)];
    const swapped = (character: string): string =>
      character === one ? other : character === other ? one : character;
    if (random.chance(0.4)) return text.slice(0, start) + Array.from(text.slice(start), swapped).join("");
    return text.slice(0, start) + "Math.cos(".slice(random.below(10)) + text.slice(start + random.below(9));
  };
  const errors = Array.from({ length: 400 }, (_, trial) => {
    const text = trial % 5 > 0 ? edited(SAMPLE) : SAMPLE;
    const uncoded = trial % 5 > 1 ? primer : edited(primer) + primer;
    const expected = fresh.bits(emptyPoll(), text, uncoded, RATES[0], emptyPoll());
    return Math.abs(edits.bits(emptyPoll(), text, uncoded, RATES[0], old) - expected);
  });
  // In bits. An edit inside a long match is where the error comes from.
  expect(Math.max(...errors)).toBeLessThan(5);
  expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.15);
  expect(edits.work).toBeLessThan(fresh.work * 0.8);
});

test("it beats crush on a program of some size", () => {
  const job = jobFor(
    SAMPLE +
      SAMPLE.replace(/[qtm]\b/g, "z")
        .split(",")
        .sort()
        .join(),
  );
  expect(packWith(vote, job).file.length).toBeLessThan(packWith(crush, job).file.length);
});

test("a long search ends with a wide beam, which packing repeats", () => {
  const job = jobFor(SAMPLE);
  const scorer = vote.open(job) as Scorer;
  const random = new Random(1);
  const untuned = scorer.exact();
  while (scorer.work < 450_000) {
    const cost = scorer.retune(random);
    if (cost !== undefined) scorer.settle(cost <= scorer.cost);
  }
  const { file } = vote.pack(job, scorer.save());
  expect(scorer.save()).toMatchObject({ thorough: true });
  expect(vote.unpack(file, job)).toBe(SAMPLE);
  expect(file.length).toBe(scorer.exact());
  expect(file.length).toBeLessThan(untuned - 5);
});

test("a text that would take minutes to unpack is refused", () => {
  expect(vote.open(jobFor("a".repeat(MOST_SYMBOLS)))).toBeUndefined();
});

test("any text comes back from a Windows-1252 page", () => {
  const packer = votePacker({ id: "page", charset: "windows-1252", before: "<script>", after: "</script>" });
  fc.assert(
    fc.property(anyText, (text) => {
      const job = jobFor(text);
      const { file, promised } = packWith(packer, job);
      expect(packer.unpack(file, job)).toBe(text);
      expect(file.length).toBe(promised);
      expect(Buffer.from(file).toString("latin1").slice(0, -9)).not.toMatch(/[\0\r]|<\/script|<!--/i);
    }),
    { seed: 3, numRuns: 40 },
  );
});

test("the real loop gives the text in every style and at every rate", () => {
  const text = `seen=${JSON.stringify(SAMPLE.slice(0, 150))}`;
  const random = new Random(4);
  for (let trial = 0; trial < 24; trial++) {
    const tuning = { rates: trial % RATES.length, style: random.below(2 ** STYLE_COUNT) };
    const job = jobFor(trial % 4 === 0 ? `${text}//😀` : text);
    const { file } = vote.pack(job, tuning);
    const page = createContext(constants.DONT_CONTEXTIFY);
    runInContext(fromUtf8(file), page);
    expect(page.seen).toBe(SAMPLE.slice(0, 150));
    expect(vote.unpack(file, job)).toBe(job.text);
  }
});
