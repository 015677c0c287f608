import { effectsOf, mentions, overlap, substituteInRoot, usesIn } from "../effects.ts";
import {
  findUses,
  isTrivial,
  MAX_RESULT_DEPTH,
  mayRepeat,
  mayRunBefore,
  startsWithValue,
  worthCopying,
} from "../moving.ts";
import { keepsPrecision } from "../precision.ts";
import type { Expression, Statement, Variable } from "../tree.ts";
import { eachBlock, eachRoot, mapRoots } from "../walk.ts";
import type { Context, Rewrite } from "./rewrite.ts";

/** Puts the value in the variable's place throughout, unless that would leave something unsound. */
export function replaceEverywhere(variable: Variable, value: Expression, list: Statement[]): boolean {
  const replacements = new Map([[variable, value]]);
  const results = new Map<Expression, Expression>();
  eachRoot(list, (root) => {
    if (effectsOf(root).reads.has(variable)) results.set(root, substituteInRoot(root, replacements));
  });
  for (const result of results.values()) if (result.unsound || result.depth > MAX_RESULT_DEPTH) return false;
  mapRoots(list, (root) => results.get(root) ?? root);
  return true;
}

/** A value with side effects can only move into the very next expression. */
function movesToNext(variable: Variable, value: Expression, [next, ...rest]: Statement[]): boolean {
  if (!next?.value || !startsWithValue(next)) return false;
  const { writes } = effectsOf(next.value);
  // Drivers don't agree on `x=x++`.
  if (writes.has(variable) || overlap(writes, effectsOf(value).writes)) return false;
  const { count, lazy } = usesIn(next.value, variable);
  const inner =
    next.kind === "if" ? [...next.body, ...next.otherwise] : next.kind === "switch" ? next.body : [];
  return count === 1 && !lazy && mayRunBefore(value, next.value) && !mentions([...inner, ...rest], variable);
}

function wanted(
  variable: Variable,
  value: Expression,
  after: Statement[],
  { choose, setting }: Context,
): boolean {
  if (!value.pure) return movesToNext(variable, value, after);
  const uses = findUses(variable, value, after);
  if (!uses?.count) return false;
  if ((uses.count > 1 || uses.inLoop) && !mayRepeat(value, uses.count, variable.hot)) return false;
  const limit = uses.count > 1 ? setting("copies", 1, 4) + 1 : 1;
  const slows = uses.inLoop && !isTrivial(value) && !setting("into-loops", 0);
  return choose(variable.key, +(!slows && worthCopying(value, uses.count, limit))) === 1;
}

/** Replaces a local that never changes by its value, even where that repeats the value. */
export const inlineVariables: Rewrite = {
  name: "inline-variables",
  statements({ body }, context) {
    let changed = false;
    eachBlock(body, (block) => {
      for (let index = 0; index < block.length; index++) {
        const statement = block[index];
        if (statement.kind !== "declare" || !statement.value) continue;
        const { variable, value } = statement;
        if (variable.extracted || !keepsPrecision(variable, value, context.shader)) continue;
        const after = block.slice(index + 1);
        if (!wanted(variable, value, after, context) || !replaceEverywhere(variable, value, after)) continue;
        block.splice(index--, 1);
        changed = true;
      }
    });
    return changed;
  },
};
