import { noEffects } from "../../shader/effects.ts";
import { evaluate } from "../../shader/evaluate.ts";
import { Fault } from "../../shader/fault.ts";
import {
  type BuiltinUse,
  type Effects,
  type Expression,
  node,
  type Routine,
  type Variable,
} from "../../shader/tree.ts";
import { BOOL, isAbstract, type Type, UINT, VOID, vectorOf } from "../../shader/types.ts";
import { isFloat, isInteger, nameOf, withBase } from "../types.ts";
import { BUILTINS, type Builtin, EXACT } from "./builtins.ts";
import { type Conversions, workedOut } from "./conversions.ts";
import { asValue, pointee, rootOf } from "./places.ts";
import { TEXTURE_FUNCTIONS, textureSignature } from "./textures.ts";
import type { Token } from "./tokens.ts";

export function isBuiltinFunction(name: string): boolean {
  return BUILTINS.has(name) || TEXTURE_FUNCTIONS.includes(name) || name === "bitcast";
}

export function builtinUse(name: string, operands: Expression[], rest: Partial<BuiltinUse> = {}): BuiltinUse {
  const inexact = !rest.varies && !EXACT.test(name);
  const folded = operands.every(({ constant }) => constant);
  return { name, inexact, folded, derivative: false, ...rest, refuses: rest.refuses ?? (() => false) };
}

export function noSuchCall({ text, at }: Pick<Token, "text" | "at">, values: Expression[]): Fault {
  return new Fault(`There is no ${text}(${values.map(({ type }) => nameOf(type)).join(", ")}).`, at);
}

function suits({ takes, shape }: Builtin, type: Type): boolean {
  const { base, kind } = type;
  if (typeof takes !== "string") return true;
  if (!(shape?.(type) ?? (kind === "scalar" || kind === "vector"))) return false;
  return {
    float: isFloat(base),
    integer: isInteger(base),
    number: base !== "bool",
    bool: base === "bool",
    any: true,
  }[takes];
}

/** Types the calls of functions, built in or not. */
export class Calls {
  /** What a call does that has to keep its place among all uses of memory that other invocations see. */
  private readonly ordering: Effects = noEffects();
  private readonly conversions: Conversions;

  constructor(conversions: Conversions) {
    this.conversions = conversions;
    this.share({ source: "memory", key: "memory", type: VOID, storage: "given" });
  }

  /** Tells of a variable that other invocations may write. */
  share(variable: Variable): void {
    this.ordering.reads.add(variable);
    this.ordering.writes.add(variable);
  }

  /** A call, since WGSL goes on after it, and only drops what is stored from then on. */
  discard(at: number): Expression {
    const effects = { ...this.ordering, discards: true };
    return node("builtin", builtinUse("discard", [], { varies: true, effects }), [], VOID, at);
  }

  own(routine: Routine, values: Expression[], at: number): Expression {
    const { parameters, source, isEntry } = routine;
    if (isEntry) throw new Fault(`\`${source}\` is an entry point, so it can't be called.`, at);
    if (values.length !== parameters.length) throw noSuchCall({ text: source, at }, values);
    const operands = values.map((value, index) => {
      const { type, space } = parameters[index];
      if (!space) return this.conversions.to(type, asValue(value));
      const place = pointee(value);
      const root = rootOf(place);
      if ((root.space ?? "function") !== space)
        throw new Fault(`Expected a pointer into ${space} memory.`, value.at);
      // As a local it would be in another address space.
      root.stays ||= space === "private";
      return this.conversions.to(type, place);
    });
    return node("call", routine, operands, routine.returns, at);
  }

  bitcast(type: Type, values: Expression[], at: number): Expression {
    const bits = ({ rows, base }: Type): number => rows * (base === "half" ? 16 : 32);
    const isNumber = ({ base, kind }: Type): boolean => !!base && base !== "bool" && kind !== "matrix";
    const [value] = values.map(asValue);
    if (values.length !== 1 || ![type, value.type].every(isNumber) || bits(type) !== bits(value.type))
      throw noSuchCall({ text: `bitcast<${nameOf(type)}>`, at }, values);
    const isLarge = value.type.base === "abstract-int" && evaluate(value)?.some((it) => it >= 2 ** 31);
    const operands = [
      isLarge ? this.conversions.to(withBase(value.type, "uint"), value) : this.conversions.concrete(value),
    ];
    return node("builtin", builtinUse("bitcast", operands), operands, type, at);
  }

