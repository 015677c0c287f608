import fc from "fast-check";
import { expect, test } from "vitest";
import { anyTuning } from "../../../test/support/mix.ts";
import { anyText, SAMPLE } from "../../../test/support/packing.ts";
import { spell } from "./alphabet.ts";
import { Estimator } from "./estimator.ts";
import { wasmKernel } from "./kernel.ts";
import { PlainKernel } from "./plain-kernel.ts";
import { Tracer } from "./tracer.ts";

test("the WASM kernel and its twin agree to the last bit, whatever they scored before", () => {
  const reused = new Estimator(wasmKernel());
  fc.assert(
    fc.property(fc.oneof(anyText, fc.constant(SAMPLE)), anyTuning, (text, tuning) => {
      const tracer = new Tracer(spell(text.slice(0, 250), tuning.punctuation), tuning.firstLetter);
      const { length } = tracer.symbols;
      const [wasm, plain] = [reused, new Estimator(new PlainKernel())].map((estimator) => [
        estimator.begin(tracer, tuning),
        estimator.advance(0, length >> 1),
        estimator.advance(length >> 1, length),
      ]);
      expect(wasm).toEqual(plain);
    }),
    { seed: 1, numRuns: 25 },
  );
});
