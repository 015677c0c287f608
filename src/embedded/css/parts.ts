// CSS as a row of preludes, declarations and closing braces, which keeps every character of its text.
import { type CSSToken, TokenType, tokenize } from "@csstools/css-tokenizer";

export interface Part {
  tokens: CSSToken[];
  /** Empty at the end of the text. */
  end: "{" | "}" | ";" | "";
  /** The offset of that. */
  endsAt: number;
}

export const textOfTokens = (tokens: CSSToken[]): string => tokens.map(([, text]) => text).join("");

export const isFiller = ([type]: CSSToken): boolean =>
  type === TokenType.Whitespace || type === TokenType.Comment;

export const solidOf = (tokens: CSSToken[]): CSSToken[] => tokens.filter((token) => !isFiller(token));

const isCustom = (tokens: CSSToken[]): boolean => solidOf(tokens)[0]?.[1].startsWith("--") ?? false;

/** What a name, a string or an address means, with its escapes read. */
export const meaningOf = (token: CSSToken): string =>
  token[4] && "value" in token[4] ? String(token[4].value) : token[1];

/** For each token, the functions and brackets that it stands in, in small letters and the innermost last. */
export function nestingOf(tokens: CSSToken[]): string[][] {
  let open: string[] = [];
  return tokens.map((token) => {
    const [type, text] = token;
    if (/^[)\]}]$/.test(text)) open = open.slice(0, -1);
    const around = open;
    if (type === TokenType.Function || /^[([{]$/.test(text)) open = [...open, meaningOf(token).toLowerCase()];
    return around;
  });
}

/** `isWhole` is false if the text ends inside something, and so would swallow what follows it. */
export function partsOf(css: string): { parts: Part[]; isWhole: boolean } {
  let isSound = true;
  const all = tokenize({ css }, { onParseError: () => (isSound = false) });
  const parts: Part[] = [];
  let tokens: CSSToken[] = [];
  let brackets = 0;
  let blocks = 0;
  for (const token of all) {
    const [type, text] = token;
    if (type === TokenType.EOF) break;
    const isBreak =
      type === TokenType.OpenCurly || type === TokenType.CloseCurly || type === TokenType.Semicolon;
    // A custom property's value may have braces of its own.
    if (isBreak && brackets === 0 && !(text === "{" && isCustom(tokens))) {
      parts.push({ tokens, end: text as Part["end"], endsAt: token[2] });
      tokens = [];
      blocks += Number(text === "{") - Number(text === "}");
      isSound &&= blocks >= 0;
      continue;
    }
    tokens.push(token);
    if (type === TokenType.Function || /^[([{]$/.test(text)) brackets++;
    else if (/^[)\]}]$/.test(text) && brackets > 0) brackets--;
  }
  parts.push({ tokens, end: "", endsAt: css.length });
  return { parts, isWhole: isSound && blocks === 0 && tokens.every(isFiller) };
}

/** A property in small letters, and the tokens after its colon. */
export function declarationOf({ tokens, end }: Part): { property: string; value: CSSToken[] } | undefined {
  const [name, colon] = solidOf(tokens);
  if (end === "{" || name?.[0] !== TokenType.Ident || colon?.[0] !== TokenType.Colon) return undefined;
  return { property: meaningOf(name).toLowerCase(), value: tokens.slice(tokens.indexOf(colon) + 1) };
}

/** Browsers keep the text of a custom property, and of a value that has one in it, and scripts can read it back. */
export function isKeptAsText(property: string, value: CSSToken[]): boolean {
  const substitutes = (token: CSSToken): boolean =>
    token[0] === TokenType.Function && /^(?:var|env|attr|if|inherit|--.*)$/i.test(meaningOf(token));
  return /^(?:--|initial-value$|result$)/.test(property) || value.some(substitutes);
}
