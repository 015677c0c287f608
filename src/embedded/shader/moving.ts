import { effectsOf, overlap, usesIn, writesLast } from "./effects.ts";
import { textLength } from "./numbers.ts";
import type { Expression, Statement, Variable } from "./tree.ts";
import { isJump } from "./walk.ts";

/** Well under the depth at which browsers refuse an expression. */
export const MAX_RESULT_DEPTH = 120;
/** The most tokens that one step may copy, so that a chain of doublings ends. */
const MAX_COPIED = 500;

/** Costs nothing to work out again. */
export function isTrivial(value: Expression): boolean {
  if (value.constant || value.kind === "variable") return true;
  const onlyPicks =
    value.kind === "swizzle" ||
    value.kind === "field" ||
    value.kind === "construct" ||
    value.kind === "index";
  return onlyPicks && value.operands.every(isTrivial);
}

/** Whether it may be worked out more often than it was. Drivers find small repeats, but may miss large ones. */
export function mayRepeat(value: Expression, copies: number, hot: boolean | undefined): boolean {
  if (copies > 1 && value.size * copies > MAX_COPIED) return false;
  return isTrivial(value) || !(hot || effectsOf(value).slow);
}

/** A first guess at whether copies pack better than a variable. Up to `limit` copies are taken to be cheap. */
export function worthCopying(value: Expression, copies: number, limit: number): boolean {
  return copies <= limit || (textLength(value) - 1) * (copies - 1) <= 5;
}

export interface Uses {
  count: number;
  /** Some use is in a loop that the value isn't in. */
  inLoop: boolean;
}

/** The uses of a variable in the statements after its declaration, if its pure value would do for each. */
export function findUses(
  variable: Variable,
  value: Expression,
  after: readonly Statement[],
): Uses | undefined {
  const { reads, derivative } = effectsOf(value);
  const uses: Uses = { count: 0, inLoop: false };
  // `stale`: something that the value reads has been written. `diverged`: some pixels have left.
  let [blocked, stale, diverged] = [false, false, false];

  function visitRoot(root: Expression | undefined, nested: boolean): void {
    if (!root) return;
    const effects = effectsOf(root);
    const clobbers = !root.pure && overlap(effects.writes, reads);
    diverged ||= effects.discards;
    if (effects.reads.has(variable)) {
      const { count, lazy } = usesIn(root, variable);
      uses.count += count;
      blocked ||= stale || effects.writes.has(variable) || (clobbers && !writesLast(root));
      blocked ||= derivative && (nested || lazy || diverged);
    }
    stale ||= clobbers;
  }

  function visit(list: readonly Statement[], nested: boolean): void {
    for (const statement of list) {
      if (blocked) return;
      if (statement.kind === "loop" || statement.kind === "do") {
        if (statement.kind === "loop") visit(statement.start, nested);
        const before = uses.count;
        visitRoot(statement.value, true);
        visit(statement.body, true);
        if (statement.kind === "loop") visitRoot(statement.step, true);
        uses.inLoop ||= uses.count > before;
        blocked ||= stale && uses.count > before;
        continue;
      }
      visitRoot(statement.value, nested);
      diverged ||= isJump(statement);
      const staleBefore = stale;
      if ("body" in statement) visit(statement.body, nested || statement.kind !== "block");
      if (statement.kind !== "if") continue;
      const staleInBody = stale;
      stale = staleBefore;
      visit(statement.otherwise, true);
      stale ||= staleInBody;
    }
  }

  visit(after, false);
  return blocked ? undefined : uses;
}

/** Whether something with these effects may run just before a whole expression, rather than inside it. */
export function mayRunBefore(moved: Expression, rest: Expression): boolean {
  if (!writesLast(rest)) return false;
  const { writes, discards } = effectsOf(moved);
  const read = rest.head === "=" && rest.operands[0].kind === "variable" ? rest.operands[1] : rest;
  return !overlap(writes, effectsOf(read).reads) && !(discards && effectsOf(rest).derivative);
}

/** Whether the statement works out its `value` once, before it does anything else. */
export function startsWithValue({ kind }: Statement): boolean {
  return (
    kind === "expression" || kind === "declare" || kind === "return" || kind === "if" || kind === "switch"
  );
}
