// The tree has no pointers. While it is read, `&place` stands for one. A `let` of a pointer is replaced by its place,
// and a pointer parameter is an `inout` one, which the printer turns back.
import { rootVariable } from "../../shader/effects.ts";
import { Fault } from "../../shader/fault.ts";
import { type Expression, node, type Variable } from "../../shader/tree.ts";
import { VOID } from "../../shader/types.ts";

/** The variables that were declared with `var`, and the pointer parameters. */
const memory = new WeakSet<Variable>();

export function inMemory(variable: Variable): Variable {
  memory.add(variable);
  return variable;
}

export function isPointer({ kind, head }: Expression): boolean {
  return kind === "unary" && head === "&";
}

export function asValue(expression: Expression): Expression {
  if (isPointer(expression)) throw new Fault("Expected a value, but this is a pointer.", expression.at);
  if (expression.type === VOID) throw new Fault("Expected a value, but this gives none.", expression.at);
  return expression;
}

export function pointee(expression: Expression): Expression {
  if (!isPointer(expression)) throw new Fault("Expected a pointer.", expression.at);
  return expression.operands[0];
}

/** The variable that a place in memory is a part of. */
export function rootOf(place: Expression): Variable {
  const root = rootVariable(place);
  if (!root || !memory.has(root)) throw new Fault("Expected a `var`, or a part of one.", place.at);
  return root;
}

export function pointerTo(place: Expression, at: number): Expression {
  rootOf(place);
  if (place.operands[0]?.type.kind === "vector") throw new Fault("A part of a vector has no address.", at);
  return node("unary", "&", [place], place.type, at);
}

export function requireWritable(place: Expression): void {
  const { readOnly, source } = rootOf(place);
  if (readOnly) throw new Fault(`\`${source}\` is read-only.`, place.at);
}
