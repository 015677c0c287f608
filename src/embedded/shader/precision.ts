// A desktop GPU works everything out in single precision, so only a phone would show a fault here.
import type { Expression, Module } from "./tree.ts";
import { PRECISIONS, type Precision, precisionClass, type Type } from "./types.ts";

/** Literals have no precision of their own: they take that of whatever they meet. */
const NONE = -1;
const HIGHEST = PRECISIONS.length - 1;

/** The precision that GLSL gives a value, as an index into `PRECISIONS`. */
function precisionRank(value: Expression): number {
  const { kind, head, operands, type } = value;
  const name = precisionClass(type);
  if (!name) return NONE;
  if (kind === "variable" || kind === "call" || kind === "field") {
    return PRECISIONS.indexOf(head.precision ?? "highp");
  }
  if (kind === "sequence") return precisionRank(operands[operands.length - 1]);
  if (kind === "assign" || kind === "index") return precisionRank(operands[0]);
  // A lookup, and an integer that is converted to a float, count as precise enough for any use.
  const rankOf = (operand: Expression): number => {
    const rank = precisionRank(operand);
    return rank === NONE || name === "int" || precisionClass(operand.type) === name ? rank : HIGHEST;
  };
  return Math.max(NONE, ...operands.map(rankOf));
}

function isMixed(type: Type, { mixedPrecisions }: Module): boolean {
  return mixedPrecisions.has(precisionClass(type) ?? "");
}

/**
 * An operation has the highest precision of its operands, so a value that takes a variable's place
 * must not have less than the variable had.
 */
export function keepsPrecision(
  holder: { type: Type; precision?: Precision },
  value: Expression,
  shader: Module,
): boolean {
  const name = precisionClass(holder.type);
  if (!name || !holder.precision || holder.precision === shader.lowestPrecisions[name]) return true;
  return precisionRank(value) >= PRECISIONS.indexOf(holder.precision);
}

/** Whether what uses a value would be worked out less precisely after this change of it. */
export function lowersPrecision(before: Expression, after: Expression, shader: Module): boolean {
  if (!isMixed(before.type, shader)) return false;
  const [had, has] = [precisionRank(before), precisionRank(after)];
  return has < had && PRECISIONS[had] !== shader.lowestPrecisions[precisionClass(before.type) ?? ""];
}

/** Whether one of two values would take a low precision from the other, if they were the sides of a `?:`. */
export function lendsPrecision(first: Expression, second: Expression, shader: Module): boolean {
  const ranks = [first, second].map(precisionRank);
  return isMixed(first.type, shader) && ranks.includes(NONE) && ranks.some((it) => it > NONE && it < HIGHEST);
}

/** Whether a variable of the shader's lowest precision can hold the value without loss. */
export function fitsLowest(value: Expression, shader: Module): boolean {
  const lowest = shader.lowestPrecisions[precisionClass(value.type) ?? ""];
  if (!lowest) return value.type.base === "bool";
  const rank = precisionRank(value);
  return rank === NONE ? !isMixed(value.type, shader) : rank <= PRECISIONS.indexOf(lowest);
}
