import { NO_ACT } from "../analysis/act.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import { negated, negatesFreely, operation } from "../edits.ts";
import * as make from "../make.ts";
import { holdsOf, isNumeric, isOnlyTested, isSame, numberOf } from "../queries.ts";
import type * as T from "../tree.ts";
import { rewriteExpressions } from "../walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** Identities that hold exactly for the values at hand, such as `x*1`, `x=x+y` and `!(a==b)`. Floats are never regrouped. */
export const algebra: Rewrite = {
  name: "algebra",
  apply(draft) {
    rewriteExpressions(draft.root, (node) => {
      const simpler = simplified(node, draft);
      if (simpler) draft.changed();
      return simpler;
    });
  },
};

function simplified(node: T.Expression, draft: Draft): T.Expression | undefined {
  switch (node.type) {
    case "Binary":
      return simplifiedBinary(node);
    case "Assign":
      return compounded(node, draft);
    case "Unary": {
      const { operator, operand } = node;
      if (operator === "+") return isNumeric(operand) ? operand : undefined;
      if (operator !== "!" || !negatesFreely(operand)) return undefined;
      const opposite = negated(operand);
      return V.isOnly(holdsOf(opposite), V.BOOLEAN) || isOnlyTested(node, draft.scopes)
        ? opposite
        : undefined;
    }
    case "Conditional":
      return node.test.type === "Unary" && node.test.operator === "!"
        ? { ...node, test: node.test.operand, yes: node.no, no: node.yes }
        : undefined;
    default:
      return undefined;
  }
}

function simplifiedBinary(node: T.Binary): T.Expression | undefined {
  const { operator, left, right, at } = node;
  if (!isNumeric(left) || !isNumeric(right)) return undefined;
  const [first, second] = [numberOf(left), numberOf(right)];
  const isUnsigned = (operand: T.Expression): boolean => !(holdsOf(operand).kinds & V.MINUS_ZERO);
  if (second === 1 && (operator === "*" || operator === "/")) return left;
  if (first === 1 && operator === "*") return right;
  if (operator === "*" && (first === -1 || second === -1))
    return { ...make.unary("-", first === -1 ? right : left), act: NO_ACT };
  if (Object.is(second, 0) && (operator === "-" || (operator === "+" && isUnsigned(left)))) return left;
  if (first === 0 && operator === "+" && isUnsigned(right)) return right;
  if (second === 0 && operator === "|" && V.isInt32(holdsOf(left))) return left;
  if (operator !== "+" && operator !== "-") return undefined;
  const opposite = operator === "+" ? "-" : "+";
  if (second !== undefined && second < 0)
    return operation(opposite, left, make.literal(-second, right.at), at);
  return right.type === "Unary" && right.operator === "-" && isNumeric(right.operand)
    ? operation(opposite, left, right.operand, at)
    : undefined;
}

function compounded(node: T.Assign, draft: Draft): T.Expression | undefined {
  const { target, value, operator, at } = node;
  if (target.type !== "Store" && target.type !== "Member") return undefined;
  if ((operator === "+" || operator === "-") && numberOf(value) === 1 && isNumeric(node)) {
    return {
      type: "Update",
      at,
      operator: operator === "+" ? "++" : "--",
      prefix: true,
      target,
      holds: node.holds,
      act: node.act,
    };
  }
  if (operator !== "" || value.type !== "Binary" || /^(?:[=!]==?|[<>]=?|in|instanceof)$/.test(value.operator))
    return undefined;
  const isTarget = (operand: T.Expression): boolean =>
    target.type === "Store"
      ? operand.type === "Name" && operand.binding === target.binding && !target.binding.dynamic
      : isSame(operand, target) && draft.effects.isPure(operand) && !operand.act?.calls.length;
  const commutes =
    /^[*+|&^]$/.test(value.operator) &&
    isNumeric(value.left) &&
    isNumeric(value.right) &&
    draft.effects.isPure(value.left);
  const rest = isTarget(value.left)
    ? value.right
    : commutes && isTarget(value.right)
      ? value.left
      : undefined;
  if (!rest) return undefined;
  const read = (rest === value.right ? value.left : value.right).act;
  const act = target.act && read && { ...target.act, reads: target.act.reads | read.reads, fresh: false };
  return {
    ...node,
    operator: value.operator as T.ArithmeticOperator,
    target: { ...target, act: act ?? target.act },
    value: rest,
    act: value.act,
  };
}
