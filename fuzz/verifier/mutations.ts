// Changes of one token, such as a faulty rewrite might make.
import { parse, type Token } from "acorn";
import type { Random } from "../../src/search/random.ts";
import { SYNTAX } from "../../src/text/syntax.ts";

export interface Mutation {
  start: number;
  end: number;
  text: string;
}

const PAIRS = "+ -, * /, < >=, > <=, == !=, === !==, && ||, += -=, *= /=, ++ --, & |, << >>, true false";

const OPPOSITES = new Map(
  PAIRS.split(", ").flatMap((pair): [string, string][] => {
    const [one, other] = pair.split(" ");
    return [
      [one, other],
      [other, one],
    ];
  }),
)
  .set("%", "*")
  .set("!", "");

function tokensOf(code: string): Token[] | undefined {
  for (const sourceType of ["script", "module"] as const) {
    const tokens: Token[] = [];
    try {
      parse(code, { ...SYNTAX, sourceType, onToken: tokens });
      return tokens;
    } catch {
      // It may be the other kind.
    }
  }
  return undefined;
}

const otherNumber = (number: number): string => String(Number.isInteger(number) ? number + 1 : 2 * number);

/** A digit if it has one, since most strings with digits are colours or shaders, and otherwise a letter. */
function inString(text: string, start: number, random: Random): Mutation | undefined {
  const places = (pattern: RegExp): number[] => Array.from(text.matchAll(pattern), ({ index }) => index);
  const [digits, letters] = [places(/(?<!\\\w{0,4})\d/g), places(/(?<!\\\w{0,4})[a-z]/gi)];
  if (digits.length + letters.length === 0) return undefined;
  const at = random.pick(digits.length > 0 ? digits : letters);
  const other = digits.length > 0 ? String((Number(text[at]) + 5) % 10) : text[at] === "x" ? "y" : "x";
  return { start: start + at, end: start + at + 1, text: other };
}

/** A shader is one token to JavaScript, and many to whoever rewrites it. */
function inShader(text: string, offset: number): Mutation[] {
  const tokens = text.matchAll(
    /\/\/.*?\\n|\/\*.*?\*\/|(?<![\w.])(\d*\.\d+|\d+\.)(?![\w.])|(?<= )([-+*/])(?= )/g,
  );
  return [...tokens].flatMap(({ 0: token, 1: number, 2: operator, index }) => {
    const other = number ? Number(otherNumber(Number(number))).toFixed(6) : OPPOSITES.get(operator);
    return other ? { start: offset + index, end: offset + index + token.length, text: other } : [];
  });
}

/** One for each token that ran and has one: another number, operator, string or variable. */
export function mutationsOf(code: string, ran: (offset: number) => boolean, random: Random): Mutation[] {
  const tokens = tokensOf(code) ?? [];
  const textOf = (token?: Token): string => (token ? code.slice(token.start, token.end) : "");
  // One that is read, by what stands round it.
  const isVariable = (index: number): boolean =>
    tokens[index]?.type.label === "name" &&
    /^([-+*/%<>[]|[=!<>]=+|=|return)$/.test(textOf(tokens[index - 1])) &&
    !/^(=>|\()$/.test(textOf(tokens[index + 1]));
  return tokens.flatMap((token, index): Mutation | Mutation[] => {
    const { start, end, type } = token;
    const text = textOf(token);
    if (!ran(start)) return [];
    if (/\bvoid main\b/.test(text)) return inShader(text, start);
    if (type.label === "string" || type.label === "template") return inString(text, start, random) ?? [];
    if (type.label === "num")
      return Number.isNaN(Number(text)) ? [] : { start, end, text: otherNumber(Number(text)) };
    const opposite = OPPOSITES.get(text);
    if (opposite !== undefined) return { start, end, text: ` ${opposite} ` };
    if (!isVariable(index)) return [];
    const other = tokens
      .slice(0, index)
      .findLast((earlier, at) => isVariable(at) && textOf(earlier) !== text);
    return other ? { start, end, text: textOf(other) } : [];
  });
}

/** Undefined if it no longer parses. */
export function mutated(code: string, { start, end, text }: Mutation): string | undefined {
  const result = code.slice(0, start) + text + code.slice(end);
  return tokensOf(result) && result;
}

/**
 * For a mutation of a literal in an array or an object: the change that makes any use of its value show. A table is
 * built as a whole, so that it ran says nothing of one cell.
 */
export function tellingUse(code: string, { start }: Mutation): Mutation | undefined {
  const tokens = tokensOf(code) ?? [];
  const index = tokens.findIndex((token) => token.start <= start && start < token.end);
  const [before, token, after] = [-1, 0, 1].map((step) => tokens[index + step]);
  const labelOf = (one?: Token): string => one?.type.label ?? "";
  const isCell =
    /^(?:num|string)$/.test(labelOf(token)) &&
    /^[[,:]$/.test(labelOf(before)) &&
    /^[,\]}]$/.test(labelOf(after));
  if (!isCell) return undefined;
  const text = `({[Symbol.toPrimitive](){console.log("used");return ${code.slice(token.start, token.end)}}})`;
  return { start: token.start, end: token.end, text };
}
