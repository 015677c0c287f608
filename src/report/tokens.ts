import jsTokens, { type Token as Lexeme } from "js-tokens";
import type { Span, TokenKind } from "./heat-types.ts";

export interface Token extends Span {
  kind: TokenKind;
  text: string;
}

const wordsOf = (list: string): Set<string> => new Set(list.split(" "));

const SCRIPT_KEYWORDS = wordsOf(
  "as async await break case catch class const continue declare default delete do else enum export extends " +
    "false finally for from function if import in instanceof interface let new null of readonly return " +
    "satisfies static super switch this throw true try type typeof undefined var void while with yield",
);
const SHADER_KEYWORDS = wordsOf(
  "attribute bool break case const continue default discard do else false float for highp if in inout int " +
    "lowp mat2 mat3 mat4 mediump out precision return sampler2D struct switch true uint uniform varying " +
    "vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 uvec2 uvec3 uvec4 void while " +
    "alias fn let loop override var",
);

function kindOf({ type, value }: Lexeme, keywords: Set<string>): TokenKind {
  if (type.includes("Comment")) return "comment";
  if (type === "IdentifierName") return keywords.has(value) ? "keyword" : "name";
  if (type === "PrivateIdentifier") return keywords === SHADER_KEYWORDS ? "keyword" : "name";
  if (type === "NumericLiteral") return "number";
  return type === "Punctuator" || type === "Invalid" ? "punctuation" : "string";
}

/** GLSL's tokens are near enough to JavaScript's for one lexer to do both. */
function lex(text: string, offset: number, keywords: Set<string>, tokens: Token[]): void {
  let start = offset;
  const add = (kind: TokenKind, value: string): void => {
    if (value.trim()) tokens.push({ kind, text: value, start, end: start + value.length });
    start += value.length;
  };
  for (const lexeme of jsTokens(text)) {
    const { type, value } = lexeme;
    const before = tokens.at(-1)?.text;
    if (type === "NoSubstitutionTemplate" && lexeme.closed && before === "glsl") {
      add("string", "`");
      lex(value.slice(1, -1), start, SHADER_KEYWORDS, tokens);
      start += value.length - 2;
      add("string", "`");
    } else {
      const kind = kindOf(lexeme, keywords);
      add(kind === "keyword" && before === "." ? "name" : kind, value);
    }
  }
}

/** Any language's, roughly. An escape such as `\n` counts as white space. */
const INNER_TOKEN =
  /(?<![\w:/])(\/\/(?:(?!\\n).)*|\/\*[\s\S]*?\*\/|<!--[\s\S]*?-->)|\\[nrt]|(\.?\d[\w.]*)|([\w$]+)|\S/g;

/** The tokens of the language inside a string, and its quotes. */
export function tokensInside({ text, start }: Token): Token[] {
  const ending = text.endsWith("${") ? 2 : 1;
  const quote = (at: number, end: number): Token => ({
    kind: "string",
    text: text.slice(at, end),
    start: start + at,
    end: start + end,
  });
  const inner = [...text.slice(1, -ending).matchAll(INNER_TOKEN)].flatMap(
    ({ 0: own, 1: comment, 2: number, 3: word, index }): Token[] => {
      const wordKind = SHADER_KEYWORDS.has(own) || SCRIPT_KEYWORDS.has(own) ? "keyword" : "name";
      const kind = comment ? "comment" : number ? "number" : word ? wordKind : "punctuation";
      const at = start + 1 + index;
      return /^\\./.test(own) ? [] : [{ kind, text: own, start: at, end: at + own.length }];
    },
  );
  return [quote(0, 1), ...inner, quote(text.length - ending, text.length)];
}

/** The tokens of a script, a shader or a page's scripts, as the path's extension says. White space is left out. */
export function tokensOf(path: string, text: string): Token[] {
  const tokens: Token[] = [];
  if (/\.html?$/i.test(path)) {
    for (const { 1: tag, 2: script, index } of text.matchAll(
      /<!--.*?-->|(<script\b[^>]*>)(.*?)<\/script/gis,
    )) {
      if (script) lex(script, index + tag.length, SCRIPT_KEYWORDS, tokens);
    }
  } else {
    lex(text, 0, /\.(glsl|frag|vert|wgsl)$/i.test(path) ? SHADER_KEYWORDS : SCRIPT_KEYWORDS, tokens);
  }
  return tokens;
}
