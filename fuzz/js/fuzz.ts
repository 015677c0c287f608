import { compare, type Failure } from "./compare.ts";
import { generateProgram } from "./generate/program.ts";
import { recipesFor } from "./recipe.ts";
import { behaviourOf } from "./sandbox.ts";

/** `void` is for a program that throws or breaks one of the build's assumptions, and so proves nothing. */
export function fuzzSeed(seed: number, thorough: boolean): Failure | "same" | "void" {
  const program = generateProgram(seed);
  const expected = behaviourOf(program);
  if (expected.fault) return "void";
  const recipes = recipesFor(seed);
  for (const recipe of thorough ? recipes : [recipes[seed % recipes.length]]) {
    const failure = compare(program, expected, recipe);
    if (failure) return failure;
  }
  return "same";
}
