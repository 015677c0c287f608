import type { Program } from "../../src/program/program.ts";
import type { Cooked, Recipe } from "./recipe.ts";
import { type Behaviour, behaviourOf, withTimeout } from "./sandbox.ts";
import { shrink } from "./shrink.ts";

export interface Fault {
  /** Starts with the kind of fault and a colon. */
  difference: string;
  /** The build that went wrong, if there is one. */
  cooked?: Cooked;
}

/** One question about a program. `expected` is how its source behaves, and `timeout` is for each run. */
export type Check = (
  program: Program,
  expected: Behaviour,
  recipe: Recipe,
  timeout?: number,
) => Fault | undefined;

export interface Failure extends Fault {
  check: Check;
  program: Program;
  recipe: Recipe;
}

/** Only an optimiser that never finishes takes this long. */
const CHECK_TIMEOUT = 60_000;

/** Undefined if the program passes. A crash of the optimiser is a failure too. */
export function apply(
  check: Check,
  program: Program,
  expected: Behaviour,
  recipe: Recipe,
  timeout?: number,
): Failure | undefined {
  let fault: Fault | undefined;
  try {
    withTimeout(CHECK_TIMEOUT, () => {
      fault = check(program, expected, recipe, timeout);
    });
  } catch (error) {
    fault = { difference: `crash: ${(error as Error).stack?.split("\n", 4).join("\n")}` };
  }
  return fault && { ...fault, check, program, recipe };
}

/** A cut may make an endless loop, and there are many cuts to try. */
const SHRINK_TIMEOUT = 200;

const kindOf = ({ difference }: Fault): string => difference.split(":")[0];

/** The smallest program and the fewest rewrites that still fail in the same way. */
export function minimise(failure: Failure): Failure {
  let best = failure;
  const fails = (code: string, recipe: Recipe): boolean => {
    const program = { ...failure.program, code };
    const expected = behaviourOf(program, SHRINK_TIMEOUT);
    const found = expected.fault
      ? undefined
      : apply(failure.check, program, expected, recipe, SHRINK_TIMEOUT);
    if (!found || kindOf(found) !== kindOf(failure)) return false;
    best = found;
    return true;
  };
  // What a walk arrived at is steadier under cuts than the walk, unless the fault lies in the walk itself.
  if (failure.cooked)
    fails(best.program.code, { rewrites: best.recipe.rewrites, decisions: failure.cooked.decisions });
  const dropRewrites = (): void => {
    for (const name of best.recipe.rewrites) {
      fails(best.program.code, {
        ...best.recipe,
        rewrites: best.recipe.rewrites.filter((other) => other !== name),
      });
    }
  };
  dropRewrites();
  fails(
    shrink(best.program.code, best.program.kind, (candidate) => fails(candidate, best.recipe)),
    best.recipe,
  );
  dropRewrites();
  return best;
}

export function describeFailure({ program, recipe, cooked, difference }: Failure): string {
  const choices = Object.entries(recipe.decisions).filter(([key]) =>
    recipe.rewrites.includes(key.split(" ")[0]),
  );
  return [
    `${program.kind}: ${program.code}`,
    ...(program.page?.handlers.map((code) => `handler: ${code}`) ?? []),
    ...(cooked ? [`result: ${cooked.text}`] : []),
    difference,
    `rewrites: ${recipe.rewrites} ${JSON.stringify(Object.fromEntries(choices))}${recipe.walk === undefined ? "" : ` walk ${recipe.walk}`}`,
  ].join("\n");
}
