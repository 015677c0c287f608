import { noEffects } from "../../shader/effects.ts";
import { Fault } from "../../shader/fault.ts";
import type { Routine, Storage, Variable } from "../../shader/tree.ts";
import { contains, structType, type Type, VOID, withoutArray } from "../../shader/types.ts";
import type { Shader } from "../tree.ts";
import { BUILTIN_FUNCTIONS, REDECLARABLE } from "./builtins.ts";
import type { Cursor } from "./cursor.ts";
import { DeclarationParser, type Head, requireLength } from "./parse-declaration.ts";
import type { ExpressionParser } from "./parse-expression.ts";
import { StatementParser } from "./parse-statement.ts";
import type { Token } from "./tokens.ts";
import { typeList } from "./typing.ts";

/** Parses what stands outside functions, into the shader that it is given. */
export class TopLevelParser {
  private readonly cursor: Cursor;
  private readonly expressions: ExpressionParser;
  private readonly declarations: DeclarationParser;
  private readonly shader: Shader;
  /** What statements such as `layout(std140) uniform;` have said so far, as the qualifiers of a block. */
  private blockDefaults = ["uniform"];

  constructor(cursor: Cursor, expressions: ExpressionParser, shader: Shader) {
    this.cursor = cursor;
    this.expressions = expressions;
    this.declarations = new DeclarationParser(cursor, expressions, shader);
    this.shader = shader;
  }

  parse(): void {
    while (this.cursor.peek().kind !== "end") {
      if (!this.cursor.accept(";") && !this.declarations.precisionStatement()) this.item();
    }
  }

  private item(): void {
    const { cursor, declarations } = this;
    const first = cursor.peek();
    const constant = cursor.accept("const") !== undefined;
    const { storage, qualifiers } = this.qualifiers();
    const isName = cursor.peek().kind === "name" && !cursor.typeAt();
    const opensBlock = storage === "uniform" && cursor.peek(1).text === "{" && !cursor.sees("struct");
    if (isName && qualifiers.join() === "invariant") this.invariants();
    else if (isName && opensBlock) this.block(this.withDefaults(qualifiers));
    else if (storage === "uniform" && qualifiers[0] === "layout" && cursor.accept(";")) {
      this.blockDefaults = this.withDefaults(qualifiers);
    } else if (qualifiers.length && (constant || storage === "global")) {
      throw new Fault("These qualifiers don't go together.", first.at);
    } else {
      const head: Head = { ...declarations.specifier(), constant, storage };
      if (!constant && storage === "global" && cursor.peek(1).text === "(") this.function(head, first);
      else this.variables(head, qualifiers);
    }
  }

  private variables(head: Head, qualifiers: string[]): void {
    if (head.storage !== "global") {
      head.qualifiers = qualifiers;
      keepNamesOf(head.type);
    }
    for (const declaration of this.declarations.variables(head)) this.shader.globals.push(declaration);
  }

  private layout(): string[] {
    const { cursor } = this;
    if (!cursor.sees("layout") || cursor.peek(1).text !== "(") return [];
    this.expressions.typing.since300("`layout`", cursor.peek().at);
    const tokens = [cursor.take().text, cursor.take().text];
    do {
      if (cursor.peek().kind !== "name") throw cursor.unexpected("a layout qualifier");
      tokens.push(cursor.take().text);
      if (cursor.accept("=")) tokens.push("=", `${this.expressions.constantInteger("A location").head}`);
      tokens.push(cursor.peek().text);
    } while (cursor.accept(","));
    cursor.expect(")");
    return tokens;
  }

  private qualifiers(): { storage: Storage; qualifiers: string[] } {
    const { cursor, shader } = this;
    const qualifiers = this.layout();
    while (cursor.sees("invariant", "flat", "smooth", "centroid")) {
      const { text, at } = cursor.take();
      if (text !== "invariant") this.expressions.typing.since300(`\`${text}\``, at);
      if (text !== "smooth") qualifiers.push(text);
    }
    const word = cursor.accept("uniform", "attribute", "varying", "in", "out");
    if (!word) return { storage: "global", qualifiers };
    const { text, at } = word;
    if (text === "in" || text === "out") this.expressions.typing.since300(`A global \`${text}\``, at);
    else if (text !== "uniform" && shader.version === 300) {
      throw new Fault(`\`${text}\` is gone from GLSL ES 3.00: use \`in\` or \`out\`.`, at);
    }
    const writes = text === "out" || (text === "varying" && shader.stage === "vertex");
    return {
      storage: text === "uniform" ? text : writes ? "output" : "input",
      qualifiers: [...qualifiers, text],
    };
  }

  /** One `layout` list with the defaults first, since a later entry overrides an earlier one. */
  private withDefaults(qualifiers: string[]): string[] {
    const defaults = this.blockDefaults;
    if (defaults[0] !== "layout") return qualifiers;
    return qualifiers[0] === "layout" ? [...defaults.slice(0, -2), ",", ...qualifiers.slice(2)] : defaults;
  }

