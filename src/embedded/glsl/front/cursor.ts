import { Fault } from "../../shader/fault.ts";
import { TokenCursor } from "../../shader/token-cursor.ts";
import type { Routine, Variable } from "../../shader/tree.ts";
import type { Precision, Type } from "../../shader/types.ts";
import type { Version } from "../tree.ts";
import { BUILTIN_TYPES, firstVersionOf } from "../types.ts";
import type { Token } from "./tokens.ts";

const words = (text: string): string[] => text.split(" ");

const RESERVED_IN_BOTH = words(
  "attribute const uniform varying break continue do for while if else in out inout true false lowp mediump " +
    "highp precision invariant discard return struct switch default flat asm class union enum typedef template " +
    "this goto inline noinline volatile public static extern external interface long short double half fixed " +
    "unsigned superp input output sizeof cast namespace using",
);
export const RESERVED: Record<Version, Set<string>> = {
  100: new Set([...RESERVED_IN_BOTH, "packed"]),
  300: new Set([
    ...RESERVED_IN_BOTH,
    ...words("layout centroid smooth case coherent restrict readonly writeonly resource noperspective patch"),
    ...words("sample subroutine common partition active filter"),
  ]),
};

export type Meaning = { variable: Variable } | { type: Type } | { routines: Routine[] };

interface Scope {
  names: Map<string, Meaning>;
  precisions: Record<string, Precision>;
}

/** The parser's place in the tokens, and what names mean there. */
export class Cursor extends TokenCursor<Token> {
  readonly version: Version;
  private readonly scopes: Scope[];

  constructor(tokens: Token[], version: Version, precisions: Record<string, Precision>) {
    const at = tokens.at(-1)?.at ?? 0;
    super([...tokens, { kind: "end", text: "", at, startsLine: true, spaced: true, hot: false }]);
    this.version = version;
    this.scopes = [{ names: new Map(), precisions: { ...precisions } }];
  }

  override unexpected(wanted: string): Fault {
    const { text, at } = this.peek();
    return text === "/*" ? new Fault("This comment is never closed.", at) : super.unexpected(wanted);
  }

  /** Takes a name that is being declared. */
  newName(): Token {
    return this.declaredName((text) => {
      const type = BUILTIN_TYPES.get(text);
      const isType = type && firstVersionOf(type) <= this.version;
      return isType || RESERVED[this.version].has(text) || /^(gl|_?webgl)_/.test(text);
    });
  }

  /** Parameters or arguments, with their brackets. */
  list<T>(parse: () => T): T[] {
    const items: T[] = [];
    this.expect("(");
    if (this.peek(1).text === ")") this.accept("void");
    if (!this.sees(")")) {
      do items.push(parse());
      while (this.accept(","));
    }
    this.expect(")");
    return items;
  }

  scoped<T>(parse: () => T): T {
    this.scopes.push({ names: new Map(), precisions: { ...this.precisions } });
    const result = parse();
    this.scopes.pop();
    return result;
  }

  /** The default precisions in force, which a `precision` statement writes to. */
  get precisions(): Record<string, Precision> {
    return this.scopes[this.scopes.length - 1].precisions;
  }

  meaningOf(name: string): Meaning | undefined {
    return this.scopes.findLast((scope) => scope.names.has(name))?.names.get(name);
  }

  declare({ text, at }: Pick<Token, "text" | "at">, meaning: Meaning): void {
    const { names } = this.scopes[this.scopes.length - 1];
    if (names.has(text)) throw new Fault(`\`${text}\` is already declared here.`, at);
    names.set(text, meaning);
  }

  /** The type that a token names. Those of a later version count, so that the message can say so. */
  typeAt(ahead = 0): Type | undefined {
    const { text } = this.peek(ahead);
    const meaning = this.meaningOf(text);
    if (meaning) return "type" in meaning ? meaning.type : undefined;
    return BUILTIN_TYPES.get(text);
  }
}
