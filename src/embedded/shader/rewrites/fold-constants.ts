import { evaluate } from "../evaluate.ts";
import { textLength } from "../numbers.ts";
import { type Expression, literal, node } from "../tree.ts";
import { vectorOf } from "../types.ts";
import type { Rewrite } from "./rewrite.ts";

function isPlainConstant({ kind, operands }: Expression): boolean {
  return (
    kind === "literal" || (kind === "construct" && operands.every((operand) => operand.kind === "literal"))
  );
}

/** Works out constant expressions in single precision, where the result is no longer: `1./3.` stays. */
export const foldConstants: Rewrite = {
  name: "fold-constants",
  expression(expression, { choose }) {
    const { type, at } = expression;
    if (!expression.constant || expression.kind === "variable" || expression.kind === "literal") return;
    if (type.kind !== "scalar" && isPlainConstant(expression)) return;
    const values = evaluate(expression);
    if (!values || !type.base) return;
    const scalar = vectorOf(type.base, 1);
    const isSplat = type.kind === "vector" && values.every((value) => Object.is(value, values[0]));
    const parts = (isSplat ? [values[0]] : values).map((value) => literal(value, scalar, at));
    const folded = type.kind === "scalar" ? parts[0] : node("construct", undefined, parts, type, at);
    const growth = textLength(folded) - textLength(expression);
    // A result that is a little longer may still be a number that the text has already.
    return growth <= 0 || (growth < 6 && choose(at, 0)) ? folded : undefined;
  },
};
