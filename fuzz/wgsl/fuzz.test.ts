import { expect, test } from "vitest";
import { fuzzParser } from "./fuzz.ts";

// The rewrites' share of the fuzzer is in test/wgsl.test.ts, where it shares a browser.
test("a damaged module gives a tree or a located error", () => {
  expect(Array.from({ length: 400 }, (_, seed) => fuzzParser(seed) ?? []).flat()).toEqual([]);
});
