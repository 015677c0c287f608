// Where the author wrote a character that lies inside a string. A bundler's map has only the string's start.
import { characterOffsets } from "../js/analysis/strings/origins.ts";
import type { Source } from "../program/program.ts";
import { offsetIn, type TextFile } from "../text/text-file.ts";
import { indexAt } from "./heat-queries.ts";
import { type Token, tokensOf } from "./tokens.ts";

export interface InnerPlace {
  path: string;
  offset: number;
}

/** The places of those origins that lie inside a string of the code, and inside one of these files' strings too. */
export function innerPlaces(
  { code, embedded = [], locate }: Pick<Source, "code" | "embedded" | "locate">,
  files: Map<string, TextFile & { tokens: Token[] }>,
  origins: Iterable<number>,
): Map<number, InnerPlace> {
  const strings = tokensOf("", code).filter(({ kind }) => kind === "string");
  const counterparts = new Map<Token, { path: string; offsets: Map<number, number> } | undefined>();
  const counterpartOf = ({
    start,
    text,
  }: Token): { path: string; offsets: Map<number, number> } | undefined => {
    const position = locate(start);
    const file = position && files.get(position.file);
    const written =
      file?.tokens[indexAt(file.tokens, offsetIn(file, position?.line ?? 1, position?.column ?? 1))];
    if (!file || written?.kind !== "string" || written.text.length < 3) return undefined;
    const theirs = characterOffsets(written.text);
    const pairs = characterOffsets(text).map((at, index): [number, number] => [
      start + at,
      written.start + (theirs[index] ?? 0),
    ]);
    return { path: file.path, offsets: new Map(pairs) };
  };
  const places = new Map<number, InnerPlace>();
  for (const origin of new Set(origins)) {
    const string = strings[indexAt(strings, origin)];
    const isDeclared = embedded.some(({ at, text }) => at < origin && origin <= at + text.length);
    if (isDeclared || !string || origin <= string.start || origin >= string.end) continue;
    if (!counterparts.has(string)) counterparts.set(string, counterpartOf(string));
    const { path, offsets } = counterparts.get(string) ?? {};
    const offset = offsets?.get(origin);
    if (path && offset !== undefined) places.set(origin, { path, offset });
  }
  return places;
}
