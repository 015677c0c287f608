import type { Dialect } from "../dialect.ts";
import { isMatrixProduct } from "../evaluate.ts";
import { type Expression, literal, node, withOperands } from "../tree.ts";
import { componentCount, FLOAT, vectorOf } from "../types.ts";
import { sameExpression } from "../walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** The `x` of `vec3(x)`. */
export function splatOf({ kind, type, operands }: Expression): Expression | undefined {
  if (kind !== "construct" || type.kind !== "vector" || operands.length > 1) return undefined;
  return operands[0].type.kind === "scalar" && operands[0].type.base === type.base ? operands[0] : undefined;
}

export function suppliesExactly({ type, operands }: Expression): boolean {
  const count = operands.reduce((sum, operand) => sum + componentCount(operand.type), 0);
  return count === componentCount(type) && operands.every((operand) => operand.type.kind !== "matrix");
}

/** What an argument of a constructor can be replaced by. */
function spread(argument: Expression, outer: Expression, mayConvert: boolean): readonly Expression[] {
  const { kind, type, head, at } = argument;
  if (kind === "literal" && outer.type.base === "float" && type !== FLOAT)
    return [literal(Math.fround(head), FLOAT, at)];
  if (kind !== "construct" || type.base !== outer.type.base) return [argument];
  if (!mayConvert && argument.operands.some((operand) => operand.type.base !== type.base)) return [argument];
  if (suppliesExactly(argument)) return argument.operands;
  const scalar = splatOf(argument);
  const isShort =
    scalar?.kind === "variable" || (scalar?.kind === "literal" && Number.isInteger(scalar.head));
  return isShort ? Array(type.rows).fill(scalar) : [argument];
}

function joinSwizzles(parts: Expression[]): Expression[] {
  const joined: Expression[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    const fits =
      last?.kind === "swizzle" && part.kind === "swizzle" && last.head.length + part.head.length <= 4;
    if (fits && part.type.base && part.pure && sameExpression(last.operands[0], part.operands[0])) {
      const components = [...last.head, ...part.head];
      const type = vectorOf(part.type.base, components.length);
      joined[joined.length - 1] = node("swizzle", components, last.operands, type, last.at);
    } else joined.push(part);
  }
  return joined;
}

function construct(expression: Expression, { hasLooseConstructors }: Dialect): Expression | undefined {
  const { type, operands, at } = expression;
  const [first] = operands;
  if (!type.base || !first) return undefined;
  if (operands.length === 1 && first.type === type) return first;
  const scalar = splatOf(expression);
  if (scalar?.kind === "swizzle")
    return node("swizzle", Array(type.rows).fill(scalar.head[0]), scalar.operands, type, at);
  const isUniform =
    first.type.kind === "scalar" && operands.every((operand) => sameExpression(operand, first));
  if (type.kind === "vector" && operands.length > 1 && isUniform && first.pure)
    return withOperands(expression, [first]);
  if (!suppliesExactly(expression) && !(operands.length === 1 && first.type.kind === "scalar"))
    return undefined;
  const flat = operands.flatMap((operand) => spread(operand, expression, hasLooseConstructors));
  const parts = hasLooseConstructors || type.kind !== "matrix" ? joinSwizzles(flat) : flat;
  const fits = (part: Expression): boolean =>
    part.type.base === type.base && (type.kind !== "matrix" || part.type.kind === "scalar");
  if (!hasLooseConstructors && !parts.every(fits)) return undefined;
  const same = parts.length === operands.length && parts.every((part, index) => part === operands[index]);
  return same ? undefined : withOperands(expression, parts);
}

/** `v*vec3(x)` to `v*x`, and the like for built-ins. */
function broadcast(expression: Expression, { scalarArguments }: Dialect): Expression | undefined {
  const { operands, type } = expression;
  if (type.kind !== "vector") return undefined;
  let choices: number[][] = [];
  if (expression.kind === "builtin") choices = [scalarArguments[expression.head.name] ?? []];
  else if (
    /^[-+*/]=?$/.test(String(expression.head)) &&
    operands.length === 2 &&
    !isMatrixProduct(expression)
  ) {
    choices = operands[0].type === operands[1].type ? [[1], [0]] : [];
  }
  const isSplat = (index: number): boolean =>
    operands[index].type === type && splatOf(operands[index]) !== undefined;
  const chosen = choices.find((indices) => indices.length && indices.every(isSplat));
  const parts = operands.map((operand, index) => (chosen?.includes(index) && splatOf(operand)) || operand);
  return chosen && withOperands(expression, parts);
}

/** Flattens and shortens constructors, and leaves them out where a scalar will do. */
export const constructors: Rewrite = {
  name: "constructors",
  expression(expression, { shader: { dialect } }) {
    if (expression.kind === "construct") return construct(expression, dialect);
    const mayBroadcast =
      expression.kind === "binary" || expression.kind === "assign" || expression.kind === "builtin";
    return mayBroadcast && expression.operands.some(splatOf) ? broadcast(expression, dialect) : undefined;
  },
};
