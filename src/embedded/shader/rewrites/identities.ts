import { binary, opposite, withoutSign } from "../algebra.ts";
import { isHidden } from "../dialect.ts";
import { evaluate, isAll, isMatrixProduct } from "../evaluate.ts";
import { textLength } from "../numbers.ts";
import { type Expression, literal, negation, node, withOperands } from "../tree.ts";
import { BOOL, FLOAT, INT } from "../types.ts";
import type { Context, Rewrite } from "./rewrite.ts";

function minus(value: Expression): Expression {
  return node("unary", "-", [value], value.type, value.at);
}

function isPowerOfTwo(value: number): boolean {
  return [1, 2, 3, 4, 5, 6, 7, 8].some(
    (power) => Math.abs(value) === 2 ** power || Math.abs(value) === 2 ** -power,
  );
}

/** `x*2.*3.` is `x*6.` to the last bit, as long as one factor is a power of two. */
function joinFactors(product: Expression, inner: Expression, outer: Expression): Expression | undefined {
  if (outer.kind !== "literal" || outer.type !== FLOAT || inner.head !== "*") return undefined;
  const index = inner.operands.findIndex((operand) => operand.kind === "literal");
  const factor = inner.operands[index];
  if (factor?.kind !== "literal" || !(isPowerOfTwo(factor.head) || isPowerOfTwo(outer.head)))
    return undefined;
  const value = evaluate(binary("*", factor, outer, outer));
  const joined = value && binary("*", inner.operands[1 - index], literal(value[0], FLOAT, outer.at), product);
  return joined && textLength(joined) <= textLength(product) ? joined : undefined;
}

function arithmetic(expression: Expression, operator: string): Expression | undefined {
  const [left, right] = expression.operands;
  const keeps = (side: Expression, other: Expression, value: number): boolean =>
    side.type === expression.type && isAll(other, value);
  if (operator === "+" || operator === "-") {
    if (keeps(left, right, 0)) return left;
    if (keeps(right, left, 0)) return operator === "+" ? right : minus(right);
    const positive = withoutSign(right);
    if (positive) return binary(operator === "+" ? "-" : "+", left, positive, expression);
    const subtracted = operator === "+" && expression.pure && withoutSign(left);
    return subtracted ? binary("-", right, subtracted, expression) : undefined;
  }
  if (isMatrixProduct(expression)) return undefined;
  if (keeps(left, right, 1)) return left;
  if (keeps(left, right, -1)) return minus(left);
  if (operator === "/") return undefined;
  if (keeps(right, left, 1)) return right;
  if (keeps(right, left, -1)) return minus(right);
  return joinFactors(expression, left, right) ?? joinFactors(expression, right, left);
}

function logic(expression: Expression, operator: string): Expression | undefined {
  const [left, right] = expression.operands;
  if (
    right.kind === "literal" &&
    right.type === INT &&
    /^[<>]=$/.test(operator) &&
    Math.abs(right.head) < 2 ** 14
  ) {
    return binary(
      operator[0],
      left,
      literal(right.head + (operator === "<=" ? 1 : -1), INT, right.at),
      expression,
    );
  }
  if (left.type !== BOOL) return undefined;
  if (operator === "==" && right.kind === "literal") return right.head ? left : negation(left);
  if (operator !== "&&" && operator !== "||") return undefined;
  const neutral = +(operator === "&&");
  if (left.kind === "literal") return left.head === neutral ? right : left;
  if (right.kind !== "literal") return undefined;
  return right.head === neutral ? left : left.pure ? right : undefined;
}

function conditional(expression: Expression): Expression | undefined {
  const [test, first, second] = expression.operands;
  if (test.kind === "literal") return test.head ? first : second;
  if (test.head === "!") return withOperands(expression, [test.operands[0], second, first]);
  if (expression.type !== BOOL) return undefined;
  if (isAll(first, 1)) return binary("||", test, second, expression);
  if (isAll(second, 0)) return binary("&&", test, first, expression);
  return isAll(first, 0) && isAll(second, 1) ? negation(test) : undefined;
}

function builtin(expression: Expression, { choose, shader }: Context): Expression | undefined {
  if (expression.kind !== "builtin" || expression.constant || !expression.pure) return undefined;
  const { head, operands, at } = expression;
  const [first, second, third] = operands;
  if (head.name === "distance" && !isHidden("length", shader) && choose(at, 1)) {
    const difference = binary("-", first, second, { ...first, at });
    return node("builtin", { ...head, name: "length" }, [difference], expression.type, at);
  }
  if (head.name === "length" && first.type === FLOAT && !isHidden("abs", shader)) {
    return node("builtin", { ...head, name: "abs", inexact: false }, operands, FLOAT, at);
  }
  // These two hold under both of the formulas that GPUs use for `mix`.
  if (head.name !== "mix" || third.type.base !== "float") return undefined;
  if (isAll(first, 0)) return binary("*", second, third, expression);
  return isAll(first, 1) && isAll(second, 0) ? binary("-", first, third, expression) : undefined;
}

function unary(expression: Expression): Expression | undefined {
  const [operand] = expression.operands;
  if (expression.head === "+") return operand;
  if (expression.head === "!") return opposite(operand);
  if (expression.head !== "-" || operand.type.base !== "float") return undefined;
  const positive = withoutSign(operand);
  if (positive || operand.kind !== "binary") return positive;
  const [left, right] = operand.operands;
  return operand.head === "*" || operand.head === "/"
    ? withOperands(operand, [minus(left), right])
    : undefined;
}

/** The result, unless it has a minus sign where the language takes none. */
function signable(result: Expression | undefined, { shader }: Context): Expression | undefined {
  const isRefused = ({ kind, head, type }: Expression): boolean =>
    kind === "unary" && head === "-" && !shader.dialect.negates(type);
  return result && [result, ...result.operands].some(isRefused) ? undefined : result;
}

/** Drops operations that change nothing, and moves signs. Floats are never regrouped. */
export const identities: Rewrite = {
  name: "identities",
  expression(expression, context) {
    if (expression.kind === "binary") {
      return signable(
        ("+-*/".includes(expression.head) ? arithmetic : logic)(expression, expression.head),
        context,
      );
    }
    if (expression.kind === "conditional") return conditional(expression);
    return expression.kind === "unary" ? signable(unary(expression), context) : builtin(expression, context);
  },
};
