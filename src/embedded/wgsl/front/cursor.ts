import { Fault } from "../../shader/fault.ts";
import { TokenCursor } from "../../shader/token-cursor.ts";
import type { Expression, Routine } from "../../shader/tree.ts";
import type { Type } from "../../shader/types.ts";
import type { Token } from "./tokens.ts";

/** The specification's keywords and reserved words. */
export const RESERVED = new Set(
  (
    "_ alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if " +
    "let loop override requires return struct switch true var while NULL Self abstract active alignas alignof as asm " +
    "asm_fragment async attribute auto await become cast catch class co_await co_return co_yield coherent column_major " +
    "common compile compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete " +
    "demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough filter final " +
    "finally friend from fxgroup get goto groupshared highp impl implements import inline instanceof interface layout " +
    "lowp macro macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept noinline " +
    "nointerpolation non_coherent noncoherent noperspective null nullptr of operator package packoffset partition pass " +
    "patch pixelfragment precise precision premerge priv protected pub public readonly ref regardless register " +
    "reinterpret_cast require resource restrict self set shared sizeof smooth snorm static static_assert static_cast " +
    "std subroutine super target template this thread_local throw trait try type typedef typeid typename typeof union " +
    "unless unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly yield"
  ).split(" "),
);

/** A type, or a pointer to it. */
export interface Specified {
  type: Type;
  space?: string;
}

export type Meaning = { value: Expression } | Specified | { routine: Routine };

/** The parser's place in the tokens, and what names mean there. */
export class Cursor extends TokenCursor<Token> {
  private scopes: Map<string, Meaning>[] = [];
  private readonly findGlobal: (name: Token) => Meaning | undefined;

  constructor(tokens: Token[], findGlobal: (name: Token) => Meaning | undefined) {
    super([...tokens, { kind: "end", text: "", at: tokens.at(-1)?.at ?? 0, hot: false }]);
    this.findGlobal = findGlobal;
  }

  /** The brackets of a template list are `<:` and `:>` here. */
  override sees(...texts: string[]): boolean {
    const { kind, text } = this.peek();
    return texts.includes(kind === "open" ? "<:" : kind === "close" ? ":>" : text);
  }

  override expect(text: string): Token {
    return super.expect(text, text.length > 1 ? text.replace(":", "") : text);
  }

  /** Takes the first character of a token such as `--`, and leaves the second. */
  split(): Token {
    const token = this.peek();
    this.tokens[this.next] = { ...token, text: token.text.slice(1), at: token.at + 1 };
    return { ...token, text: token.text[0] };
  }

  override unexpected(wanted: string): Fault {
    const hint = " With a later `>` it makes a template list: put the comparison in brackets.";
    return super.unexpected(wanted, this.peek().kind === "open" ? hint : "");
  }

  /** Takes a name that is being declared. */
  newName(): Token {
    return this.declaredName((text) => RESERVED.has(text) || text.startsWith("__"));
  }

  /** Items between brackets, with commas between them and perhaps one after. */
  list<T>(open: string, close: string, parse: () => T): T[] {
    const items: T[] = [];
    this.expect(open);
    while (!this.sees(close)) {
      items.push(parse());
      if (!this.accept(",")) break;
    }
    this.expect(close);
    return items;
  }

  scoped<T>(parse: () => T): T {
    this.scopes.push(new Map());
    const result = parse();
    this.scopes.pop();
    return result;
  }

  /** Reads a module-scope declaration, which may stand anywhere, and comes back. */
  elsewhere<T>(start: number, parse: () => T): T {
    const { next, scopes } = this;
    [this.next, this.scopes] = [start, []];
    const result = this.nested(parse);
    [this.next, this.scopes] = [next, scopes];
    return result;
  }

  meaningOf(name: Token): Meaning | undefined {
    return this.scopes.findLast((scope) => scope.has(name.text))?.get(name.text) ?? this.findGlobal(name);
  }

  declare({ text, at }: Token, meaning: Meaning): void {
    const scope = this.scopes[this.scopes.length - 1];
    if (scope.has(text)) throw new Fault(`\`${text}\` is already declared here.`, at);
    scope.set(text, meaning);
  }
}
