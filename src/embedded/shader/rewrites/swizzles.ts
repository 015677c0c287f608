import { textLength } from "../numbers.ts";
import { type Expression, type Node, node } from "../tree.ts";
import { vectorOf } from "../types.ts";
import { splatOf } from "./constructors.ts";
import type { Context, Rewrite } from "./rewrite.ts";

/** Built-ins whose every component depends on that of their arguments alone. */
const BY_COMPONENTS =
  /^(a?(sin|cos|tan)h?|(exp|log)2?|pow|sqrt|abs|sign|floor|ceil|fract|mod|min|max|clamp|mix|(smooth)?step)$/;

function worksByComponents({ kind, head, operands, pure }: Expression): boolean {
  if (!pure || operands.some(({ type }) => type.kind === "matrix")) return false;
  return kind === "builtin"
    ? BY_COMPONENTS.test(head.name)
    : ["unary", "binary", "conditional"].includes(kind);
}

/** The same components of another object, picked from as far inside it as they can be. */
function pickedFrom(object: Expression, like: Node<"swizzle">): Expression {
  const { base, kind } = object.type;
  if (!base || kind !== "vector") return object;
  const type = vectorOf(base, like.head.length);
  if (worksByComponents(object)) {
    const operands = object.operands.map((operand) => pickedFrom(operand, like));
    return node(object.kind, object.head, operands, type, object.at);
  }
  const picked = node("swizzle", like.head, [object], type, like.at) as Node<"swizzle">;
  return swizzle(picked) ?? picked;
}

/** `(vec4(a,1)*b).xyz` to `a*b`, where that is shorter. */
function narrowed(expression: Node<"swizzle">, { choose }: Context): Expression | undefined {
  const [object] = expression.operands;
  if (!worksByComponents(object) || expression.type.rows >= object.type.rows) return undefined;
  const result = pickedFrom(object, expression);
  return textLength(result) < textLength(expression) && choose(expression.at, 1) ? result : undefined;
}

function swizzle({ head, operands: [object], type, at }: Node<"swizzle">): Expression | undefined {
  if (type === object.type && head.every((component, index) => component === index)) return object;
  if (object.kind === "swizzle") {
    const components = head.map((component) => object.head[component]);
    return node("swizzle", components, object.operands, type, at);
  }
  if (object.kind !== "construct") return undefined;
  const scalar = splatOf(object);
  if (scalar) return node("construct", undefined, [scalar], type, at);
  // Each argument, by the component that it starts at.
  const starts = new Map<number, Expression>();
  let next = 0;
  for (const operand of object.operands) {
    starts.set(next, operand);
    next += operand.type.rows * operand.type.columns;
  }
  if (next !== object.type.rows) return undefined;
  for (const [start, part] of starts) {
    const components = head.map((component) => component - start);
    const holdsAll = components.every((component) => component >= 0 && component < part.type.rows);
    const isAlone = object.pure || object.operands.every((other) => other === part || other.constant);
    if (holdsAll && isAlone && part.type.kind === "vector" && part.type.base === type.base)
      return node("swizzle", components, [part], type, at);
  }
  if (!object.pure) return undefined;
  const picked: Expression[] = [];
  for (let index = 0; index < head.length; ) {
    const part = starts.get(head[index]);
    if (!part || part.type.kind === "matrix" || picked.includes(part)) return undefined;
    for (let offset = 0; offset < part.type.rows; offset++) {
      if (head[index + offset] !== head[index] + offset) return undefined;
    }
    picked.push(part);
    index += part.type.rows;
  }
  return node("construct", undefined, picked, type, at);
}

/** Joins swizzles, drops those that change nothing, and picks parts straight out of constructors. */
export const swizzles: Rewrite = {
  name: "swizzles",
  expression(expression, context) {
    if (expression.kind === "swizzle") return swizzle(expression) ?? narrowed(expression, context);
    const [object, index] = expression.operands;
    if (expression.kind === "field" && object.kind === "construct" && object.pure) {
      return object.operands[object.type.struct?.fields.indexOf(expression.head) ?? -1];
    }
    if (expression.kind !== "index" || index.kind !== "literal") return undefined;
    if (object.type.kind === "vector")
      return node("swizzle", [index.head], [object], expression.type, expression.at);
    return object.type.element && object.kind === "construct" && object.pure
      ? object.operands[index.head]
      : undefined;
  },
};
