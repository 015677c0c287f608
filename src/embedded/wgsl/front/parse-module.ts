import { noEffects } from "../../shader/effects.ts";
import { Fault, MAX_DEPTH } from "../../shader/fault.ts";
import { node, type Routine, reference, type Variable } from "../../shader/tree.ts";
import { type Attribute, type Field, structType, type Type, VOID, withoutArray } from "../../shader/types.ts";
import { someStatement } from "../../shader/walk.ts";
import { attributeOf, isConstExpression, type Shader, stageOf } from "../tree.ts";
import { concreteOf, isConstructible, nameOf } from "../types.ts";
import { builtinUse, Calls } from "./calls.ts";
import { Conversions } from "./conversions.ts";
import { Cursor, type Meaning } from "./cursor.ts";
import { DeclarationParser } from "./parse-declaration.ts";
import { ExpressionParser } from "./parse-expression.ts";
import { type Parsers, StatementParser } from "./parse-statement.ts";
import { asValue, inMemory, pointerTo } from "./places.ts";
import { isWritableTexture } from "./textures.ts";
import type { Token } from "./tokens.ts";

const KEYWORDS = ["var", "const", "override", "alias", "struct", "fn", "const_assert"];
const SPACES = ["private", "workgroup", "uniform", "storage", "storage,read_write", "immediate"];
/** The most members that a struct may have, with those of the structs in it, so that walking a type stays quick. */
const MAX_MEMBERS = 16_383;

function isShared({ space, type }: Pick<Variable, "space" | "type">): boolean {
  return space === "workgroup" || space === "storage,read_write" || isWritableTexture(type);
}

interface Entry {
  start: number;
  meaning?: Meaning | "open";
}

/** Declarations may stand in any order, so each is found first, and read when something needs it. */
export class ModuleParser {
  private readonly parsers: Parsers;
  private readonly cursor: Cursor;
  private readonly shader: Shader;
  private readonly overridden: ReadonlySet<string> | undefined;
  private readonly entries = new Map<string, Entry>();
  private readonly extents = new Map<Type, { members: number; depth: number }>();

  constructor(tokens: Token[], shader: Shader, overridden: ReadonlySet<string> | undefined) {
    this.overridden = overridden;
    const cursor = new Cursor(tokens, (name) => this.meaningOf(name));
    const conversions = new Conversions(shader.globals);
    const calls = new Calls(conversions);
    const expressions = new ExpressionParser(cursor, conversions, calls);
    const declarations = new DeclarationParser(cursor, expressions, conversions, shader);
    this.parsers = { cursor, conversions, calls, expressions, declarations };
    this.cursor = cursor;
    this.shader = shader;
  }

  parse(): void {
    const { cursor } = this;
    this.directives();
    const found: { start: number; name?: Token }[] = [];
    while (cursor.peek().kind !== "end") {
      if (cursor.accept(";")) continue;
      const [start, name] = [cursor.next, this.skipDeclaration()];
      if (name && this.entries.has(name.text))
        throw new Fault(`\`${name.text}\` is already declared here.`, name.at);
      if (name) this.entries.set(name.text, { start });
      found.push({ start, name });
    }
    for (const { start, name } of found) {
      if (name) this.meaningOf(name);
      else cursor.elsewhere(start + 1, () => [this.parsers.declarations.assertion(), cursor.expect(";")]);
    }
    this.shader.dereferences = this.parsers.expressions.dereferences;
  }

  /** `requires` only makes a browser refuse sooner what it would refuse anyway. */
  private directives(): void {
    const { cursor } = this;
    for (
      let keyword = cursor.peek();
      cursor.accept("enable", "requires", "diagnostic");
      keyword = cursor.peek()
    ) {
      const names: string[] = [];
      if (keyword.text === "diagnostic") this.parsers.declarations.diagnostic();
      else {
        do names.push(cursor.word().text);
        while (cursor.accept(",") && !cursor.sees(";"));
      }
      cursor.expect(";");
      if (keyword.text === "enable") this.shader.directives.push(`enable ${names.join()};`);
    }
  }

