import { ORDER } from "../layout/order.ts";
import { branches } from "./branches.ts";
import { constants } from "./constants.ts";
import { deadCode } from "./dead-code.ts";
import { deadStores } from "./dead-stores.ts";
import { homes } from "./homes.ts";
import type { Rewrite, Spelling } from "./rewrite.ts";
import { slots } from "./slots.ts";
import { statements } from "./statements.ts";

/** Rewrites that are run together. The search redoes only the stages from the first whose choices it changed. */
export interface Stage {
  rewrites: Rewrite[];
  /** Run until they find nothing, after the rewrites have changed something. */
  tidying?: Rewrite[];
  /** Run the whole stage until it finds nothing. */
  repeats?: boolean;
}

export const stages: Stage[] = [
  { rewrites: [slots, statements, constants, branches, deadCode, deadStores], repeats: true },
  { rewrites: [homes] },
];

export const spellings: Spelling[] = [];

const all = [
  ...new Set(stages.flatMap(({ rewrites, tidying = [] }) => [...rewrites, ...tidying])),
  ...spellings,
];

/** What `--disable` takes. */
export const rewriteNames: string[] = [...all.map(({ name }) => name), ORDER, "share-names"];
/** What `--allow` takes. */
export const fragileNames: string[] = all.filter(({ fragile }) => fragile).map(({ name }) => name);
