import { conflict, type Effect } from "../../analysis/effects.ts";
import { holdsOf, isPrimitive } from "../../analysis/queries.ts";
import * as V from "../../analysis/value.ts";
import { levelOf, OPERATOR_LEVELS } from "../../print/precedence.ts";
import type { Spelling } from "../rewrite.ts";
import { toggle } from "./options.ts";

/** Exchanges the operands of a comparison or a commutative operator (`+` only on numbers), if neither affects the other. */
export const operandOrder: Spelling = {
  name: "operand-order",
  offer(node, { effects, isRegular }) {
    if (node.type !== "Binary" || !/^(?:[*+&|^]|[=!]==?|[<>]=?)$/.test(node.operator)) return undefined;
    const { left, right, operator, act } = node;
    if (
      operator === "+" &&
      ![left, right].every((operand) => V.isOnly(holdsOf(operand), V.NUMERIC | V.NULLISH | V.BOOLEAN))
    )
      return undefined;
    if (left.type !== "Literal" && right.type !== "Literal") {
      const coercesBoth =
        !isPrimitive(left) && !isPrimitive(right) && (!act || act.foreign || act.calls.length > 0);
      const [first, second] = [effects.of(left), effects.of(right)];
      if (coercesBoth || conflict(first, second) || maySpoil(first, second) || maySpoil(second, first))
        return undefined;
    }
    const level = OPERATOR_LEVELS[operator];
    const savesParentheses = levelOf(left) > level && levelOf(right) === level;
    const hasOneConstant = (left.type === "Literal") !== (right.type === "Literal");
    // A regular text has its constants on the right.
    const preferred =
      isRegular && hasOneConstant && operator !== "+" ? left.type === "Literal" : savesParentheses;
    return toggle(preferred, (on) => {
      node.swapped = on;
    });
  },
};

/** Variables whose live ranges are apart may share a name, which only holds in the order that was analysed. */
function maySpoil(writer: Effect, other: Effect): boolean {
  return (writer.writes !== 0n || writer.runs !== 0n) && (other.reads | other.writes | other.runs) !== 0n;
}
