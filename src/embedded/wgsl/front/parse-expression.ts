import { evaluate } from "../../shader/evaluate.ts";
import { Fault, MAX_DEPTH } from "../../shader/fault.ts";
import { type Expression, literal, reference } from "../../shader/tree.ts";
import { arrayOf, BOOL, matrixOf, type Scalar, type Type, vectorOf } from "../../shader/types.ts";
import { mapNodes } from "../../shader/walk.ts";
import { isOverride } from "../tree.ts";
import { isFloat, isInteger, nameOf, opaqueType, PLAIN_TYPES, SUFFIXES, withBase } from "../types.ts";
import { type Calls, isBuiltinFunction } from "./calls.ts";
import { type Conversions, numberOf, workedOut } from "./conversions.ts";
import { type Cursor, RESERVED, type Specified } from "./cursor.ts";
import { Operations } from "./operations.ts";
import { asValue, isPointer, pointee, pointerTo } from "./places.ts";
import { plainHandle, SAMPLED, STORAGE, sampledTexture, storageTexture } from "./textures.ts";
import type { Token } from "./tokens.ts";

function shapeNamed(name: string): Type | undefined {
  const [, length, columns, rows] = /^(?:vec([234])|mat([234])x([234]))$/.exec(name) ?? [];
  return length ? vectorOf("float", +length) : rows ? matrixOf(+columns, +rows) : undefined;
}

export function isPredeclared(name: string): boolean {
  const isType =
    PLAIN_TYPES.has(name) || !!shapeNamed(name) || /^(array|atomic|ptr|sampler\w*|texture_\w+)$/.test(name);
  return isType || isBuiltinFunction(name);
}

function numberFrom({ text, at }: Token): Expression {
  const isHex = /^0x/i.test(text);
  const [, digits, suffix] =
    (isHex && !/p/i.test(text) ? /^(.*?)([iu]?)$/ : /^(.*?)([iufh]?)$/).exec(text) ?? [];
  const hasPoint = (isHex ? /[.p]/i : /[.e]/i).test(digits);
  const [, whole, fraction = "", power = "0"] = /^0x([^.p]*)(?:\.([^p]*))?(?:p(.*))?$/i.exec(digits) ?? [];
  const value = isHex
    ? Number.parseInt(whole + fraction, 16) * 2 ** (+power - 4 * fraction.length)
    : Number(digits);
  const base = (Object.keys(SUFFIXES) as Scalar[]).find((it) => SUFFIXES[it] === suffix);
  return numberOf(value, base ?? (hasPoint ? "abstract-float" : "abstract-int"), at);
}

/** Reads expressions and types, which hold each other. */
export class ExpressionParser {
  readonly operations: Operations;
  /** Some member or element was reached straight through a pointer. */
  dereferences = false;
  private readonly cursor: Cursor;
  private readonly calls: Calls;
  private readonly overridden = new Map<unknown, Map<Type, Type>>();

  constructor(cursor: Cursor, conversions: Conversions, calls: Calls) {
    this.cursor = cursor;
    this.calls = calls;
    this.operations = new Operations(conversions);
  }

  /** WGSL gives bitwise, logical and comparing operators no order among themselves, so they don't mix without brackets. */
  expression(): Expression {
    const { cursor } = this;
    const first = this.unary();
    if (cursor.sees("&", "|", "^")) return this.chain(first, [cursor.peek().text], () => this.unary());
    const relation = this.relation(first);
    return cursor.sees("&&", "||")
      ? this.chain(relation, [cursor.peek().text], () => this.relation(this.unary()))
      : relation;
  }

  /** A whole number that is known ahead: its value, or else an expression of overrides alone. */
  count(): number | Expression {
    const value = asValue(this.expression());
    if (!value.constant || value.type.kind !== "scalar" || !isInteger(value.type.base))
      throw new Fault("This has to be a constant whole number.", value.at);
    return evaluate(value)?.[0] ?? this.withoutConstants(value);
  }

  private withoutConstants(value: Expression): Expression {
    return mapNodes(value, (part) => {
      if (part.kind !== "variable" || isOverride(part.head)) return part;
      const known = part.type.kind === "matrix" ? undefined : workedOut(part);
      if (!known)
        throw new Fault(
          `The value of \`${part.head.source}\` can't be worked out here: write the number.`,
          part.at,
        );
      return known;
    });
  }

  private chain(first: Expression, operators: string[], operand: () => Expression): Expression {
    const { cursor } = this;
    let result = first;
    for (;;) {
      // `a--b` is a subtraction, since `--` only ends a statement.
      const operator =
        operators.includes("-") && cursor.sees("--") ? cursor.split() : cursor.accept(...operators);
      if (!operator) return result;
      result = this.operations.binary(operator, result, operand());
    }
  }

  private relation(first: Expression): Expression {
    const left = this.sum(first);
    const operator = this.cursor.accept("<", ">", "<=", ">=", "==", "!=");
    return operator ? this.operations.binary(operator, left, this.sum(this.unary())) : left;
  }

  private sum(first: Expression): Expression {
    const shift = this.cursor.accept("<<", ">>");
    if (shift) return this.operations.binary(shift, first, this.unary());
    const product = (start: Expression): Expression => this.chain(start, ["*", "/", "%"], () => this.unary());
    return this.chain(product(first), ["+", "-"], () => product(this.unary()));
  }

