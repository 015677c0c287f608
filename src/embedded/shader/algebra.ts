import { effectsOf } from "./effects.ts";
import { isMatrixProduct } from "./evaluate.ts";
import { type Expression, literal, negation, node, withOperands } from "./tree.ts";

/** What each operator becomes when its operands change places. */
export const MIRRORED: Record<string, string> = {
  ...Object.fromEntries(["+", "*", "==", "!=", "&", "|", "^", "&&", "||", "^^"].map((it) => [it, it])),
  "<": ">",
  ">": "<",
  "<=": ">=",
  ">=": "<=",
};

/** Whether its two operands may change places. `min` and `max` may not: with a NaN the order decides. */
export function commutes(expression: Expression): boolean {
  if (!expression.pure) return false;
  if (expression.kind === "builtin") return /^(dot|distance|equal|notEqual)$/.test(expression.head.name);
  if (expression.kind !== "binary" || !(expression.head in MIRRORED)) return false;
  if (expression.head !== "&&" && expression.head !== "||") return !isMatrixProduct(expression);
  const { derivative, slow } = effectsOf(expression);
  return !derivative && !slow;
}

export function binary(operator: string, left: Expression, right: Expression, like: Expression): Expression {
  return node("binary", operator, [left, right], like.type, like.at);
}

/** The value that `x op= y` or `x = y` stores. */
export function storedValue(assign: Expression): Expression {
  const [target, value] = assign.operands;
  return assign.head === "=" ? value : binary(String(assign.head).slice(0, -1), target, value, assign);
}

const OPPOSITE: Record<string, string> = {
  "==": "!=",
  "!=": "==",
  "<": ">=",
  ">=": "<",
  ">": "<=",
  "<=": ">",
};

/** The opposite of a condition, if that takes no `!`. Floats have none, because of NaN. */
export function opposite(test: Expression): Expression | undefined {
  if (test.kind === "unary" && test.head === "!") return test.operands[0];
  if (test.kind !== "binary" || !(test.head in OPPOSITE)) return undefined;
  if (test.operands[0].type.base === "float" && /[<>]/.test(test.head)) return undefined;
  return binary(OPPOSITE[test.head], test.operands[0], test.operands[1], test);
}

export function not(test: Expression): Expression {
  return opposite(test) ?? negation(test);
}

/** If the expression shows a minus sign that can be taken out of it, what is left. */
export function withoutSign(expression: Expression): Expression | undefined {
  const { operands } = expression;
  if (expression.type.base !== "float") return undefined;
  if (expression.kind === "unary" && expression.head === "-") return operands[0];
  if (expression.kind === "literal") {
    return expression.head < 0 ? literal(-expression.head, expression.type, expression.at) : undefined;
  }
  if (expression.kind !== "binary" || (expression.head !== "*" && expression.head !== "/")) return undefined;
  const left = withoutSign(operands[0]);
  const right = left ? operands[1] : withoutSign(operands[1]);
  return right && withOperands(expression, [left ?? operands[0], right]);
}
