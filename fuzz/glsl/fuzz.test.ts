import { expect, onTestFinished, test } from "vitest";
import { openSession } from "../../src/verify/session.ts";
import { fuzzParser, fuzzRewrites } from "./fuzz.ts";
import { generateShader } from "./generate.ts";
import { fuzzPieces } from "./pieces.ts";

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

test("a shader that is cut into strings at random stays the same shader", () => {
  const results = seeds(30).map((seed) => fuzzPieces(generateShader(seed), seed));
  expect(results.flatMap(({ fault }) => fault ?? [])).toEqual([]);
  expect(results.filter(({ share }) => share < 0.9).length).toBeGreaterThan(20);
});
