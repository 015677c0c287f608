import type { Program } from "../../src/program/program.ts";
import { apply, type Check, type Failure } from "./failure.ts";
import { type Cooked, cook, type Recipe } from "./recipe.ts";
import { type Behaviour, behaviourOf, differenceOf } from "./sandbox.ts";

export { describeFailure } from "./failure.ts";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$"];

/** Runs the text as roughly as a packer may: by `eval`, among the globals that a decoder has left. */
export function asUnpacked({ text, needs }: Cooked): string {
  if (needs.ownScript) return text;
  const leftovers = needs.anyGlobal ? [] : LETTERS.filter((name) => !needs.reserved.includes(name));
  return `${leftovers.map((name) => `${name}=`).join("")}"leftover";(0,eval)(${JSON.stringify(text)})`;
}

/** The built program has to log what its source logged. */
export const checkBehaviour: Check = (program, expected, recipe, timeout) => {
  const cooked = cook(program, recipe);
  const difference = differenceOf(
    expected,
    behaviourOf({ code: asUnpacked(cooked), kind: "script", page: program.page }, timeout),
  );
  return difference === undefined ? undefined : { difference, cooked };
};

/** Undefined if the result behaves as `expected`, the source's behaviour. */
export function compare(program: Program, expected: Behaviour, recipe: Recipe): Failure | undefined {
  return apply(checkBehaviour, program, expected, recipe);
}
