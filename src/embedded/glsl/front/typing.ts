import { rootVariable } from "../../shader/effects.ts";
import { evaluate } from "../../shader/evaluate.ts";
import { Fault } from "../../shader/fault.ts";
import { type Expression, node, type Routine } from "../../shader/tree.ts";
import {
  arrayOf,
  BOOL,
  componentCount,
  contains,
  indexLimit,
  matrixOf,
  type Type,
  VOID,
  vectorOf,
} from "../../shader/types.ts";
import type { Version } from "../tree.ts";
import { SWIZZLE_SETS } from "../types.ts";
import { BUILTIN_FUNCTIONS, DERIVATIVE, EXACT, type Overload } from "./builtins.ts";
import type { Token } from "./tokens.ts";

export function needs300(construct: string, at: number): Fault {
  return new Fault(`${construct} needs GLSL ES 3.00 (WebGL 2).`, at);
}

function isInteger({ base }: Type): boolean {
  return base === "int" || base === "uint";
}

function isNumeric({ base }: Type): boolean {
  return base !== undefined && base !== "bool";
}

/** Undefined if the operator doesn't take such operands. GLSL ES converts nothing by itself. */
function binaryType(operator: string, left: Type, right: Type): Type | undefined {
  if (["&&", "||", "^^"].includes(operator)) return left === BOOL && right === BOOL ? BOOL : undefined;
  if (operator === "==" || operator === "!=") {
    return left === right && left !== VOID && !contains(left, "sampler") ? BOOL : undefined;
  }
  if (operator === "<<" || operator === ">>") {
    return isInteger(left) && isInteger(right) && (right.rows === 1 || right.rows === left.rows)
      ? left
      : undefined;
  }
  if (!isNumeric(left) || left.base !== right.base) return undefined;
  if (/^[<>]/.test(operator)) return left === right && left.kind === "scalar" ? BOOL : undefined;
  if ("%&|^".includes(operator) && !isInteger(left)) return undefined;
  if (left.kind === "scalar") return right;
  if (right.kind === "scalar") return left;
  if (operator === "*" && left.kind === "matrix") {
    if (left.columns !== right.rows) return undefined;
    return right.kind === "matrix" ? matrixOf(right.columns, left.rows) : vectorOf("float", left.rows);
  }
  if (operator === "*" && right.kind === "matrix") {
    return left.rows === right.rows ? vectorOf("float", right.columns) : undefined;
  }
  return left === right ? left : undefined;
}

function requireWritable(target: Expression, at: number): void {
  const variable = rootVariable(target);
  if (!variable) throw new Fault("Only a variable, or a part of one, can be written to.", at);
  if (variable.readOnly || contains(variable.type, "sampler"))
    throw new Fault(`\`${variable.source}\` is read-only.`, at);
  for (let part = target; part.kind !== "variable"; part = part.operands[0]) {
    if (part.kind === "swizzle" && new Set(part.head).size < part.head.length) {
      throw new Fault("A swizzle that repeats a component can't be written to.", at);
    }
  }
}

export function requireType(expression: Expression, type: Type, role: string): Expression {
  if (expression.type === type) return expression;
  throw new Fault(`${role} has to be ${type.name}, not ${expression.type.name}.`, expression.at);
}

export function typeList(values: readonly { type: Type }[]): string {
  return values.map((value) => value.type.name).join(", ");
}

/** Builds expressions, and refuses those that the language or WebGL doesn't allow. */
export class Typing {
  private readonly version: Version;

  constructor(version: Version) {
    this.version = version;
  }

  since300(construct: string, at: number): void {
    if (this.version === 100) throw needs300(construct, at);
  }

  unary({ text, at }: Token, operand: Expression, postfix = false): Expression {
    const { type } = operand;
    if (text === "~") this.since300("The operator `~`", at);
    if (!(text === "!" ? type === BOOL : text === "~" ? isInteger(type) : isNumeric(type))) {
      throw new Fault(`\`${text}\` can't take ${type.name}.`, at);
    }
    if (text !== "++" && text !== "--") return node("unary", text, [operand], type, at);
    requireWritable(operand, at);
    return node(postfix ? "postfix" : "assign", text, [operand], type, at);
  }

  binary({ text, at }: Token, left: Expression, right: Expression): Expression {
    return node("binary", text, [left, right], this.resultOf(text, left, right, at), at);
  }

  assign({ text, at }: Token, target: Expression, value: Expression): Expression {
    requireWritable(target, at);
    if (contains(target.type, "array")) this.since300("Assigning an array", at);
    const type = text === "=" ? value.type : this.resultOf(text.slice(0, -1), target, value, at);
    if (type !== target.type) throw new Fault(`Can't assign ${type.name} to ${target.type.name}.`, at);
    return node("assign", text, [target, value], type, at);
  }