  builtin(name: Token, given: Expression[]): Expression {
    const builtin = BUILTINS.get(name.text);
    if (!builtin) return this.texture(name, given.map(asValue));
    if (given.length !== builtin.parameters.length) throw noSuchCall(name, given);
    const values = given.map((value, index) =>
      builtin.parameters[index] === "p" ? pointee(value) : asValue(value),
    );
    const type = this.varyingType(builtin, values);
    if (!type) throw noSuchCall(name, values);
    const isOpen = builtin.abstract && (name.text !== "select" || evaluate(values[2]));
    const call = isOpen || !isAbstract(type) ? this.call(name, builtin, type, values) : undefined;
    // Neither abstract ints nor an abstract choice are kept in the tree.
    const result = call?.type.base === "abstract-int" ? workedOut(call) : call;
    if (result?.kind === "builtin" && name.text === "select" && isAbstract(type) && values[2].type === BOOL)
      return result.operands[evaluate(values[2])?.[0] ?? 0];
    return (
      result ??
      this.call(name, builtin, withBase(type, type.base === "abstract-int" ? "int" : "float"), values)
    );
  }

  private varyingType(builtin: Builtin, values: Expression[]): Type | undefined {
    const { parameters, takes } = builtin;
    if (typeof takes !== "string") return takes;
    if (!parameters) return VOID;
    const group = values.filter((_, index) => "TSX".includes(parameters[index]));
    const least = takes === "float" ? "abstract-float" : undefined;
    const type = (parameters[0] === "p" ? values : this.conversions.unified(group, least))?.[0].type;
    return type && suits(builtin, type) ? type : undefined;
  }

  private call({ text, at }: Token, builtin: Builtin, type: Type, values: Expression[]): Expression {
    const { parameters, kind } = builtin;
    const scalar = type.holds ?? vectorOf(type.base ?? "float", 1);
    const operands = values.map((value, index) => {
      const isScalar = value.type.kind === "scalar";
      const letter = parameters[index];
      if (letter === "n") return this.integers(value, 1);
      if (letter === "b") return this.conversions.to(isScalar ? BOOL : withBase(type, "bool"), value);
      if (letter === "e") return this.conversions.to(withBase(type, "int"), value);
      return this.conversions.to(
        letter === "u" ? UINT : letter === "S" || (letter === "X" && isScalar) ? scalar : type,
        value,
      );
    });
    // Which invocation a subgroup's call reads from is checked ahead if it is constant, and some have to be.
    const wasConstant = operands[1]?.constant;
    const keepsSource: BuiltinUse["refuses"] = ([, source]) => source?.constant !== wasConstant;
    const head = builtinUse(text, operands, {
      varies: kind !== undefined,
      derivative: kind === "derivative" || kind === "collective",
      effects: kind === "memory" || kind === "collective" ? this.ordering : undefined,
      target: parameters[0] === "p" && kind !== "size" ? 0 : undefined,
      refuses: kind === "collective" ? keepsSource : builtin.refuses,
    });
    return node("builtin", head, operands, builtin.returns(type), at);
  }

  private integers(value: Expression, count: number): Expression {
    return this.conversions.to(vectorOf(value.type.base === "uint" ? "uint" : "int", count), value);
  }

  private texture(name: Token, values: Expression[]): Expression {
    const { text, at } = name;
    const texture = values.find(({ type }) => type.kind === "sampler")?.type;
    if (!texture?.name.startsWith("texture")) throw noSuchCall(name, values);
    const { parameters, returns } = textureSignature(text, texture);
    if (
      values.length > parameters.length ||
      (parameters[values.length] && !parameters[values.length].isOptional)
    )
      throw noSuchCall(name, values);
    const operands = values.map((value, index) => {
      const { type } = parameters[index];
      if (type === "handle" && value.type.kind !== "sampler") throw noSuchCall(name, values);
      return type === "handle"
        ? value
        : typeof type === "number"
          ? this.integers(value, type)
          : this.conversions.to(type, value);
    });
    const varying = (all: readonly Expression[]): Expression | undefined =>
      all.find(({ constant }, index) => parameters[index].isConstant && !constant);
    const wrong = varying(operands);
    if (wrong) throw new Fault("This has to be a constant.", wrong.at);
    const head = builtinUse(text, operands, {
      varies: true,
      derivative: /^textureSample(Bias|Compare)?$/.test(text),
      ...(text === "textureStore" && { effects: this.ordering, target: 0 }),
      refuses: (all) => varying(all) !== undefined,
    });
    return node("builtin", head, operands, returns, at);
  }
}
