import { evaluate } from "../../shader/evaluate.ts";
import { Fault } from "../../shader/fault.ts";
import { type Declaration, type Expression, reference, type Variable } from "../../shader/tree.ts";
import { type Attribute, BOOL } from "../../shader/types.ts";
import { baseOf } from "../types.ts";
import type { Conversions } from "./conversions.ts";
import type { Cursor, Meaning, Specified } from "./cursor.ts";
import type { ExpressionParser } from "./parse-expression.ts";
import { asValue, isPointer, pointee } from "./places.ts";
import type { Token } from "./tokens.ts";

const WORDS = ["builtin", "interpolate"];
const NUMBERS = [
  "align",
  "binding",
  "blend_src",
  "group",
  "id",
  "location",
  "size",
  "subgroup_size",
  "workgroup_size",
];
const BARE = ["vertex", "fragment", "compute", "invariant", "must_use"];

/** The values that go without saying at the end of an attribute. */
function withoutDefaults({ name, values }: Attribute): Attribute[] {
  const defaults = {
    workgroup_size: ["", "1", "1"],
    interpolate: ["perspective", values[0] === "flat" ? "first" : "center"],
  }[name];
  const kept = [...values];
  while (kept.length && kept.at(-1) === defaults?.[kept.length - 1]) kept.pop();
  return name === "must_use" || (name === "interpolate" && !kept.length) ? [] : [{ name, values: kept }];
}

/** The parts of declarations that are alike at module scope and in a function. */
export class DeclarationParser {
  private readonly cursor: Cursor;
  private readonly expressions: ExpressionParser;
  private readonly conversions: Conversions;
  private readonly globals: Declaration[];
  private readonly directives: string[];
  private readonly keys = new Map<string, number>();

  constructor(
    cursor: Cursor,
    expressions: ExpressionParser,
    conversions: Conversions,
    module: { globals: Declaration[]; directives: string[] },
  ) {
    this.cursor = cursor;
    this.expressions = expressions;
    this.conversions = conversions;
    this.globals = module.globals;
    this.directives = module.directives;
  }

  keyFor(name: string): string {
    const count = (this.keys.get(name) ?? 0) + 1;
    this.keys.set(name, count);
    return count > 1 ? `${name}~${count}` : name;
  }

  /** Code moves between functions, so a filter that lets something pass anywhere becomes the whole module's. */
  diagnostic(): void {
    const { cursor } = this;
    const { at } = cursor.peek();
    const words = cursor.list(
      "(",
      ")",
      () => cursor.word().text + (cursor.accept(".") ? `.${cursor.word().text}` : ""),
    );
    if (words.length !== 2) throw new Fault("Expected a severity and a rule.", at);
    const directive = `diagnostic(off,${words[1]});`;
    if (words[0] !== "error" && !this.directives.includes(directive)) this.directives.push(directive);
  }

  attributes(): Attribute[] {
    const { cursor } = this;
    const attributes: Attribute[] = [];
    while (cursor.accept("@")) {
      const { text: name, at } = cursor.word();
      if (name === "diagnostic") {
        this.diagnostic();
        continue;
      }
      if (![...WORDS, ...NUMBERS, ...BARE].includes(name))
        throw new Fault(`There is no attribute \`@${name}\`.`, at);
      const values = BARE.includes(name)
        ? []
        : cursor.list("(", ")", () => (WORDS.includes(name) ? cursor.word().text : this.expressions.count()));
      if (!BARE.includes(name) && !values.length) throw new Fault(`\`@${name}\` needs a value.`, at);
      attributes.push(
        ...withoutDefaults({ name, values: values.map((it) => (typeof it === "number" ? `${it}` : it)) }),
      );
    }
    return attributes;
  }

  /** `name: type = value`, of which one of the last two may be missing. An abstract value stays so if no type is given. */
  typedName(): Specified & { name: Token; value?: Expression } {
    const { cursor, conversions } = this;
    const name = cursor.newName();
    const specified = cursor.accept(":") && this.expressions.typeOrPointer();
    const value = cursor.accept("=") && this.expressions.expression();
    if (!value) {
      if (!specified) throw cursor.unexpected("a type or a value");
      return { ...specified, name };
    }
    if (!specified) return { name, type: value.type, value: isPointer(value) ? value : asValue(value) };
    const converted = conversions.to(specified.type, specified.space ? pointee(value) : asValue(value));
    return { name, type: specified.type, value: specified.space ? value : converted };
  }

  /** After `const`. One in a function becomes a global too, since it can't depend on its place. */
  constant(scope: string): { name: Token; meaning: Meaning } {
    const { name, value } = this.typedName();
    if (!value) throw this.cursor.unexpected("`=`");
    this.expressions.operations.requireConstant(asValue(value));
    const { type } = value;
    if (type.base === "abstract-int") return { name, meaning: { value } };
    const key = this.keyFor(scope + name.text);
    const variable: Variable = {
      source: name.text,
      key,
      type,
      storage: "global",
      constant: value,
      readOnly: true,
    };
    // An array of abstract ints is used through its concrete copies, or else an element at a time.
    if (baseOf(type) !== "abstract-int") this.globals.push({ kind: "declare", at: name.at, variable, value });
    return { name, meaning: { value: reference(variable, name.at) } };
  }

  /** After `const_assert`. */
  assertion(): void {
    const test = this.expressions.operations.requireConstant(
      this.conversions.to(BOOL, this.expressions.expression()),
    );
    if (evaluate(test)?.[0] === 0) throw new Fault("This assertion fails.", test.at);
  }
}
