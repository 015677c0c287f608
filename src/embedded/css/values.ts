// Other spellings of a value that a browser gives back in just the same way, through `style` and `cssRules` too.
import { type CSSToken, TokenType } from "@csstools/css-tokenizer";
import type { Notes } from "./notes.ts";
import { isFiller, meaningOf, nestingOf, solidOf, textOfTokens } from "./parts.ts";

/** Where a bare 0 can only be a length. In `flex`, `line-height` and `calc()` it is a number. */
const TAKES_LENGTHS =
  /^(?:(?:margin|padding)(?:-(?:top|right|bottom|left))?|top|right|bottom|left|inset|(?:m(?:in|ax)-)?(?:width|height)|gap|(?:box|text)-shadow|letter-spacing|outline|border(?:-(?:top|right|bottom|left))?(?:-width)?|border(?:-\w+-\w+)?-radius)$/;
/** Where 1.0 and 1 are the same. Elsewhere only the second may be valid, as in `z-index`. */
const TAKES_FRACTIONS = /^(?:(?:\w+-)?opacity|line-height|scale|flex(?:-grow|-shrink)?)$/;
const FUNCTIONS_OF_FRACTIONS = /^(?:scale\w*|matrix(?:3d)?|cubic-bezier|brightness|contrast|saturate)$/;
const TAKES_COLOURS =
  /^(?:(?:[\w-]+-)?color|background|fill|stroke|outline|(?:box|text)-shadow|border(?:-(?:top|right|bottom|left))?)$/;

/** Without the zeros that say nothing. */
export function shortNumber(number: string, mayBeWhole = true): string {
  const [, sign, whole, fraction] = /^(-?)(\d*)\.(\d+)$/.exec(number) ?? [];
  if (fraction === undefined) return number;
  const [before, after] = [whole.replace(/^0+/, ""), fraction.replace(/0+$/, "")];
  if (after) return `${sign}${before}.${after}`;
  return mayBeWhole && !(sign && !before) ? sign + (before || "0") : number;
}

const shortHex = (hex: string): string =>
  hex.toLowerCase().replace(/^#(.)\1(.)\2(.)\3(?:(.)\4)?$/, "#$1$2$3$4");

/** Nothing can run into a token that has one of these beside it. */
const isApart = (token: CSSToken | undefined): boolean =>
  !token || token[0] === TokenType.Whitespace || /^[,/)!]$|\($/.test(token[1]);

function respelled(token: CSSToken, property: string, around: string[]): string {
  const [type, text] = token;
  const inner = around.at(-1);
  if (type === TokenType.Hash) {
    const isColour = inner ? /gradient$|^drop-shadow$/.test(inner) : TAKES_COLOURS.test(property);
    return isColour && /^#(?:[\da-f]{3,4}){1,2}$/i.test(text) ? shortHex(text) : text;
  }
  if (type === TokenType.Number)
    return shortNumber(text, inner ? FUNCTIONS_OF_FRACTIONS.test(inner) : TAKES_FRACTIONS.test(property));
  const [, number, unit] = /^(-?[\d.]+)(%|px|r?em|v(?:[wh]|min|max)|m?s|deg|turn|rad|fr)$/.exec(text) ?? [];
  if (!unit) return text;
  const short = shortNumber(number) + unit;
  const isLength = inner ? /^translate(?:[xyz]|3d)?$/.test(inner) : TAKES_LENGTHS.test(property);
  return short === "0px" && isLength ? "0" : short;
}

/** `rgb()` of three bytes at this place, with its text and its digits. */
function opaqueColourAt(value: CSSToken[], index: number): [count: number, hex: string] | undefined {
  if (value[index][0] !== TokenType.Function || meaningOf(value[index]) !== "rgb") return undefined;
  const count = value.slice(index).findIndex(([type]) => type === TokenType.CloseParen) + 1;
  const tokens = value.slice(index, index + count);
  const bytes = /^rgb\((\d+),(\d+),(\d+)\)$/.exec(textOfTokens(tokens))?.slice(1).map(Number);
  if (!bytes?.every((byte) => byte < 256) || !isApart(value[index + count])) return undefined;
  return [count, shortHex(`#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`)];
}

export function respell(property: string, value: CSSToken[], notes: Notes): void {
  const nesting = nestingOf(value);
  // Engines differ in how much of a sum or of another colour's parts they work out when they parse it.
  const isPlain = (around: string[]): boolean =>
    around.every((name) => !/^(?:calc|min|max|clamp|url|color-mix)$/.test(name));
  if (solidOf(value).some(([, text]) => /^from$/i.test(text))) return;
  for (let index = 0; index < value.length; index++) {
    const token = value[index];
    if (isFiller(token) || !isApart(value[index - 1]) || !isPlain(nesting[index])) continue;
    const colour =
      nesting[index].length === 0 && TAKES_COLOURS.test(property) && opaqueColourAt(value, index);
    if (colour) {
      notes.change("page-values", token[2], textOfTokens(value.slice(index, index + colour[0])), colour[1]);
      index += colour[0] - 1;
    } else if (isApart(value[index + 1]))
      notes.change("page-values", token[2], token[1], respelled(token, property, nesting[index]));
  }
}
