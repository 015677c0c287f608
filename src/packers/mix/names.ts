import { Random } from "../../search/random.ts";
import type { Needs } from "../packer.ts";
import { PARAMETERS } from "./nodes.ts";

export const VARIABLE = /\$[a-z]\w*/gi;

/** Letters that the decoder's keywords have anyway come first, then their neighbours: deflate likes both. */
const PREFERRED = [..."aeromptfhCdsnigulvSbcjkqwxyzABDEFGHIJKLMNOPQRTUVWXYZ_$"];

/** Variables that the callbacks use, which their parameters must not hide. */
const CAPTURED = ["$table", "$inputs", "$sum", "$chance", "$bit", "$time", "$pool", "$used"];

export const POLISHING_STEPS = 600;

export interface Naming {
  names: Map<string, string>;
  /** All but the parameters. */
  variables: string[];
  /** What variables may be called. */
  letters: string[];
  /** The letters that may be left as globals. A variable with any other name has to be declared. */
  free: string[];
}

/** Gives the most used variables the best letters. `taken` is a name that the code's surroundings have. */
export function nameVariables(code: string, needs: Needs, taken: string): Naming {
  const uses = new Map<string, number>();
  for (const name of code.match(VARIABLE) ?? []) uses.set(name, (uses.get(name) ?? 0) + 1);
  const variables = [...uses]
    .sort((one, other) => other[1] - one[1])
    .map(([name]) => name)
    .filter((name) => !PARAMETERS.includes(name));
  const usable = PREFERRED.filter((letter) => letter !== taken);
  const free = usable.filter((letter) => !needs.anyGlobal && !needs.reserved.includes(letter));
  const letters = free.length >= variables.length ? free : [...new Set([...free, ...usable])];
  const names = new Map(variables.map((name, index) => [name, letters[index] ?? `_${index}`]));
  const spare = PREFERRED.filter((letter) => CAPTURED.every((name) => names.get(name) !== letter));
  for (const [index, name] of PARAMETERS.entries()) names.set(name, spare[index]);
  return { names, variables, letters, free };
}

/** Trades letters for as long as `weigh` says that it pays, which saves a deflated decoder a few bytes. */
export function polish(start: Naming, weigh: (naming: Naming) => number): Naming {
  const random = new Random(1);
  let best = { naming: start, size: weigh(start) };
  for (let step = 0; step < POLISHING_STEPS; step++) {
    const names = new Map(best.naming.names);
    const isParameter = random.chance(0.2);
    const peers = isParameter ? PARAMETERS : start.variables;
    const choices = isParameter ? PREFERRED : start.letters;
    const name = random.pick(peers);
    const letter = choices[random.below(Math.min(choices.length, start.variables.length + 4))];
    const holder = peers.find((peer) => names.get(peer) === letter);
    if (holder) names.set(holder, names.get(name) ?? letter);
    names.set(name, letter);
    const hides = (parameter: string): boolean =>
      CAPTURED.some((used) => names.get(used) === names.get(parameter));
    if (PARAMETERS.some(hides)) continue;
    const naming = { ...start, names };
    const size = weigh(naming);
    if (size <= best.size) best = { naming, size };
  }
  return best.naming;
}
