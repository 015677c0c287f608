import { isNumeric, isSame, numberOf } from "../analysis/queries.ts";
import type { Draft } from "../draft.ts";
import { isArithmetic } from "../print/precedence.ts";
import type * as T from "../syntax/tree.ts";
import { rewriteExpressions } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** `x += y` for `x = x + y`, `x ||= y` for `x = x || y` on a variable, and `++x` for `x += 1` on a number. */
export const compoundAssignments: Rewrite = {
  name: "compound-assignments",
  apply(draft) {
    const shortened = (node: T.Expression): T.Expression | undefined => {
      const shorter = node.type === "Assign" ? compounded(node, draft) : undefined;
      if (shorter) draft.changed();
      return shorter && (shortened(shorter) ?? shorter);
    };
    rewriteExpressions(draft.root, shortened);
  },
};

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
  if (operator === "" && value.type === "Logical" && target.type === "Store") {
    const { binding } = target;
    const isOwn =
      value.left.type === "Name" && value.left.binding === binding && !binding.free && !binding.shared;
    // A function would get the variable's name.
    return isOwn && !/^(?:Function|Class)$/.test(value.right.type)
      ? { ...node, operator: value.operator, value: value.right }
      : undefined;
  }
  if (operator !== "" || value.type !== "Binary" || !isArithmetic(value.operator)) return undefined;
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
    operator: value.operator,
    target: { ...target, act: act ?? target.act },
    value: rest,
    act: value.act,
  };
}