  unary(): Expression {
    const { cursor } = this;
    return cursor.nested(() => {
      const operator = cursor.sees("--") ? cursor.split() : cursor.accept("-", "!", "~", "*", "&");
      if (!operator) return this.suffixed(this.primary());
      const operand = this.unary();
      if (operator.text === "*") return pointee(operand);
      return operator.text === "&"
        ? pointerTo(operand, operator.at)
        : this.operations.unary(operator, operand);
    });
  }

  private suffixed(start: Expression): Expression {
    const { cursor, operations } = this;
    let result = start;
    for (let suffix = cursor.accept(".", "["); suffix; suffix = cursor.accept(".", "[")) {
      this.dereferences ||= isPointer(result);
      const object = isPointer(result) ? pointee(result) : result;
      result =
        suffix.text === "."
          ? operations.member(object, cursor.word())
          : operations.index(object, this.expression(), suffix.at);
      if (suffix.text === "[") cursor.expect("]");
    }
    return result;
  }

  private primary(): Expression {
    const { cursor } = this;
    const token = cursor.peek();
    const { kind, text, at } = token;
    if (cursor.accept("(")) {
      const inner = this.expression();
      cursor.expect(")");
      return inner;
    }
    if (kind === "number") return numberFrom(cursor.take());
    if (cursor.accept("true", "false")) return literal(+(text === "true"), BOOL, at);
    if (kind !== "name" || RESERVED.has(text)) throw cursor.unexpected("a value");
    const meaning = cursor.meaningOf(token);
    if (meaning && "value" in meaning) {
      cursor.take();
      return meaning.value.kind === "variable" ? reference(meaning.value.head, at) : meaning.value;
    }
    const values = (): Expression[] => cursor.list("(", ")", () => this.expression());
    if (meaning && "routine" in meaning) {
      cursor.take();
      return this.calls.own(meaning.routine, values(), at);
    }
    if (!meaning && isBuiltinFunction(text)) {
      cursor.take();
      return text === "bitcast"
        ? this.calls.bitcast(
            this.templated(() => this.type()),
            values(),
            at,
          )
        : this.calls.builtin(token, values());
    }
    if (!meaning && cursor.peek(1).text === "(" && (text === "array" || shapeNamed(text)))
      return this.operations.inferred(cursor.take(), shapeNamed(text), values());
    return this.operations.construct(this.type(), values(), at);
  }

  type(): Type {
    const { at } = this.cursor.peek();
    const { type, space } = this.typeOrPointer();
    if (space) throw new Fault("Only a parameter or a `let` can be a pointer.", at);
    return type;
  }

  typeOrPointer(): Specified {
    const { cursor } = this;
    const name = cursor.word();
    const meaning = cursor.meaningOf(name);
    if (meaning && !("type" in meaning)) throw new Fault(`\`${name.text}\` is not a type.`, name.at);
    if (meaning) return meaning;
    if (name.text !== "ptr") return { type: cursor.nested(() => this.predeclared(name)) };
    return this.templated(() => {
      const space = cursor.word().text;
      cursor.expect(",");
      const type = this.type();
      const access = this.more() ? cursor.word().text : "read";
      return { type, space: space === "storage" && access !== "read" ? `${space},${access}` : space };
    });
  }

  private templated<T>(parse: () => T): T {
    this.cursor.expect("<:");
    const result = parse();
    this.cursor.accept(",");
    this.cursor.expect(":>");
    return result;
  }

  /** Takes the comma before a further argument of a template list. */
  private more(): boolean {
    return this.cursor.peek(1).kind !== "close" && this.cursor.accept(",") !== undefined;
  }

  private predeclared({ text, at }: Token): Type {
    const { cursor } = this;
    const plain = PLAIN_TYPES.get(text) ?? plainHandle(text);
    if (plain) return plain;
    if (text === "array") return this.templated(() => this.array(this.type(), at));
    if (STORAGE.test(text)) {
      return this.templated(() => {
        const format = cursor.word().text;
        cursor.expect(",");
        return storageTexture(text, format, cursor.word().text);
      });
    }
    const shape = shapeNamed(text);
    if (!shape && text !== "atomic" && !SAMPLED.test(text))
      throw new Fault(`\`${text}\` is not declared.`, at);
    const component = this.templated(() => this.type());
    const { base, kind } = component;
    const isAllowed = shape
      ? shape.kind === "vector" || isFloat(base)
      : isInteger(base) || (text !== "atomic" && base === "float");
    if (kind !== "scalar" || !base || !isAllowed)
      throw new Fault(`There is no ${text}<${nameOf(component)}>.`, at);
    if (shape) return withBase(shape, base);
    return text === "atomic"
      ? opaqueType("atomic", `atomic<${nameOf(component)}>`, component)
      : sampledTexture(text, component);
  }

  private array(element: Type, at: number): Type {
    if (element.kind === "sampler" || element.name.split("[").length > MAX_DEPTH)
      throw new Fault(`There is no array of ${nameOf(element)}.`, at);
    const length = this.more() ? this.count() : undefined;
    if (typeof length === "number" && length < 1) throw new Fault("An array needs at least one element.", at);
    if (typeof length !== "object") return arrayOf(element, length ?? 0);
    // Two such types are the same only if one override sets both lengths.
    const key = length.kind === "variable" ? length.head : length;
    const known = this.overridden.get(key) ?? new Map<Type, Type>();
    const type = known.get(element) ?? { ...arrayOf(element, 0), length };
    this.overridden.set(key, known.set(element, type));
    return type;
  }
}
