import { type Expression, type Node, node } from "../tree.ts";
import { splatOf } from "./constructors.ts";
import type { Rewrite } from "./rewrite.ts";

function swizzle({ head, operands: [object], type, at }: Node<"swizzle">): Expression | undefined {
  if (type === object.type && head.every((component, index) => component === index)) return object;
  if (object.kind === "swizzle") {
    const components = head.map((component) => object.head[component]);
    return node("swizzle", components, object.operands, type, at);
  }
  if (object.kind !== "construct" || !object.pure) return undefined;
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
    if (holdsAll && part.type.kind === "vector" && part.type.base === type.base)
      return node("swizzle", components, [part], type, at);
  }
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
  expression(expression) {
    if (expression.kind === "swizzle") return swizzle(expression);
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
