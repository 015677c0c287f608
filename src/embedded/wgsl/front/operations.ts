import { evaluate } from "../../shader/evaluate.ts";
import { Fault, MAX_DEPTH } from "../../shader/fault.ts";
import { type Expression, literal, node } from "../../shader/tree.ts";
import {
  arrayOf,
  BOOL,
  componentCount,
  INT,
  indexLimit,
  isAbstract,
  matrixOf,
  type Type,
  vectorOf,
} from "../../shader/types.ts";
import { isConstExpression } from "../tree.ts";
import { baseOf, converts, isConstructible, isFloat, isInteger, nameOf, withBase } from "../types.ts";
import { noSuchCall } from "./calls.ts";
import { type Conversions, workedOut, zeroOf } from "./conversions.ts";
import { asValue } from "./places.ts";
import type { Token } from "./tokens.ts";

export const SWIZZLE_SETS = ["xyzw", "rgba"];

type Operator = Pick<Token, "text" | "at">;

function arithmeticType(operator: string, left: Type, right: Type): Type | undefined {
  if (left.kind !== "matrix" && right.kind !== "matrix")
    return left === right || right.kind === "scalar" ? left : left.kind === "scalar" ? right : undefined;
  if (operator !== "*") return left === right && "+-".includes(operator) ? left : undefined;
  if (left.kind === "scalar" || right.kind === "scalar") return left.kind === "scalar" ? right : left;
  const { base = "float" } = left;
  if (left.kind === "vector") return left.rows === right.rows ? vectorOf(base, right.columns) : undefined;
  return left.columns === right.rows ? matrixOf(right.columns, left.rows, base) : undefined;
}

function binaryType(operator: string, left: Type, right: Type): Type | undefined {
  const { base, kind } = left;
  if (!base || !right.base) return undefined;
  if ("+-*/%".includes(operator)) return base === "bool" ? undefined : arithmeticType(operator, left, right);
  if (left !== right || kind === "matrix") return undefined;
  if (operator === "&&" || operator === "||") return left === BOOL ? left : undefined;
  if ("&|^".includes(operator))
    return isInteger(base) || (base === "bool" && operator !== "^") ? left : undefined;
  return base !== "bool" || operator === "==" || operator === "!=" ? withBase(left, "bool") : undefined;
}

/** Works out what is made of abstract ints, and keeps trees shallow. */
function settled(expression: Expression): Expression {
  const { operands, type, at, depth } = expression;
  if (depth > MAX_DEPTH) throw new Fault(`This is nested more than ${MAX_DEPTH} deep.`, at);
  if (type.element || (type.base !== "abstract-int" && operands[0]?.type.base !== "abstract-int"))
    return expression;
  const result = workedOut(expression);
  if (!result) throw new Fault("This has no value that fits in 53 bits.", at);
  return result;
}

/** Types operators and constructors, and refuses those that WGSL doesn't have. */
export class Operations {
  private readonly conversions: Conversions;

  constructor(conversions: Conversions) {
    this.conversions = conversions;
  }

  unary({ text, at }: Operator, given: Expression): Expression {
    const value = asValue(given);
    const { base, kind } = value.type;
    const isAllowed =
      text === "!" ? base === "bool" : text === "~" ? isInteger(base) : base !== "bool" && base !== "uint";
    if (!base || !isAllowed || kind === "matrix")
      throw new Fault(`\`${text}\` can't take ${nameOf(value.type)}.`, at);
    if (text === "-" && value.kind === "literal" && isFloat(base))
      return literal(-value.head, value.type, at);
    return settled(node("unary", text, [value], value.type, at));
  }

  binary({ text, at }: Operator, first: Expression, second: Expression): Expression {
    const given = [first, second].map(asValue);
    const isShift = text === "<<" || text === ">>";
    const operands = isShift ? this.shifted(first, second) : this.conversions.unified(given);
    const type =
      operands && (isShift ? operands[0].type : binaryType(text, operands[0].type, operands[1].type));
    if (!operands || !type)
      throw new Fault(`\`${text}\` can't take ${nameOf(first.type)} and ${nameOf(second.type)}.`, at);
    return settled(node("binary", text, operands, type, at));
  }

