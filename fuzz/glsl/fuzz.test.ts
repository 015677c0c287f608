import { expect, onTestFinished, test } from "vitest";
import { openSession } from "../../src/verify/session.ts";
import { fuzzParser, fuzzRewrites } from "./fuzz.ts";

const seeds = (count: number): number[] => Array.from({ length: count }, (_, seed) => seed);

test("generated shaders draw the same after a random walk through the rewrites", async () => {
  const session = await openSession("chromium");
  onTestFinished(() => session.close());
  const { findings, flat } = await fuzzRewrites(session, seeds(24));
  expect(findings).toEqual([]);
  expect(flat).toBeLessThan(4);
});

test("a damaged shader gives a tree or a located error", () => {
  expect(seeds(800).flatMap((seed) => fuzzParser(seed) ?? [])).toEqual([]);
});
