import type { Expression } from "./tree.ts";
import { isAbstract } from "./types.ts";

const spelled = new Map<number, string>();

/** The shortest text that reads back as this single-precision number, which must not be negative. */
export function floatText(value: number): string {
  if (value === Infinity) return "1e39";
  let text = spelled.get(value);
  if (text !== undefined) return text;
  let length = 1;
  while (Math.fround(Number(value.toPrecision(length))) !== value) length++;
  text = decimalText(value, length);
  spelled.set(value, text);
  return text;
}

/** With a point or an exponent, and this many digits or else all that a double has. */
export function decimalText(value: number, length?: number): string {
  const [mantissa, power] = value.toExponential(length && length - 1).split("e");
  const digits = mantissa.replace(".", "");
  const point = Number(power) + 1;
  const plain =
    point <= 0
      ? `.${"0".repeat(-point)}${digits}`
      : `${digits.slice(0, point).padEnd(point, "0")}.${digits.slice(point)}`;
  const scientific = `${digits}e${point - digits.length}`;
  return scientific.length < plain.length ? scientific : plain;
}

/** About how many characters an expression prints as, with one-letter names. */
export function textLength(expression: Expression): number {
  const inner = expression.operands.reduce((sum, operand) => sum + textLength(operand), 0);
  const list = expression.operands.length + 1;
  switch (expression.kind) {
    case "literal": {
      const { head, type } = expression;
      if (isAbstract(type)) return decimalText(Math.abs(head)).length + +(head < 0);
      return type.base === "float" ? floatText(Math.abs(head)).length + +(head < 0) : `${head}`.length;
    }
    case "variable":
      return expression.head.kept ? expression.head.source.length : 1;
    case "construct":
      // WGSL converts an abstract value unasked.
      if (expression.operands.some(({ type }) => isAbstract(type) && type.kind === expression.type.kind))
        return inner;
      return inner + list + expression.type.name.replace("abstract-float ", "").length;
    case "builtin":
      return inner + list + expression.head.name.length;
    case "call":
      return inner + list + 1;
    case "swizzle":
      return inner + 1 + expression.head.length;
    default:
      return inner + 1;
  }
}
