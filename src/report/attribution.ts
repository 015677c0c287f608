import type { Source } from "../program/program.ts";
import { offsetIn, type TextFile } from "../text/text-file.ts";
import { indexAt } from "./heat-queries.ts";
import type { Span } from "./heat-types.ts";
import { type InnerPlace, innerPlaces } from "./inner-places.ts";
import { closes, ownPunctuation } from "./own-punctuation.ts";
import { type Token, tokensInside, tokensOf } from "./tokens.ts";

export type Located = Pick<Source, "code" | "embedded" | "texts" | "locate">;

export interface LexedFile extends TextFile {
  tokens: Token[];
}

/** A token of the readable source. */
export interface Written {
  file: LexedFile;
  index: number;
}

/** A stretch of the minified text. */
export interface Traced extends Span {
  /** Its offset in the program's code, or -1. */
  origin: number;
  written: Written | undefined;
}

const PIECE = /[\w$.]+|\+\+|--|=>|(?:\*\*|<<|>>>?|&&|\|\||\?\?|[=!]=|[-+*/%&|^<>])=?|./gs;
/** Text between quotes, or between the substitutions of a template. */
const QUOTED = /["'`}]([^"'`]{2,}?)(?:["'`]|\$\{)/;
/** How many tokens on either side of a template's origin may hold a part of it. */
const TEMPLATE_REACH = 24;
const MAP_REACH = 16;

/** Leads from a program's code, and from the text made of it, to the tokens that the author wrote. */
export class Attribution {
  readonly files = new Map<string, LexedFile>();
  private readonly source: Located;
  private readonly anchors = new Map<number, Written | undefined>();
  /** For each origin and punctuator, the tokens that it may stand for, next one first. */
  private readonly turns = new Map<string, number[]>();

  private readonly inner: Map<number, InnerPlace>;

  /** A string that some of the `origins` lie inside is split into the tokens of its own language. */
  constructor(source: Located, origins: Iterable<number> = []) {
    this.source = source;
    for (const { path, text } of source.texts()) {
      // Styles are a part of the markup, which counts with the container.
      if (/\.css$/i.test(path)) continue;
      this.files.set(path, { path, text, tokens: tokensOf(path, text) });
    }
    this.inner = innerPlaces(source, this.files, origins);
    const opened = new Set(
      [...this.inner.values()].map(({ path, offset }) => {
        const tokens = this.files.get(path)?.tokens ?? [];
        return tokens[indexAt(tokens, offset)];
      }),
    );
    for (const file of opened.size > 0 ? this.files.values() : [])
      file.tokens = file.tokens.flatMap((token) => (opened.has(token) ? tokensInside(token) : token));
  }

  /** The token at an offset of the code. */
  tokenAt(origin: number): Written | undefined {
    const inner = this.inner.get(origin);
    const home = inner && this.files.get(inner.path);
    if (inner && home) return { file: home, index: Math.max(indexAt(home.tokens, inner.offset), 0) };
    if (!this.anchors.has(origin)) {
      const position = origin < 0 ? undefined : this.source.locate(origin);
      const file = position && this.files.get(position.file);
      const index = file ? indexAt(file.tokens, offsetIn(file, position.line, position.column)) : -1;
      this.anchors.set(origin, file && index >= 0 ? this.onPunctuator(origin, { file, index }) : undefined);
    }
    return this.anchors.get(origin);
  }

  /** Cuts a text into stretches that each come from one token. */
  trace(text: string, origins: Int32Array): Traced[] {
    const traced: Traced[] = [];
    for (let start = 0, end = 1; start < text.length; start = end++) {
      const origin = origins[start];
      while (end < text.length && origins[end] === origin) end++;
      const anchor = this.tokenAt(origin);
      const content = QUOTED.exec(text.slice(start, end))?.[1];
      const quoted =
        stringNear(anchor, content) ??
        stringNear(this.tokenAt(origins[end] ?? -1), content) ??
        (anchor?.file.tokens[anchor.index].kind === "string" ? anchor : undefined);
      if (quoted) {
        traced.push({ start, end, origin, written: quoted });
        continue;
      }
      for (const { 0: piece, index } of text.slice(start, end).matchAll(PIECE)) {
        // The separators and brackets that the compiler added go with what they end.
        const isAdded = origin < 0 ? /^\W/.test(piece) : /^[,; ]/.test(piece) || closes(piece);
        const own = anchor && (this.punctuator(origin, anchor, piece) ?? digitsOf(anchor, piece));
        const written = own ?? (isAdded ? traced.at(-1)?.written : undefined) ?? anchor;
        traced.push({ start: start + index, end: start + index + piece.length, origin, written });
      }
    }
    return traced;
  }

  /** The bundler's map has no place for an operator or a parenthesis, and gives a token shortly before it. */
  private onPunctuator(origin: number, mapped: Written): Written {
    const { code, embedded = [] } = this.source;
    if (embedded.some(({ at, text }) => at < origin && origin <= at + text.length)) return mapped;
    const wanted = /^[)\s]*([-+*/%&|^<>=!?(])/.exec(code.slice(origin, origin + MAP_REACH))?.[1];
    const { file, index } = mapped;
    const ahead = file.tokens
      .slice(index, index + MAP_REACH)
      .findIndex(({ kind, text }) => kind === "punctuation" && text[0] === wanted);
    return { file, index: index + Math.max(ahead, 0) };
  }

  /** Takes turns among a list's separators, so that each copy of inlined code lands on all of them. */
  private punctuator(origin: number, { file, index }: Written, piece: string): Written | undefined {
    if (/^[\w$.]/.test(piece)) return undefined;
    const key = `${origin} ${piece}`;
    let turns = this.turns.get(key);
    if (!turns) {
      turns = ownPunctuation(file.tokens, index, piece);
      this.turns.set(key, turns);
    }
    const next = turns.shift();
    if (next === undefined) return undefined;
    turns.push(next);
    return { file, index: next };
  }
}

/** The string with this content. The parts of a template borrow the origins of their neighbours. */
function stringNear(anchor: Written | undefined, content: string | undefined): Written | undefined {
  for (let step = 0; anchor && content && step <= 2 * TEMPLATE_REACH; step++) {
    const index = anchor.index + (step % 2 ? -(step + 1) / 2 : step / 2);
    const token = anchor.file.tokens[index];
    if (token?.kind === "string" && token.text.includes(content)) return { file: anchor.file, index };
  }
  return undefined;
}

/** A negative number comes from its sign. */
function digitsOf({ file, index }: Written, piece: string): Written | undefined {
  const [sign, digits] = file.tokens.slice(index, index + 2);
  const isNegative = sign.text === "-" && digits?.kind === "number" && Number(digits.text) === Number(piece);
  return isNegative ? { file, index: index + 1 } : undefined;
}
