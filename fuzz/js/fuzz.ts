import type { Program } from "../../src/program/program.ts";
import { compare } from "./compare.ts";
import { checkFacts } from "./facts.ts";
import { apply, type Failure } from "./failure.ts";
import { generateProgram } from "./generate/program.ts";
import { checkInvariants } from "./invariants.ts";
import { cook, forced, type Recipe, recipesFor } from "./recipe.ts";
import { checkResuming } from "./resume.ts";
import { type Behaviour, behaviourOf } from "./sandbox.ts";

/** One seed in so many gets each of the dearer checks. The shares are odd, to meet all four ways to build. */
const SHARES = { golfed: 5, invariants: 7, resuming: 17 };

/** `void` is for a program that throws or breaks one of the build's assumptions, and so proves nothing. */
export function fuzzSeed(seed: number, thorough: boolean): Failure | "same" | "void" {
  const program = generateProgram(seed);
  const expected = behaviourOf(program);
  if (expected.fault) return "void";
  const isDue = (share: number): boolean => thorough || seed % share === 0;
  const recipes = recipesFor(seed);
  let failure = apply(checkFacts, program, expected, forced([]));
  for (const recipe of thorough ? recipes : [recipes[seed % recipes.length]]) {
    if (isDue(SHARES.invariants)) failure ??= apply(checkInvariants, program, expected, recipe);
    failure ??= compare(program, expected, recipe);
    if (isDue(SHARES.resuming)) failure ??= apply(checkResuming, program, expected, recipe);
    if (isDue(SHARES.golfed)) failure ??= checkGolfed(program, expected, recipe);
  }
  return failure ?? "same";
}

/** A built text has shapes that no generated source has: shared variables, spare parameters, `with`. */
function checkGolfed(program: Program, expected: Behaviour, recipe: Recipe): Failure | undefined {
  const golfed: Program = { ...program, code: cook(program, recipe).text, kind: "script" };
  return apply(checkFacts, golfed, expected, forced([]));
}
