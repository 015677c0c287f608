import fc from "fast-check";
import { expect, test } from "vitest";
import { anyText, jobFor, packWith, SAMPLE } from "../../../test/support/packing.ts";
import { Random } from "../../search/random.ts";
import { crush } from "../crush/crush.ts";
import { RATES } from "./decoder.ts";
import { Estimator, emptyPoll } from "./estimate.ts";
import { MOST_SYMBOLS, plainSweep, type Span, type Sweep, vectorSweep } from "./sweep.ts";
import { vote, votePacker } from "./vote.ts";

test.each(RATES)("a likeness fits a vector lookup at %j", ({ decay, boost }) => {
  let likeness = 0;
  for (let step = 0; step < 99; step++) likeness = (likeness * decay + boost) | 0;
  expect(likeness).toBeLessThan(16);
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
    const rates = random.pick(RATES);
    const counted = (count: Sweep): number[][] =>
      Object.values(count(symbols, rows, voters, rates)).map((sums) => [...sums.subarray(...rows)]);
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
    return text.slice(0, start) + "Math.cos(".slice(random.below(10)) + text.slice(start + random.below(9));
  };
  for (let trial = 0; trial < 400; trial++) {
    const text = trial % 5 > 0 ? edited(SAMPLE) : SAMPLE;
    const uncoded = trial % 5 > 1 ? primer : edited(primer) + primer;
    const expected = fresh.bits(emptyPoll(), text, uncoded, RATES[0], emptyPoll());
    expect(Math.abs(edits.bits(emptyPoll(), text, uncoded, RATES[0], old) - expected)).toBeLessThan(1.5);
  }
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

test("a thorough tuning is kept, and finds a script that is no longer", () => {
  const job = jobFor(SAMPLE);
  const scorer = vote.open(job, { thorough: true });
  const { file } = vote.pack(job, scorer?.save() ?? null);
  expect(scorer?.save()).toMatchObject({ thorough: true });
  expect(vote.unpack(file, job)).toBe(SAMPLE);
  expect(file.length).toBeLessThanOrEqual(packWith(vote, job).file.length);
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
    { seed: 3, numRuns: 80 },
  );
});
