import { fragileNames } from "../js/rewrites/index.ts";
import { targets } from "../targets/index.ts";
import type { Target } from "../targets/target.ts";

/** The fragile rewrites, and the tricks of a target's packers. */
export function fragileTricksOf({ packers }: Target): string[] {
  return [...new Set([...fragileNames, ...packers.flatMap(({ fragile }) => fragile ?? [])])];
}

/** What `--allow` takes. */
export const fragileTricks: string[] = [...new Set(targets.flatMap(fragileTricksOf))];