  private shifted(value: Expression, count: Expression): Expression[] | undefined {
    if (!isInteger(value.type.base)) return undefined;
    const by = this.conversions.to(withBase(value.type, "uint"), count);
    return [evaluate(by) ? value : this.conversions.concrete(value), by];
  }

  index(given: Expression, position: Expression, at: number): Expression {
    if (!isInteger(asValue(position).type.base) || position.type.kind !== "scalar")
      throw new Fault(`An index can't be ${nameOf(position.type)}.`, position.at);
    const [known] = evaluate(position) ?? [];
    const object = known === undefined ? this.conversions.concrete(given) : given;
    const { element, base, kind, rows } = object.type;
    const type =
      element ?? (base && kind !== "scalar" ? vectorOf(base, kind === "matrix" ? rows : 1) : undefined);
    if (!type) throw new Fault(`${nameOf(object.type)} can't be indexed.`, at);
    if (known < 0 || known >= (indexLimit(object.type) || Infinity))
      throw new Fault(`The index ${known} is out of bounds.`, position.at);
    const index = isAbstract(object.type)
      ? literal(known, INT, position.at)
      : this.conversions.concrete(position);
    return settled(node("index", undefined, [object, index], type, at));
  }

  member(object: Expression, { text, at }: Token): Expression {
    const { struct, kind, base, rows } = object.type;
    const field = struct?.fields.find(({ source }) => source === text);
    if (field) return settled(node("field", field, [object], field.type, at));
    const components = SWIZZLE_SETS.map((set) => [...text].map((letter) => set.indexOf(letter))).find((all) =>
      all.every((component) => component >= 0 && component < rows),
    );
    if (kind !== "vector" || !base || !components || components.length > 4)
      throw new Fault(`${nameOf(object.type)} has no \`${text}\`.`, at);
    return settled(node("swizzle", components, [object], vectorOf(base, components.length), at));
  }

  /** `vec3(…)`, `mat2x2(…)` or `array(…)`, whose arguments tell the type. `shape` is absent for an array. */
  inferred(name: Token, shape: Type | undefined, given: Expression[]): Expression {
    if (shape?.kind === "vector" && !given.length) return zeroOf(withBase(shape, "abstract-int"), name.at);
    const least = shape?.kind === "matrix" ? "abstract-float" : undefined;
    const values = this.conversions.unified(given.map(asValue), least) ?? given;
    const [first] = values;
    const base = first?.type.base;
    const type = shape
      ? base && (!least || isFloat(base)) && withBase(shape, base)
      : first && arrayOf(first.type, values.length);
    if (!type || !first) throw noSuchCall(name, given);
    return this.construct(type, values, name.at);
  }

  construct(type: Type, given: Expression[], at: number): Expression {
    const values = given.map(asValue);
    const refusal = (): Fault => noSuchCall({ text: nameOf(type), at }, values);
    if (!isConstructible(type)) throw refusal();
    if (!values.length) return zeroOf(type, at);
    const { base, element, struct, kind, rows } = type;
    const [first] = values;
    const made = (operands: Expression[]): Expression =>
      settled(node("construct", undefined, operands, type, at));
    if (!base) {
      if (values.length !== (struct?.fields.length ?? rows)) throw refusal();
      return made(
        values.map((value, index) =>
          this.conversions.to(element ?? struct?.fields[index].type ?? type, value),
        ),
      );
    }
    if (values.some((value) => !value.type.base)) throw refusal();
    if (values.length === 1 && withBase(first.type, base) === type) {
      if (converts(baseOf(first.type), base)) return this.conversions.to(type, first);
      return made([first.type.base === "abstract-int" ? this.conversions.concrete(first) : first]);
    }
    const count = values.reduce((sum, value) => sum + componentCount(value.type), 0);
    const isColumn = ({ type: part }: Expression): boolean => part.kind === "vector" && part.rows === rows;
    const isGrouped =
      kind === "matrix"
        ? values.every(isColumn) || values.length === count
        : values.every((value) => value.type.kind !== "matrix");
    if (!isGrouped || (count !== componentCount(type) && (kind !== "vector" || count > 1))) throw refusal();
    return made(values.map((value) => this.conversions.to(withBase(value.type, base), value)));
  }

  requireConstant(value: Expression): Expression {
    if (!isConstExpression(value)) throw new Fault("This has to be a constant.", value.at);
    return value;
  }
}
