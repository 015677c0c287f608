import { Fault } from "../../shader/fault.ts";
import type { Declaration, Expression, Storage, Variable } from "../../shader/tree.ts";
import {
  contains,
  type Field,
  PRECISIONS,
  type Precision,
  precisionClass,
  structType,
  type Type,
  VOID,
  withoutArray,
} from "../../shader/types.ts";
import type { Shader } from "../tree.ts";
import type { Cursor } from "./cursor.ts";
import type { ExpressionParser } from "./parse-expression.ts";
import type { Token } from "./tokens.ts";
import { requireType } from "./typing.ts";

const MAX_STRUCT_DEPTH = 4;

/** What the variables of one declaration share. */
export interface Head {
  type: Type;
  precision?: Precision;
  constant: boolean;
  storage: Storage;
  qualifiers?: string[];
}

/** Parses types, structs and variables, at the top level and in functions alike. */
export class DeclarationParser {
  /** The key of the function being parsed, and a slash. */
  owner = "";
  private readonly structDepths = new Map<Type, number>();
  private readonly keys = new Map<string, number>();
  private readonly cursor: Cursor;
  private readonly expressions: ExpressionParser;
  private readonly shader: Shader;

  constructor(cursor: Cursor, expressions: ExpressionParser, shader: Shader) {
    this.cursor = cursor;
    this.expressions = expressions;
    this.shader = shader;
  }

  /** The name itself, and from its second use on with a number. */
  uniqueKey(name: string): string {
    const count = (this.keys.get(name) ?? 0) + 1;
    this.keys.set(name, count);
    return count === 1 ? name : `${name}~${count}`;
  }

  startsDeclaration(): boolean {
    const { cursor } = this;
    if (cursor.sees("const", "struct", ...PRECISIONS)) return true;
    if (!cursor.typeAt()) return false;
    // `float[2] a` declares, and `float[2](a, b)` is a value.
    let ahead = 1;
    for (let open = 0; open > 0 || cursor.peek(ahead).text === "["; ahead++) {
      const { text, kind } = cursor.peek(ahead);
      if (kind === "end") break;
      open += text === "[" ? 1 : text === "]" ? -1 : 0;
    }
    return cursor.peek(ahead).text !== "(";
  }

  /** Takes `precision highp float;`, if that is next. */
  precisionStatement(): boolean {
    if (!this.cursor.accept("precision")) return false;
    const { at } = this.cursor.peek();
    const { type, precision } = this.specifier();
    if (!precision || precisionClass(type) !== type.name) {
      throw new Fault("Expected a precision, and then float, int or a sampler type.", at);
    }
    this.cursor.precisions[type.name] = precision;
    this.cursor.expect(";");
    return true;
  }

  specifier(isMember = false): { type: Type; precision?: Precision } {
    const precision = this.cursor.accept(...PRECISIONS)?.text as Precision | undefined;
    const type = this.cursor.accept("struct")
      ? this.cursor.nested(() => this.struct())
      : this.expressions.type(isMember);
    return { type, precision };
  }

  precisionOf(type: Type, explicit: Precision | undefined, at: number): Precision | undefined {
    const name = precisionClass(type);
    if (!name && explicit) throw new Fault(`${type.name} takes no precision.`, at);
    const precision = name ? (explicit ?? this.cursor.precisions[name]) : undefined;
    if (name && !precision)
      throw new Fault(`${name} has no precision yet: add \`precision highp ${name};\`.`, at);
    return precision;
  }

  /** A name and its brackets. */
  declarator(base: Type): { name: Token; type: Type } {
    const name = this.cursor.newName();
    if (base === VOID) throw new Fault(`\`${name.text}\` can't be void.`, name.at);
    return { name, type: this.expressions.brackets(base) };
  }

  /** Struct definitions all move to the top level, where their names are made unique like any other. */
  private struct(): Type {
    const { cursor } = this;
    const name = cursor.sees("{") ? undefined : cursor.newName();
    const source = name?.text ?? "Unnamed";
    const key = this.uniqueKey(this.owner + source);
    const type = structType({ source, key, fields: this.fields(key) });
    const depths =
      type.struct?.fields.map((field) => this.structDepths.get(withoutArray(field.type)) ?? 0) ?? [];
    const depth = 1 + Math.max(...depths);
    if (depth > MAX_STRUCT_DEPTH)
      throw new Fault(`WebGL allows structs to nest only ${MAX_STRUCT_DEPTH} deep.`, cursor.peek(-1).at);
    this.structDepths.set(type, depth);
    if (name) cursor.declare(name, { type });
    this.shader.structs.push(type);
    return this.expressions.brackets(type);
  }

  /** The members of a struct or a uniform block, braces included. */
  fields(owner: string, qualifiers?: () => string[]): (Field & { qualifiers?: string[] })[] {
    const { cursor } = this;
    const fields: (Field & { qualifiers?: string[] })[] = [];
    cursor.expect("{");
    do {
      const before = qualifiers?.();
      const specified = this.specifier(true);
      do {
        const { name, type } = this.declarator(specified.type);
        if (fields.some((field) => field.source === name.text)) {
          throw new Fault(`\`${name.text}\` is already a field.`, name.at);
        }
        requireLength(type, name);
        const precision = this.precisionOf(type, specified.precision, name.at);
        fields.push({ source: name.text, key: `${owner}.${name.text}`, type, precision, qualifiers: before });
      } while (cursor.accept(","));
      cursor.expect(";");
    } while (!cursor.accept("}"));
    return fields;
  }

  local(): Declaration[] {
    const constant = this.cursor.accept("const") !== undefined;
    return this.variables({ ...this.specifier(), constant, storage: "local" });
  }

  /** The rest of a declaration, up to and with its semicolon. */
  variables(head: Head): Declaration[] {
    const declarations: Declaration[] = [];
    if (this.cursor.accept(";")) return declarations;
    // The grammar lets the first name be missing: `float ,a`.
    this.cursor.accept(",");
    do declarations.push(this.variable(head));
    while (this.cursor.accept(","));
    this.cursor.expect(";");
    return declarations;
  }

  private variable(head: Head): Declaration {
    const { storage, qualifiers, constant } = head;
    let { name, type } = this.declarator(head.type);
    let value: Expression | undefined;
    if (this.cursor.accept("=")) {
      if (qualifiers)
        throw new Fault(`\`${name.text}\` is set from outside, so it takes no initialiser.`, name.at);
      if (contains(type, "array")) this.expressions.typing.since300("Initialising an array", name.at);
      value = this.expressions.assignment();
      if (type.element && !type.rows && type.element === value.type.element) type = value.type;
      requireType(value, type, `The value of \`${name.text}\``);
    }
    requireLength(type, name);
    if (constant && !value?.constant)
      throw new Fault(`The const \`${name.text}\` needs a constant value.`, name.at);
    if (contains(type, "sampler") && storage !== "uniform") {
      throw new Fault("A sampler has to be a uniform or a parameter.", name.at);
    }
    const variable: Variable = {
      source: name.text,
      key: this.uniqueKey(this.owner + name.text),
      type,
      storage,
      qualifiers,
      precision: this.precisionOf(type, head.precision, name.at),
      constant: constant ? value : undefined,
      readOnly: constant || storage === "uniform" || storage === "input",
    };
    this.cursor.declare(name, { variable });
    return { kind: "declare", at: name.at, variable, value };
  }
}

export function requireLength(type: Type, name: Token): void {
  if (type.element && !type.rows) throw new Fault(`The array \`${name.text}\` needs a length.`, name.at);
}
