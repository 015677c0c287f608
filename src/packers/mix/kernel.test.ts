import fc from "fast-check";
import { expect, test } from "vitest";
import { anyTuning } from "../../../test/support/mix.ts";
import { anyText, SAMPLE } from "../../../test/support/packing.ts";
import { spell } from "./alphabet.ts";
import { predict } from "./encoder.ts";
import { Estimator } from "./estimator.ts";
import { SCALE } from "./fragments.ts";
import { wasmKernel } from "./kernel.ts";
import { outlineOf } from "./outline.ts";
import { Tracer } from "./tracer.ts";

function estimate(estimator, spelling, tuning, stretches) {
  const { length } = spelling.symbols;
  estimator.begin(new Tracer(spelling, tuning.firstLetter), tuning);
  const ends = Array.from({ length: stretches + 1 }, (_, index) => Math.floor((length * index) / stretches));
  return ends.slice(1).reduce((bits, end, index) => bits + estimator.advance(ends[index], end), 0);
}

test("the kernel gives one result, whatever it scored before and in however many stretches", () => {
  const reused = new Estimator(wasmKernel());
  fc.assert(
    fc.property(fc.oneof(anyText, fc.constant(SAMPLE)), anyTuning, (text, tuning) => {
      const spelling = spell(text.slice(0, 250), tuning.punctuation);
      const fresh = estimate(new Estimator(wasmKernel()), spelling, tuning, 1);
      expect(estimate(reused, spelling, tuning, 3)).toBeCloseTo(fresh, 6);
    }),
    { seed: 1, numRuns: 25 },
  );
});

test("under any tuning that packs, it is within a hundredth of what the decoder's model takes", () => {
  fc.assert(
    fc.property(anyTuning, (tuning) => {
      const spelling = spell(SAMPLE.slice(0, 400), tuning.punctuation);
      const { bits, chances } = predict(spelling, outlineOf(spelling, tuning.firstLetter), tuning);
      const exact = bits.reduce(
        (sum, bit, index) => sum + Math.log2(SCALE / (bit ? chances[index] : SCALE - chances[index])),
        0,
      );
      // Where learning runs wild, the least rounding leads somewhere else.
      fc.pre(exact < bits.length);
      expect(Math.abs(estimate(new Estimator(wasmKernel()), spelling, tuning, 1) / exact - 1)).toBeLessThan(
        0.01,
      );
    }),
    { seed: 1, numRuns: 25 },
  );
});
