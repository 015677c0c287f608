// Reads CSS, which may have holes, for the changes that leave the browser with the same rules.
import { type CSSToken, TokenType } from "@csstools/css-tokenizer";
import { noteAtRule, noteSelector, noteValue } from "./names.ts";
import { NAME_KINDS, type Notes, TEXT_HOLE } from "./notes.ts";
import { declarationOf, isFiller, isKeptAsText, nestingOf, type Part, partsOf, solidOf } from "./parts.ts";
import { respell } from "./values.ts";

/** What becomes of the white space and comments between two tokens, given how deep in brackets they are. */
type Spacing = (before: string, after: string, depth: number) => "none" | "one" | "as written";

const AS_WRITTEN: Spacing = () => "as written";

const IN_VALUE: Spacing = (before, after) =>
  (/^[,/]$|\($/.test(before) && after !== "*") || (/^[,/)!]$/.test(after) && before !== "<") ? "none" : "one";

const IN_SELECTOR: Spacing = (before, after, depth) => {
  // Browsers keep what `:is()` can't parse as it is written.
  if (depth > 0) return "as written";
  return /^[,>+~]$/.test(before) || /^[,>+~]$/.test(after) ? "none" : "one";
};

function dropFiller(run: CSSToken[], keepsOne: boolean, notes: Notes): void {
  const kept = keepsOne ? run.find(([type]) => type === TokenType.Whitespace) : undefined;
  for (const token of run) {
    const [type, text, at] = token;
    if (type === TokenType.Whitespace) notes.dropSpace(at, text, token === kept ? 0 : -1);
    else notes.change("page-spaces", at, text, keepsOne && !kept ? "/**/" : "");
  }
}

/** Trims the tokens, and spaces those between as told. */
function space(tokens: CSSToken[], spacing: Spacing, notes: Notes): void {
  const nesting = nestingOf(tokens);
  let start = 0;
  for (let index = 0; index <= tokens.length; index++) {
    if (index < tokens.length && isFiller(tokens[index])) continue;
    const [before, after] = [tokens[start - 1], tokens[index]];
    if (index > start) {
      const gap = before && after ? spacing(before[1], after[1], nesting[start].length) : "none";
      if (gap !== "as written") dropFiller(tokens.slice(start, index), gap === "one", notes);
    }
    start = index + 1;
  }
}

const hasText = (tokens: CSSToken[]): boolean => tokens.some(([, text]) => text.includes(TEXT_HOLE));

/** A bad string needs the line break that ends it, and a lone backslash would escape what came to follow it. */
const isBrittle = (tokens: CSSToken[]): boolean =>
  tokens.some(([type, text]) => type === TokenType.BadString || text === "\\");

function readTokensOfValue(property: string, value: CSSToken[], notes: Notes): void {
  noteValue(property, value, notes);
  // A space is a value, where nothing is none.
  if (solidOf(value).length === 0) return;
  const isKept = isKeptAsText(property, value) || property.includes(TEXT_HOLE) || hasText(value);
  // Firefox keeps a comment at the end too.
  const last = value.findLastIndex(([type]) => type !== TokenType.Whitespace);
  const isCommented = isKept && isFiller(value[last]);
  const end = isCommented ? value.findLastIndex((token) => !isFiller(token)) + 1 : value.length;
  space(value.slice(0, end), isKept ? AS_WRITTEN : IN_VALUE, notes);
  if (!isKept) respell(property, value, notes);
}

function readPart(part: Part, inSheet: boolean, given: Notes): void {
  const { tokens, end } = part;
  const notes = isBrittle(tokens) ? given.frozen() : given;
  const declaration = declarationOf(part);
  if (declaration) {
    const { property, value } = declaration;
    if (property.includes(TEXT_HOLE) && inSheet) notes.anyName(tokens[0][2], "spelling");
    const head = tokens.slice(0, tokens.length - value.length);
    space(head, () => (hasText(head) ? "one" : "none"), notes);
    readTokensOfValue(property, value, notes);
    return;
  }
  const isAtRule = solidOf(tokens)[0]?.[0] === TokenType.AtKeyword;
  if (isAtRule) noteAtRule(tokens, notes);
  else if (end === "{" && !hasText(tokens)) noteSelector(tokens, notes);
  // An unknown text may end a declaration or a rule, and start another.
  else noteUnsure(tokens, notes);
  if (hasText(tokens)) notes.anyName(tokens[0][2], "spelling", inSheet ? NAME_KINDS : ["keyframes"]);
  // Some conditions are read back as they were written.
  space(tokens, end === "{" && !isAtRule && !hasText(tokens) ? IN_SELECTOR : AS_WRITTEN, notes);
}

function noteUnsure(tokens: CSSToken[], notes: Notes): void {
  noteSelector(tokens, notes.frozen("spelling"));
  noteValue(TEXT_HOLE, tokens, notes);
}

function readParts(parts: Part[], inSheet: boolean, endsAtLast: boolean, notes: Notes): void {
  for (const [index, part] of parts.entries()) {
    const isCutShort = part.end === "" && !endsAtLast && solidOf(part.tokens).length > 0;
    readPart(part, inSheet, isCutShort ? notes.frozen("spelling") : notes);
    // An unknown text is taken to close what it opens.
    notes.all.isOpen ||= isCutShort && !solidOf(part.tokens).at(-1)?.[1].endsWith(TEXT_HOLE);
    const next = parts[index + 1];
    const isLast =
      next && solidOf(next.tokens).length === 0 && (next.end === "}" || (!next.end && endsAtLast));
    const mayEnd = declarationOf(part) && !isBrittle(part.tokens);
    if (part.end === ";" && isLast && mayEnd) notes.change("page-spaces", part.endsAt, ";", "");
  }
}

export function readSheet(css: string, notes: Notes): void {
  readParts(partsOf(css).parts, true, false, notes);
}

/** Those of a `style` attribute. Unless `isLast`, more may follow. */
export function readDeclarations(css: string, notes: Notes, isLast = true): void {
  const { parts } = partsOf(css);
  // A brace is an error here, from which engines recover in their own ways.
  const isPlain = parts.every(({ end }) => end === ";" || end === "");
  readParts(parts, false, isLast, isPlain ? notes : notes.frozen());
}

export function readValue(property: string, css: string, notes: Notes): void {
  const { parts } = partsOf(css);
  const isPlain = parts.length === 1 && !isBrittle(parts[0].tokens);
  for (const { tokens } of parts) readTokensOfValue(property, tokens, isPlain ? notes : notes.frozen());
}

/** One that a script looks elements up by. */
export function readSelector(css: string, notes: Notes): void {
  for (const { tokens } of partsOf(css).parts) {
    noteSelector(tokens, notes);
    if (hasText(tokens)) notes.anyName(0, "spelling", ["class", "id"]);
    else if (!isBrittle(tokens)) space(tokens, IN_SELECTOR, notes);
  }
}

/** How much of a text is whole parts, which read the same whatever follows. */
export function settledCss(css: string): number {
  const last = partsOf(css).parts.at(-2);
  return last ? last.endsAt + 1 : 0;
}
