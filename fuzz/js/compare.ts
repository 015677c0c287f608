import type { Program } from "../../src/program/program.ts";
import { type Cooked, cook, type Recipe } from "./recipe.ts";
import { type Behaviour, behaviourOf, withTimeout } from "./sandbox.ts";
import { shrink } from "./shrink.ts";

export interface Failure {
  program: Program;
  recipe: Recipe;
  /** Undefined if the optimiser threw. */
  cooked?: Cooked;
  difference: string;
}

/** Only an optimiser that never finishes takes this long. */
const COOK_TIMEOUT = 60_000;

const LETTERS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$"];

/** Runs the text as roughly as a packer may: by `eval`, among the globals that a decoder has left. */
export function asUnpacked({ text, needs }: Cooked): string {
  if (needs.ownScript) return text;
  const leftovers = needs.anyGlobal ? [] : LETTERS.filter((name) => !needs.reserved.includes(name));
  return `${leftovers.map((name) => `${name}=`).join("")}"leftover";(0,eval)(${JSON.stringify(text)})`;
}

/** Undefined if the result behaves as `expected`, the source's behaviour. */
export function compare(
  program: Program,
  expected: Behaviour,
  recipe: Recipe,
  timeout?: number,
): Failure | undefined {
  let cooked!: Cooked;
  try {
    withTimeout(COOK_TIMEOUT, () => {
      cooked = cook(program, recipe);
    });
  } catch (error) {
    return { program, recipe, difference: `crash: ${(error as Error).stack?.split("\n", 4).join("\n")}` };
  }
  const { lines, fault } = behaviourOf({ code: asUnpacked(cooked), kind: "script" }, timeout);
  if (fault) return { program, recipe, cooked, difference: `fault: ${fault}` };
  for (let index = 0; index < Math.max(lines.length, expected.lines.length); index++) {
    const [wanted, found] = [expected.lines[index], lines[index]];
    if (wanted !== found)
      return { program, recipe, cooked, difference: `output: line ${index + 1} is ${found}, not ${wanted}` };
  }
  return undefined;
}

/** A cut may make an endless loop, and there are many cuts to try. */
const SHRINK_TIMEOUT = 200;

/** The smallest program and the fewest rewrites that still fail. */
export function minimise(failure: Failure): Failure {
  let best = failure;
  const fails = (code: string, recipe: Recipe): boolean => {
    const program = { ...failure.program, code };
    const expected = behaviourOf(program, SHRINK_TIMEOUT);
    const found = expected.fault ? undefined : compare(program, expected, recipe, SHRINK_TIMEOUT);
    if (!found || (found.cooked === undefined) !== (failure.cooked === undefined)) return false;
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
    `result: ${cooked?.text}`,
    difference,
    `rewrites: ${recipe.rewrites} ${JSON.stringify(Object.fromEntries(choices))}${recipe.walk === undefined ? "" : ` walk ${recipe.walk}`}`,
  ].join("\n");
}