  private skipTo(close: string, open: string): void {
    for (let depth = 0; ; this.cursor.take()) {
      if (this.cursor.peek().kind === "end") throw this.cursor.unexpected(`\`${close.replace(":", "")}\``);
      depth += this.cursor.sees(open) ? 1 : this.cursor.sees(close) ? -1 : 0;
      if (depth <= 0 && this.cursor.accept(close)) return;
    }
  }

  /** Gives the name that it declares. */
  private skipDeclaration(): Token | undefined {
    const { cursor } = this;
    const hasAttributes = cursor.sees("@");
    while (cursor.accept("@")) if (cursor.word() && cursor.sees("(")) this.skipTo(")", "(");
    if (!cursor.sees(...(hasAttributes ? ["var", "override", "fn"] : KEYWORDS)))
      throw cursor.unexpected("a declaration");
    const { text } = cursor.take();
    if (text === "var" && cursor.sees("<:")) this.skipTo(":>", "<:");
    const name = text === "const_assert" ? undefined : cursor.word();
    if (text === "fn" || text === "struct") this.skipTo("}", "{");
    else this.skipTo(";", "none");
    return name;
  }

  private meaningOf({ text, at }: Token): Meaning | undefined {
    const entry = this.entries.get(text);
    if (!entry) return undefined;
    if (entry.meaning === "open") throw new Fault(`\`${text}\` depends on itself, which WGSL forbids.`, at);
    if (entry.meaning) return entry.meaning;
    entry.meaning = "open";
    entry.meaning = this.cursor.elsewhere(entry.start, () => this.declaration());
    return entry.meaning;
  }

  private declaration(): Meaning {
    const { cursor } = this;
    const first = cursor.peek();
    const attributes = this.parsers.declarations.attributes();
    const keyword = cursor.take();
    if (keyword.text === "struct") return { type: this.struct() };
    if (keyword.text === "fn")
      return { routine: cursor.scoped(() => this.function(attributes, first.at, first.hot || keyword.hot)) };
    let meaning: Meaning;
    if (keyword.text === "const") meaning = this.parsers.declarations.constant("").meaning;
    else if (keyword.text === "alias") {
      cursor.newName();
      cursor.expect("=");
      meaning = this.parsers.expressions.typeOrPointer();
    } else meaning = this.global(keyword, attributes);
    cursor.expect(";");
    return meaning;
  }

  private global(keyword: Token, attributes: Attribute[]): Meaning {
    const { cursor } = this;
    const { declarations, conversions, calls } = this.parsers;
    const words =
      keyword.text === "var" && cursor.sees("<:")
        ? cursor.list("<:", ":>", () => cursor.word().text)
        : undefined;
    const space = words?.join().replace(/^storage,read$/, "storage");
    const { name, type: given, value: initial, space: isPointer } = declarations.typedName();
    const type = concreteOf(given);
    const isOverride = keyword.text === "override";
    const fits = isOverride
      ? type.kind === "scalar"
      : type.kind === "sampler"
        ? space === undefined
        : SPACES.includes(space ?? "");
    if (!fits || isPointer)
      throw new Fault(
        `A module's \`${keyword.text}${words ? `<${words}>` : ""}\` can't be ${nameOf(type)}.`,
        name.at,
      );
    const value = initial && conversions.to(type, asValue(initial));
    if (value && !(value.constant && (isOverride || space === "private")))
      throw new Fault(
        "Only a private variable or an override takes a value here, and only a constant.",
        value.at,
      );
    const variable: Variable = {
      source: name.text,
      key: declarations.keyFor(name.text),
      type,
      storage: space === "private" ? "global" : "uniform",
      space,
      attributes,
      readOnly: !isShared({ space, type }) && space !== "private",
    };
    if (isShared(variable)) calls.share(variable);
    const id = attributeOf(variable, "id")?.[0] ?? name.text;
    if (
      isOverride &&
      value &&
      isConstExpression(value) &&
      typeof id === "string" &&
      this.overridden?.has(id) === false
    ) {
      Object.assign(variable, { storage: "global", constant: value, attributes: undefined });
      this.shader.hasFixedOverrides = true;
    } else if (isOverride) {
      variable.constant = node("builtin", builtinUse("override", []), [], type, name.at);
      variable.stays = true;
    } else inMemory(variable);
    this.shader.globals.push({ kind: "declare", at: name.at, variable, value });
    return { value: reference(variable, name.at) };
  }

