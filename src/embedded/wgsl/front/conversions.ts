// The tree has no abstract ints: they are worked out as they are read, and end up as literals of the type that is
// asked of them. Abstract floats stay, since `1./3` is shorter than its value, inside a constructor of a concrete type.
import { evaluate } from "../../shader/evaluate.ts";
import { Fault } from "../../shader/fault.ts";
import {
  type Declaration,
  type Expression,
  literal,
  node,
  reference,
  type Variable,
  withOperands,
} from "../../shader/tree.ts";
import { isAbstract, type Scalar, type Type, vectorOf } from "../../shader/types.ts";
import { baseOf, concreteOf, converts, nameOf, withBase } from "../types.ts";

const RANGES: Partial<Record<Scalar, [number, number]>> = {
  int: [-(2 ** 31), 2 ** 31 - 1],
  uint: [0, 2 ** 32 - 1],
  half: [-65504, 65504],
  "abstract-int": [-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER],
};

export function numberOf(value: number, base: Scalar, at: number): Expression {
  const [low, high] = RANGES[base] ?? [-Number.MAX_VALUE, Number.MAX_VALUE];
  const type = vectorOf(base, 1);
  const rounded = base === "float" ? Math.fround(value) : value;
  if (!(rounded >= low && rounded <= high)) {
    throw new Fault(
      base === "abstract-int"
        ? "A whole number may have at most 53 bits."
        : `${value} doesn't fit in ${nameOf(type)}.`,
      at,
    );
  }
  // Rounding to half precision is left to the browser.
  return base === "half"
    ? node("construct", undefined, [numberOf(value, "abstract-float", at)], type, at)
    : literal(rounded, type, at);
}

export function zeroOf(type: Type, at: number): Expression {
  if (!type.base || type.kind === "matrix") return node("construct", undefined, [], type, at);
  const zero = numberOf(0, type.base, at);
  return type.kind === "scalar" ? zero : node("construct", undefined, [zero], type, at);
}

/** A scalar or vector as literals, if its value is known. */
export function workedOut(expression: Expression): Expression | undefined {
  const { type, at } = expression;
  const values = evaluate(expression);
  if (!values) return undefined;
  const parts = values.map((value) => literal(value, vectorOf(type.base ?? "int", 1), at));
  if (type.kind === "scalar") return parts[0];
  return node("construct", undefined, new Set(values).size > 1 ? parts : [parts[0]], type, at);
}

export class Conversions {
  private readonly globals: Declaration[];
  /** WGSL can't be asked to convert an array, so an abstract one gets a copy for each type that it is used as. */
  private readonly copies = new Map<Variable, Map<Type, Variable>>();

  constructor(globals: Declaration[]) {
    this.globals = globals;
  }

  to(type: Type, value: Expression): Expression {
    if (value.type === type) return value;
    const base = baseOf(type);
    if (
      !base ||
      !isAbstract(value.type) ||
      !converts(baseOf(value.type), base) ||
      withBase(value.type, base) !== type
    )
      throw new Fault(`Expected ${nameOf(type)}, but this is ${nameOf(value.type)}.`, value.at);
    return this.toBase(base, value);
  }

  concrete(value: Expression): Expression {
    return this.to(concreteOf(value.type), value);
  }

  /** The values with the one kind of component that they all convert to, if there is one. */
  unified(values: Expression[], least?: Scalar): Expression[] | undefined {
    const bases = values.map(({ type }) => baseOf(type));
    const base = [...bases, least].find(
      (to) => to && converts(least ?? to, to) && bases.every((from) => converts(from, to)),
    );
    return base && values.map((value) => this.toBase(base, value));
  }

  private toBase(base: Scalar, value: Expression): Expression {
    if (baseOf(value.type) === base) return value;
    const { operands, at } = value;
    const type = withBase(value.type, base);
    if (value.kind === "literal") return numberOf(value.head, base, at);
    if (value.kind === "construct")
      return node(
        "construct",
        undefined,
        operands.map((operand) => this.toBase(base, operand)),
        type,
        at,
      );
    if (!type.element) return node("construct", undefined, [value], type, at);
    if (value.kind === "variable") return reference(this.copyOf(value.head, type, base), at);
    const element = withOperands(value, [this.toBase(base, operands[0]), operands[1]]);
    return node(element.kind, element.head, element.operands, type, at);
  }

  private copyOf(original: Variable, type: Type, base: Scalar): Variable {
    const known = this.copies.get(original) ?? new Map<Type, Variable>();
    let variable = known.get(type);
    if (!variable) {
      const value = original.constant && this.toBase(base, original.constant);
      variable = { ...original, key: `${original.key}:${base}`, type, constant: value };
      this.globals.push({ kind: "declare", at: value?.at ?? 0, variable, value });
      this.copies.set(original, known.set(type, variable));
    }
    return variable;
  }
}
