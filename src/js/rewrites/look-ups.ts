import { NO_ACT } from "../analysis/act.ts";
import { holdsOf, numberOf } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { isExpression, replaceChildren } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** `[5, 7, 9][i]` for `i == 0 ? 5 : i == 1 ? 7 : 9`, where the results are literals and the variable is a small whole number. */
export const lookUps: Rewrite = {
  name: "look-ups",
  apply(draft) {
    const visit = (node: T.Node): T.Node => {
      const lookUp = isExpression(node) ? asLookUp(node) : undefined;
      if (lookUp && draft.offer(node, true)) return lookUp;
      replaceChildren(node, visit);
      return node;
    };
    visit(draft.root);
  },
};

/** The variable and the number that a test compares, and whether it passes when they are equal. `comparisons` has made `i == 0` into `!i`. */
function caseOf(test: T.Expression): { subject: T.Name; index: number; equal: boolean } | undefined {
  if (test.type === "Name") return { subject: test, index: 0, equal: false };
  if (test.type === "Unary" && test.operator === "!" && test.operand.type === "Name")
    return { subject: test.operand, index: 0, equal: true };
  if (test.type !== "Binary" || !/^[=!]=/.test(test.operator) || test.left.type !== "Name") return undefined;
  const index = numberOf(test.right);
  return index === undefined ? undefined : { subject: test.left, index, equal: test.operator[0] === "=" };
}

function asLookUp(top: T.Expression): T.Expression | undefined {
  const cases = new Map<number, T.Literal>();
  let subject: T.Name | undefined;
  let node = top;
  while (node.type === "Conditional") {
    const found = caseOf(node.test);
    const [result, rest] = found?.equal ? [node.yes, node.no] : [node.no, node.yes];
    subject ??= found?.subject;
    if (
      !found ||
      found.subject.binding !== subject?.binding ||
      result.type !== "Literal" ||
      result.live ||
      cases.has(found.index)
    )
      return undefined;
    cases.set(found.index, result);
    node = rest;
  }
  const otherwise = node;
  if (!subject || cases.size < 2 || otherwise.type !== "Literal" || otherwise.live) return undefined;
  const range = holdsOf(subject);
  if (!V.isOnly(range, V.NUMBER | V.MINUS_ZERO) || range.min < 0 || range.max > cases.size + 1)
    return undefined;
  const items = Array.from({ length: range.max + 1 }, (_, index) => cases.get(index) ?? { ...otherwise });
  return {
    ...make.member({ type: "Array", at: top.at, items }, subject, "read"),
    holds: top.holds,
    act: NO_ACT,
  };
}
