export interface Token {
  kind: "name" | "number" | "symbol" | "end";
  text: string;
  at: number;
  startsLine: boolean;
  /** White space or a comment comes before it, which tells `#define f (x)` from `#define f(x)`. */
  spaced: boolean;
  /** A comment before it says `@hot`. */
  hot: boolean;
}

const TOKEN = new RegExp(
  [
    /(\r\n?|\n)/,
    /([ \t\v\f\ufeff]+|\\(?:\r\n?|\n)|\/\/(?:\\\r?\n|[^\r\n])*|\/\*[\s\S]*?\*\/)/,
    /([A-Za-z_]\w*)/,
    /(0[xX]\w*|\.?\d(?:[eE][+-]|[\w.])*)/,
    /"[^"\r\n]*"|\/\*|<<=|>>=|\+\+|--|<<|>>|&&|\|\||\^\^|[-+*/%<>=!&|^]=|[\s\S]/,
  ]
    .map((part) => part.source)
    .join("|"),
  "y",
);

/** Never fails: a stray character is a symbol, and is a fault only if it reaches the parser. */
export function tokenise(text: string): Token[] {
  const tokens: Token[] = [];
  let [startsLine, spaced, hot] = [true, false, false];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [whole, newline, space, name, number] = match;
    if (newline || space) {
      startsLine ||= newline !== undefined;
      spaced = true;
      hot ||= /@hot\b/.test(whole);
      continue;
    }
    const kind = name ? "name" : number ? "number" : "symbol";
    tokens.push({ kind, text: whole, at: match.index, startsLine, spaced, hot });
    // The rest is a comment that never ends.
    if (whole === "/*") break;
    startsLine = spaced = hot = false;
  }
  return tokens;
}

/** Undefined unless the text is a decimal, octal or hexadecimal integer. */
export function integerValue(text: string): number | undefined {
  const digits = text.replace(/[uU]$/, "");
  if (/^0[0-7]+$/.test(digits)) return Number.parseInt(digits, 8);
  return /^(0|[1-9]\d*|0[xX][\da-fA-F]+)$/.test(digits) ? Number(digits) : undefined;
}

/** Higher binds tighter. */
export const BINARY_PRECEDENCE = new Map(
  ["||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"].flatMap((group, index) =>
    group.split(" ").map((operator) => [operator, index + 3] as const),
  ),
);
