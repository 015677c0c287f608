import { holdsOf, isOnlyTested, isValueUsed } from "../../analysis/queries.ts";
import * as V from "../../analysis/value.ts";
import type { Draft } from "../../draft.ts";
import { LEVEL, levelOf } from "../../print/precedence.ts";
import * as make from "../../syntax/make.ts";
import type * as T from "../../syntax/tree.ts";
import { contains } from "../../syntax/walk.ts";
import { negated, negatesFreely } from "../edits.ts";
import type { Options, Spelling } from "../rewrite.ts";
import { alternatives } from "./options.ts";

/** `a?b:0` or `!a||b` for `a&&b`, a `?:` with its branches exchanged, and `&` for `&&` between plain booleans. */
export const conditions: Spelling = {
  name: "conditions",
  offer(node, draft) {
    if (node.type === "Conditional") {
      return alternatives(
        node,
        negatesFreely(node.test) ? [make.conditional(negated(node.test), node.no, node.yes, node.at)] : [],
      );
    }
    return node.type === "Logical" && node.operator !== "??" ? logicalOptions(node, draft) : undefined;
  },
};

function logicalOptions(node: T.Logical, { scopes, effects, isRegular }: Draft): Options | undefined {
  const { operator, left, right, at } = node;
  if (isValueUsed(node, scopes)) {
    const areBooleans = [left, right].every((operand) => V.isOnly(holdsOf(operand), V.BOOLEAN));
    // The right one is then evaluated whatever the left gives, so may read only what the left has read.
    const isUnsafe = (inner: T.Node): boolean =>
      inner.type === "Name"
        ? !V.isOnly(holdsOf(inner), V.NUMERIC) || !alwaysReads(left, inner.binding)
        : !/^(?:Literal|Binary|Unary)$/.test(inner.type);
    const isEager =
      areBooleans &&
      isOnlyTested(node, scopes) &&
      !contains(right, isUnsafe) &&
      effects.isPure(right) &&
      effects.isPure(left);
    return alternatives(node, isEager ? [make.binary(operator === "&&" ? "&" : "|", left, right, at)] : []);
  }
  const nothing = make.literal(0, at);
  const others: T.Expression[] = [
    operator === "&&"
      ? make.conditional(left, right, nothing, at)
      : make.conditional(left, nothing, right, at),
  ];
  if (negatesFreely(left))
    others.push(make.logical(operator === "&&" ? "||" : "&&", negated(left), right, at));
  const savesParentheses = levelOf(right) === LEVEL.assignment || levelOf(right) === LEVEL.conditional;
  return alternatives(node, others, Number(savesParentheses && !isRegular));
}

function alwaysReads(node: T.Expression, binding: T.Binding): boolean {
  return (
    contains(
      node,
      (inner) => inner.type === "Name" && inner.binding === binding,
      (inner) => inner.type === "Binary" || inner.type === "Unary",
    ) && node.type === "Binary"
  );
}
