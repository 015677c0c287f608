import { Fault } from "../../shader/fault.ts";

export interface Token {
  /** `open` and `close` are the angle brackets of a template list. */
  kind: "name" | "number" | "symbol" | "open" | "close" | "end";
  text: string;
  at: number;
  /** A comment before it says `@hot`. */
  hot: boolean;
}

const BLANK = /[ \t\n\v\f\r\u0085\u200e\u200f\u2028\u2029]+|\/\/[^\n\v\f\r\u0085\u2028\u2029]*/y;
const NAME = /[_\p{XID_Start}]\p{XID_Continue}*/uy;
const NUMBER = new RegExp(
  [
    /0[xX](?:[\da-fA-F]*\.[\da-fA-F]+|[\da-fA-F]+\.[\da-fA-F]*)(?:[pP][+-]?\d+[fh]?)?/,
    /0[xX][\da-fA-F]+(?:[pP][+-]?\d+[fh]?|[iu]?)/,
    /(?:\d*\.\d+|\d+\.\d*)(?:[eE][+-]?\d+)?[fh]?/,
    /\d+[eE][+-]?\d+[fh]?/,
    /(?:0|[1-9]\d*)[iufh]?/,
  ]
    .map((part) => part.source)
    .join("|"),
  "y",
);
const SYMBOL = /<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||[-+*/%<>=!&|^]=|[\s\S]/uy;
const COMMENT_MARK = /\/\*|\*\//g;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** The white space or comment at this offset. Block comments nest. */
function blankAt(text: string, at: number): string | undefined {
  if (!text.startsWith("/*", at)) return matchAt(BLANK, text, at);
  COMMENT_MARK.lastIndex = at;
  let depth = 0;
  for (let mark = COMMENT_MARK.exec(text); mark; mark = COMMENT_MARK.exec(text)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (!depth) return text.slice(at, COMMENT_MARK.lastIndex);
  }
  throw new Fault("This comment is never closed.", at);
}

/** Tells template lists from comparisons by the specification's "template list discovery", as the tokens arrive. */
class TemplateLists {
  private pending: { token: Token; depth: number }[] = [];
  private depth = 0;

  /** Whether a `>` here ends a list. If so, its `<` is marked. */
  closes(): boolean {
    const last = this.pending.at(-1);
    if (last?.depth !== this.depth) return false;
    last.token.kind = "open";
    this.pending.pop();
    return true;
  }

  note(token: Token, previous: Token | undefined): void {
    const { text } = token;
    if (text === "<") {
      const isLiteral = previous?.text === "true" || previous?.text === "false";
      if (previous?.kind === "name" && !isLiteral) this.pending.push({ token, depth: this.depth });
    } else if (text === "(" || text === "[") this.depth++;
    else if (text === ")" || text === "]" || text === "&&" || text === "||") {
      while ((this.pending.at(-1)?.depth ?? -1) >= this.depth) this.pending.pop();
      if (text.length === 1) this.depth = Math.max(this.depth - 1, 0);
    } else if (/^([;{:]|([-+*/%&|^]|<<|>>)?=)$/.test(text)) {
      this.pending = [];
      this.depth = 0;
    }
  }
}

/** A stray character is a symbol, and is a fault only when it reaches the parser. */
export function tokenise(text: string): Token[] {
  const tokens: Token[] = [];
  const lists = new TemplateLists();
  let hot = false;
  for (let at = 0; at < text.length; ) {
    const blank = blankAt(text, at);
    if (blank) {
      hot ||= /@hot\b/.test(blank);
      at += blank.length;
      continue;
    }
    const number = matchAt(NUMBER, text, at);
    const name = number ? undefined : matchAt(NAME, text, at);
    const closes = text[at] === ">" && lists.closes();
    const token: Token = {
      kind: number ? "number" : name ? "name" : closes ? "close" : "symbol",
      text: number ?? name ?? (closes ? ">" : (matchAt(SYMBOL, text, at) ?? "")),
      at,
      hot,
    };
    if (token.kind === "symbol") lists.note(token, tokens.at(-1));
    tokens.push(token);
    at += token.text.length;
    hot = false;
  }
  return tokens;
}