  private struct(): Type {
    const { cursor } = this;
    const { text: source, at } = cursor.newName();
    const seen = new Set<string>();
    const fields = cursor.list("{", "}", (): Field => {
      const attributes = this.parsers.declarations.attributes();
      const name = cursor.newName();
      cursor.expect(":");
      const type = this.parsers.expressions.type();
      if (seen.has(name.text)) throw new Fault(`\`${name.text}\` is already declared here.`, name.at);
      if (type.kind === "sampler") throw new Fault(`A struct can't hold ${nameOf(type)}.`, name.at);
      seen.add(name.text);
      return { source: name.text, key: `${source}.${name.text}`, type, attributes };
    });
    const innermost = (type: Type): Type => (type.element ? innermost(withoutArray(type)) : type);
    const inner = fields.map(({ type }) => this.extents.get(innermost(type)) ?? { members: 1, depth: 0 });
    const members = inner.reduce((sum, it) => sum + it.members, 0);
    const depth = 1 + Math.max(...inner.map((it) => it.depth));
    if (!members || members > MAX_MEMBERS || depth > MAX_DEPTH)
      throw new Fault(
        `A struct has from 1 to ${MAX_MEMBERS} members in all, nested at most ${MAX_DEPTH} deep.`,
        at,
      );
    const type = structType({ source, key: source, fields });
    this.extents.set(type, { members, depth });
    this.shader.structs.push(type);
    return type;
  }

  private function(attributes: Attribute[], at: number, hot: boolean): Routine {
    const { cursor } = this;
    const { declarations, expressions } = this.parsers;
    const { text: source, at: nameAt } = cursor.newName();
    const declared = cursor.list("(", ")", () => {
      const attributes = declarations.attributes();
      const name = cursor.newName();
      cursor.expect(":");
      const { type, space } = expressions.typeOrPointer();
      if (!space && type.kind !== "sampler" && !isConstructible(type))
        throw new Fault(`A parameter can't be ${nameOf(type)}.`, name.at);
      const key = declarations.keyFor(`${source}/${name.text}`);
      const variable: Variable = {
        source: name.text,
        key,
        type,
        storage: "parameter",
        direction: space ? "inout" : "in",
        space,
        attributes,
      };
      return { name, variable };
    });
    const hasResult = cursor.accept("->");
    const returnAttributes = hasResult && declarations.attributes();
    const returns = hasResult ? expressions.type() : VOID;
    if (hasResult && !isConstructible(returns))
      throw new Fault(`A function can't return ${nameOf(returns)}.`, hasResult.at);
    for (const { name, variable } of declared) {
      const value = reference(variable, name.at);
      // It stands for memory that a barrier or another invocation may change.
      if (isShared(variable)) this.parsers.calls.share(variable);
      cursor.declare(name, {
        value: variable.space ? pointerTo(reference(inMemory(variable), name.at), name.at) : value,
      });
    }
    const parameters = declared.map(({ variable }) => variable);
    const routine: Routine = {
      source,
      key: source,
      returns,
      parameters,
      effects: noEffects(),
      hot,
      attributes,
      returnAttributes,
    };
    routine.isEntry = stageOf(routine) !== undefined;
    const body = new StatementParser(this.parsers, routine).braces();
    if (hasResult && !someStatement(body, ({ kind }) => kind === "return"))
      throw new Fault(`\`${source}\` has to return a value.`, nameAt);
    this.shader.functions.push({ routine, at, end: cursor.peek(-1).at + 1, body });
    return routine;
  }
}
