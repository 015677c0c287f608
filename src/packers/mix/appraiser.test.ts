import fc from "fast-check";
import { expect, test } from "vitest";
import { SAMPLE } from "../../../test/support/packing.ts";
import { Appraiser } from "./appraiser.ts";
import { hunksBetween } from "./hunks.ts";

const anyEdits = fc.array(fc.tuple(fc.nat(SAMPLE.length), fc.nat(40), fc.string({ maxLength: 40 })), {
  maxLength: 6,
});

const edited = (edits: [number, number, string][]): string =>
  edits.reduce((text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut), SAMPLE);

test("hunks turn one text into the other", () => {
  fc.assert(
    fc.property(anyEdits, anyEdits, (first, second) => {
      const [old, text] = [edited(first), edited(second)];
      let rebuilt = "";
      let at = 0;
      for (const { oldFrom, oldTo, newFrom, newTo } of hunksBetween(old, text, 12, Infinity) ?? []) {
        rebuilt += old.slice(at, oldFrom) + text.slice(newFrom, newTo);
        at = oldTo;
      }
      expect(rebuilt + old.slice(at)).toBe(text);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a small edit is one short hunk, and a large one is given up", () => {
  expect(hunksBetween(SAMPLE, edited([[100, 1, "##"]]), 12, 99)).toEqual([
    { oldFrom: 100, oldTo: 113, newFrom: 100, newTo: 114 },
  ]);
  expect(hunksBetween(SAMPLE, SAMPLE.toUpperCase(), 12, 99)).toBeUndefined();
});

test("breaking a repeat is dear, and mending it wins the same back", () => {
  const appraiser = new Appraiser(SAMPLE);
  const rise = appraiser.propose(SAMPLE.replace("Math.sin", "Math.zin"), Infinity) ?? 0;
  appraiser.settle(true);
  expect(rise).toBeGreaterThan(8);
  expect(appraiser.propose(SAMPLE, Infinity)).toBeCloseTo(-rise);
});

test("an edit that is dropped leaves no trace", () => {
  const appraiser = new Appraiser(SAMPLE);
  const probe = (text: string): number | undefined => {
    const rise = appraiser.propose(text, Infinity);
    appraiser.settle(false);
    return rise;
  };
  const renamed = SAMPLE.replaceAll("q.", "z.");
  const before = probe(renamed);
  for (const edits of fc.sample(anyEdits, { seed: 2, numRuns: 30 })) probe(edited(edits));
  expect(probe(renamed)).toBe(before);
});
