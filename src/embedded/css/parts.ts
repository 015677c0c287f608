// CSS as a row of preludes, declarations and closing braces, which keeps every character of its text.
import { type CSSToken, TokenType, tokenize } from "@csstools/css-tokenizer";

export interface Part {
  tokens: CSSToken[];
  /** Empty at the end of the text. */
  end: "{" | "}" | ";" | "";
}

export const textOfTokens = (tokens: CSSToken[]): string => tokens.map(([, text]) => text).join("");

export const isFiller = ([type]: CSSToken): boolean =>
  type === TokenType.Whitespace || type === TokenType.Comment;

const isCustom = (tokens: CSSToken[]): boolean =>
  tokens.find((token) => !isFiller(token))?.[1].startsWith("--") ?? false;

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
      parts.push({ tokens, end: text as Part["end"] });
      tokens = [];
      blocks += Number(text === "{") - Number(text === "}");
      isSound &&= blocks >= 0;
      continue;
    }
    tokens.push(token);
    if (type === TokenType.Function || /^[([{]$/.test(text)) brackets++;
    else if (/^[)\]}]$/.test(text) && brackets > 0) brackets--;
  }
  parts.push({ tokens, end: "" });
  return { parts, isWhole: isSound && blocks === 0 && tokens.every(isFiller) };
}

function trimmed(tokens: CSSToken[]): CSSToken[] {
  const isSolid = (token: CSSToken): boolean => !isFiller(token);
  return tokens.slice(Math.max(0, tokens.findIndex(isSolid)), tokens.findLastIndex(isSolid) + 1);
}

/** With one space, or none beside a comma, for each run of white space and comments. */
function squeezed(tokens: CSSToken[]): string {
  let text = "";
  let gap = "";
  let last: CSSToken | undefined;
  for (const token of trimmed(tokens)) {
    if (isFiller(token)) {
      gap = gap === " " || token[0] === TokenType.Whitespace ? " " : "/**/";
      continue;
    }
    text += (token[0] === TokenType.Comma || last?.[0] === TokenType.Comma ? "" : gap) + token[1];
    [gap, last] = ["", token];
  }
  return text;
}

/** Browsers keep the text of a custom property, and of a value that has one in it, and scripts can read it back. */
const isKeptAsText = (tokens: CSSToken[]): boolean =>
  isCustom(tokens) || tokens.some(([, text]) => /^(?:var|env|attr|if)\($/i.test(text));

/** Gives the text to write for a declaration's value. */
export type ValueWriter = (value: string, isKeptAsText: boolean) => string;

function tightPart({ tokens, end }: Part, writeValue: ValueWriter): string {
  const solid = trimmed(tokens);
  // Some conditions are read back as they were written, and a bad string needs the line break that ends it.
  if (tokens.some(([type]) => type === TokenType.BadString)) return textOfTokens(tokens);
  if (solid[0]?.[0] === TokenType.AtKeyword) return textOfTokens(solid);
  const colon = solid.findIndex(([type]) => type === TokenType.Colon);
  if (end === "{" || colon < 0) return squeezed(solid);
  const asText = isKeptAsText(solid);
  const value = asText
    ? textOfTokens(solid.slice(colon + 1)).trimStart() || " "
    : squeezed(solid.slice(colon + 1));
  return `${squeezed(solid.slice(0, colon))}:${writeValue(value, asText)}`;
}

/** A sheet or a `style` attribute without its comments and indentation. The browser makes the same rules of it. */
export function tightened(css: string, writeValue: ValueWriter = (value) => value): string {
  const { parts } = partsOf(css);
  const texts = parts.map((part) => tightPart(part, writeValue));
  const isLastOfBlock = (index: number): boolean =>
    /^}?$/.test(parts[index + 1].end) && texts[index + 1] === "" && !texts[index].startsWith("@");
  return parts
    .map(({ end }, index) => texts[index] + (end === ";" && isLastOfBlock(index) ? "" : end))
    .join("");
}
