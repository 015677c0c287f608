import { integerValue, type Token, tokenise } from "../embedded/glsl/front/tokens.ts";
import { around, type Bendable, type Mark, withUniqueKeys } from "../program/marks.ts";
import type { EmbeddedText, Located } from "../program/program.ts";
import { InputError } from "../text/input-error.ts";

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;

/** A shader's number, which may move by this share of itself. */
export function shaderNumber({ at, text }: Token, shader: EmbeddedText, share: number): Bendable {
  const whole = integerValue(text);
  const value = whole ?? Number.parseFloat(text);
  const start = shader.at + 1 + at;
  const end = start + text.length;
  return {
    ...around(value, value * share),
    at: start,
    end,
    isWhole: whole !== undefined,
    isFloat: whole === undefined,
  };
}

export function isFloat({ kind, text }: Token): boolean {
  return kind === "number" && integerValue(text) === undefined;
}

/** What a lock calls a shader's number: by the first names on its line. */
export function shaderKey(kind: Mark["kind"], token: Token, { label, text }: EmbeddedText): string {
  const line = text.slice(text.lastIndexOf("\n", token.at) + 1, token.at);
  return `${kind} ${label} ${
    line
      .match(/\b[a-z_]\w*/gi)
      ?.slice(0, 3)
      .join(" ") ?? ""
  }: ${token.text}`;
}

/** Adds a mark for each number that an `@about` comment names: the one before a block comment, or the floats of a line. */
export function withShaderMarks<Read extends Located>(source: Read): Read {
  const marks = (source.embedded ?? []).flatMap((shader) => {
    const comments = [...shader.text.matchAll(COMMENT)].filter(([comment]) => /^\W*@about\b/.test(comment));
    const tokens = comments.length > 0 ? tokenise(shader.text) : [];
    const shares = new Map<Token, number>();
    for (const { 0: comment, index } of comments) {
      const fault = (message: string): InputError =>
        new InputError(message, source.locate(shader.at + 1 + index));
      const [, figure, percent] = /@about\s+(\d*\.?\d+)(%?)(?!\w|[.,]\d)/.exec(comment) ?? [];
      const share = Number(figure) / (percent ? 100 : 1);
      if (!(share <= 1))
        throw fault("`@about` takes a share of the value, from 0 to 1: `@about 0.02` or `@about 2%`.");
      const lineStart = shader.text.lastIndexOf("\n", index) + 1;
      const before = tokens.filter(({ at }) => at >= lineStart && at < index);
      const named = comment.startsWith("//")
        ? before.filter((token) => isFloat(token) && !shares.has(token))
        : before.slice(-1).filter(({ kind, text }) => kind === "number" && !/u$/i.test(text));
      if (named.length === 0)
        throw fault(
          "`/* @about */` goes straight after a number, and `// @about` at the end of a line with floats.",
        );
      for (const token of named) shares.set(token, share);
    }
    return [...shares].map(
      ([token, share]): Mark => ({
        kind: "about",
        key: shaderKey("about", token, shader),
        numbers: [shaderNumber(token, shader, share)],
      }),
    );
  });
  return marks.length > 0
    ? { ...source, marks: [...(source.marks ?? []), ...withUniqueKeys(marks)] }
    : source;
}
