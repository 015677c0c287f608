import { expect, test } from "vitest";
import { compare, describeFailure } from "./compare.ts";
import { fuzzSeed } from "./fuzz.ts";
import { generateProgram } from "./generate/program.ts";
import { behaviourOf } from "./sandbox.ts";
import { shrink } from "./shrink.ts";

const SEEDS = 500;

test("generated programs behave the same under each rewrite alone and under mixes", () => {
  const outcomes = Array.from({ length: SEEDS }, (_, seed) => fuzzSeed(seed, false));
  expect(
    outcomes.flatMap((outcome) => (typeof outcome === "string" ? [] : describeFailure(outcome))),
  ).toEqual([]);
  expect(outcomes.filter((outcome) => outcome === "same").length).toBeGreaterThan(SEEDS * 0.95);
});

test("a seed always gives the same program", () => {
  expect(generateProgram(7)).toEqual(generateProgram(7));
  expect(generateProgram(7)).not.toEqual(generateProgram(8));
});

test("a late difference is noticed", () => {
  const late = (size: number) => ({
    code: `onclick=()=>c.rect(0,0,${size},1)`,
    kind: "script" as const,
    hot: [],
  });
  expect(compare(late(1), behaviourOf(late(2)), { rewrites: [], decisions: {} })?.difference).toContain(
    "rect",
  );
});

test("the shrinker keeps only what matters", () => {
  const code = "let n=0;for(let i=0;i<3;i++){n+=i}if(n>1){console.log(n*2,(5+7))}";
  const logsTwelve = (text: string) =>
    behaviourOf({ code: text, kind: "script" }, 200).lines.join().includes("12");
  expect(shrink(code, "script", logsTwelve).replace(/[{};]/g, "")).toBe("console.log(5+7)");
});
