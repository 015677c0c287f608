// Whether a program is written as briefly as it can be, or with one form for each idea. Most rewrites and spellings
// start from the same answer either way.
import type { Decisions } from "../search/contract.ts";
import { optionOf } from "../search/option.ts";
import type { FunctionNode } from "./syntax/tree.ts";
import { sizeOf } from "./syntax/walk.ts";

export const STYLE = "style";

/** A regular text is longer, but mix learns its few forms and then pays little for them. */
export const STYLES = { brief: 0, regular: 1, regularIfLong: 2 } as const;

/** From this many nodes on, mix packs best, and a search has no time to find the regular forms site by site. */
const LONG = 3500;

/** Below this many, mix's decoder doesn't pay, and trying its style would only use up a short search. */
export const LEAST_FOR_MIX = 1200;

/** `root` is the program without its dead code. */
export function isRegular(decisions: Decisions, root: FunctionNode): boolean {
  const style = optionOf(decisions[STYLE], Object.keys(STYLES).length);
  return style === STYLES.regular || (style === STYLES.regularIfLong && sizeOf(root) >= LONG);
}