  private invariants(): void {
    do {
      const { text, at } = this.cursor.take();
      const meaning = this.cursor.meaningOf(text);
      if (!meaning || !("variable" in meaning)) throw new Fault(`\`${text}\` is not declared.`, at);
      this.shader.invariants.push(meaning.variable);
    } while (this.cursor.accept(","));
    this.cursor.expect(";");
  }

  private block(qualifiers: string[]): void {
    const { cursor, declarations } = this;
    const { text: name, at } = cursor.newName();
    this.expressions.typing.since300("A uniform block", at);
    const members = declarations
      .fields(name, () => this.layout())
      .map((field): Variable => ({ ...field, kept: true, storage: "uniform", readOnly: true }));
    for (const member of members) keepNamesOf(member.type);
    let instance: Variable | undefined;
    if (!cursor.sees(";")) {
      const declared = declarations.declarator(
        structType({ source: name, key: name, kept: true, fields: members }),
      );
      const source = declared.name.text;
      instance = { source, key: source, kept: true, type: declared.type, storage: "uniform", readOnly: true };
    }
    for (const variable of instance ? [instance] : members)
      cursor.declare({ text: variable.source, at }, { variable });
    cursor.expect(";");
    this.shader.blocks.push({ at, qualifiers, name, members, instance });
  }

  private parameter(): Variable {
    const { cursor, declarations } = this;
    const readOnly = cursor.accept("const") !== undefined;
    const direction = (cursor.accept("in", "out", "inout")?.text ?? "in") as Variable["direction"];
    const start = cursor.peek();
    const specified = declarations.specifier(true);
    const declared = cursor.peek().kind === "name" ? declarations.declarator(specified.type) : undefined;
    const type = declared?.type ?? this.expressions.brackets(specified.type);
    if (type === VOID) throw new Fault("A parameter can't be void.", start.at);
    requireLength(type, declared?.name ?? start);
    const source = declared?.name.text ?? "unnamed";
    const precision = declarations.precisionOf(type, specified.precision, start.at);
    const key = declarations.uniqueKey(declarations.owner + source);
    const variable: Variable = { source, key, type, storage: "parameter", precision, direction, readOnly };
    if (declared) cursor.declare(declared.name, { variable });
    return variable;
  }

  /** The overloads of a name so far. */
  private overloads(name: Token): Routine[] {
    if (
      this.shader.version === 300 &&
      BUILTIN_FUNCTIONS[300].has(name.text) &&
      !REDECLARABLE.test(name.text)
    ) {
      throw new Fault(
        `\`${name.text}\` is a built-in function of GLSL ES 3.00, so it can't be declared.`,
        name.at,
      );
    }
    const meaning = this.cursor.meaningOf(name.text);
    if (meaning && "routines" in meaning) return meaning.routines;
    const routines: Routine[] = [];
    this.cursor.declare(name, { routines });
    return routines;
  }

  private function({ type: returns, precision: explicit }: Head, first: Token): void {
    const { cursor, declarations, shader } = this;
    const name = cursor.newName();
    requireLength(returns, name);
    if (contains(returns, "sampler")) throw new Fault("A function can't return a sampler.", name.at);
    const precision = declarations.precisionOf(returns, explicit, name.at);
    const routines = this.overloads(name);
    declarations.owner = `${name.text}/`;
    cursor.scoped(() => {
      const parameters = cursor.list(() => this.parameter());
      let routine = routines.find((other) => typeList(other.parameters) === typeList(parameters));
      if (!routine) {
        const key = declarations.uniqueKey(name.text);
        routine = { source: name.text, key, returns, precision, parameters, effects: noEffects() };
        routines.push(routine);
      }
      const differs = routine.parameters.some(
        ({ direction }, index) => direction !== parameters[index].direction,
      );
      if (routine.returns !== returns || differs) {
        throw new Fault(`\`${name.text}\` was declared differently before.`, name.at);
      }
      routine.hot ||= first.hot;
      if (cursor.accept(";")) return;
      if (shader.functions.some((definition) => definition.routine === routine)) {
        throw new Fault(`\`${name.text}\` is already defined.`, name.at);
      }
      routine.parameters = parameters;
      const statements = new StatementParser(cursor, this.expressions, declarations, routine);
      // In 1.00 a local may hide a parameter.
      const body = shader.version === 100 ? cursor.scoped(() => statements.braces()) : statements.braces();
      shader.functions.push({ routine, at: name.at, end: cursor.peek(-1).at + 1, body });
    });
    declarations.owner = "";
  }
}

/** The script spells out a uniform struct's fields, and both stages have to agree on its name. */
function keepNamesOf(type: Type): void {
  const { struct } = withoutArray(type);
  if (!struct || struct.kept) return;
  struct.kept = true;
  for (const field of struct.fields) {
    field.kept = true;
    keepNamesOf(field.type);
  }
}