  private resultOf(operator: string, left: Expression, right: Expression, at: number): Type {
    if (/^(%|<<|>>|&|\||\^)$/.test(operator)) this.since300(`The operator \`${operator}\``, at);
    const type = binaryType(operator, left.type, right.type);
    if (!type) throw new Fault(`\`${operator}\` can't take ${left.type.name} and ${right.type.name}.`, at);
    if (contains(left.type, "array")) this.since300("Comparing arrays", at);
    return type;
  }

  conditional(test: Expression, first: Expression, second: Expression, at: number): Expression {
    requireType(test, BOOL, "A condition");
    requireType(second, first.type, "The value after `:`");
    if (!first.type.base && !(first.type === VOID && this.version === 100)) {
      throw new Fault(`WebGL doesn't allow \`?:\` on ${first.type.name}.`, at);
    }
    return node("conditional", undefined, [test, first, second], first.type, at);
  }

  sequence(parts: Expression[], at: number): Expression {
    const banned = parts.find(({ type }) => type === VOID || contains(type, "array"));
    if (banned && this.version === 300)
      throw new Fault(`WebGL 2 doesn't allow \`,\` on ${banned.type.name}.`, at);
    return node("sequence", undefined, parts, parts[parts.length - 1].type, at);
  }

  index(object: Expression, index: Expression, at: number): Expression {
    const { kind, base, rows, element, name } = object.type;
    const type = base && kind !== "scalar" ? vectorOf(base, kind === "matrix" ? rows : 1) : element;
    if (!type) throw new Fault(`Can't index ${name}.`, at);
    if (!isInteger(index.type) || index.type.rows > 1)
      throw new Fault(`An index can't be ${index.type.name}.`, index.at);
    const value = evaluate(index)?.[0] ?? 0;
    if (value < 0 || value >= indexLimit(object.type)) {
      throw new Fault(`The index ${value} is outside ${name}.`, index.at);
    }
    return node("index", undefined, [object, index], type, at);
  }

  member(object: Expression, { text, at }: Token): Expression {
    const { kind, base, rows, struct, name } = object.type;
    const field = struct?.fields.find((candidate) => candidate.source === text);
    if (field) return node("field", field, [object], field.type, at);
    const letters = SWIZZLE_SETS.find((set) => set.includes(text[0])) ?? "";
    const components = [...text].map((letter) => letters.indexOf(letter));
    if (kind !== "vector" || !base || text.length > 4 || components.some((it) => it < 0 || it >= rows)) {
      throw new Fault(`${name} has no \`.${text}\`.`, at);
    }
    return node("swizzle", components, [object], vectorOf(base, components.length), at);
  }

  construct(wanted: Type, values: Expression[], at: number): Expression {
    const type = wanted.element && !wanted.rows ? arrayOf(wanted.element, values.length) : wanted;
    if (type.element) this.since300("An array constructor", at);
    if (!values.length || !constructs(type, values)) {
      throw new Fault(`Can't make ${type.name} from (${typeList(values)}).`, at);
    }
    return node("construct", undefined, values, type, at);
  }

  call({ text, at }: Token, routines: Routine[], values: Expression[]): Expression {
    const fits = (types: Type[]): boolean =>
      types.length === values.length && types.every((type, index) => type === values[index].type);
    const routine = routines.find(({ parameters }) => fits(parameters.map((parameter) => parameter.type)));
    if (routine) {
      routine.parameters.forEach(({ direction }, index) => {
        if (direction !== "in") requireWritable(values[index], values[index].at);
      });
      return node("call", routine, values, routine.returns, at);
    }
    const find = (version: Version): Overload | undefined =>
      BUILTIN_FUNCTIONS[version].get(text)?.find((it) => fits(it.parameters));
    const overload = find(this.version);
    if (!overload) {
      const call = `\`${text}(${typeList(values)})\``;
      if (find(300)) throw needs300(call, at);
      if (find(100)) throw new Fault(`${call} is gone from GLSL ES 3.00: use \`texture\` and its kin.`, at);
      const known = routines.length > 0 || BUILTIN_FUNCTIONS[this.version].has(text);
      throw new Fault(known ? `There is no ${call}.` : `The function \`${text}\` is not declared.`, at);
    }
    if (text === "modf") requireWritable(values[1], at);
    const folded = values.every((value) => value.constant);
    const head = { name: text, inexact: !EXACT.test(text), derivative: DERIVATIVE.test(text), folded };
    return node("builtin", text === "modf" ? { ...head, target: 1 } : head, values, overload.returns, at);
  }
}

function constructs(type: Type, values: Expression[]): boolean {
  if (type.element)
    return values.length === type.rows && values.every((value) => value.type === type.element);
  if (type.struct) {
    const { fields } = type.struct;
    return (
      values.length === fields.length && values.every((value, index) => value.type === fields[index].type)
    );
  }
  if (!type.base || values.some((value) => !value.type.base)) return false;
  if (type.kind === "matrix" && values.some((value) => value.type.kind === "matrix"))
    return values.length === 1;
  const counts = values.map((value) => componentCount(value.type));
  const total = counts.reduce((sum, count) => sum + count);
  return (
    total === 1 || (total >= componentCount(type) && total - counts[counts.length - 1] < componentCount(type))
  );
}
