// The attributes of SVG, in spellings that give the very same numbers and colours.
import { hasHole, type Notes, NUMBER_HOLE, TEXT_HOLE } from "../css/notes.ts";
import { readValue } from "../css/read.ts";
import { shortNumber } from "../css/values.ts";

/** The elements of a drawing in which text shows nothing. In small letters, as a tokenizer gives them. */
export const DRAWING =
  /^(?:svg|g|defs|symbol|use|path|rect|circle|ellipse|line|poly(?:line|gon)|(?:linear|radial)gradient|stop|pattern|mask|clippath|marker|filter|fe[a-z]+|animate[a-z]*|set|mpath)$/;

const NUMBERS =
  /^(?:[cdfr]?[xy]|[xy][12]|r|width|height|offset|(?:\w+-)?opacity|stroke-(?:width|dash\w+|miterlimit)|viewbox|points|(?:gradient|pattern)?transform|stddeviation|basefrequency)$/;
const PAINTS = /^(?:fill|stroke|(?:stop-|flood-)?color|filter|mask|clip-path|marker(?:-\w+)?)$/;

/** These say nothing in a page of HTML. */
export const isIdle = (tag: string, name: string): boolean =>
  DRAWING.test(tag) && /^(?:xmlns(?::xlink)?|version)$/.test(name);

/** Whether an attribute's value may be spelled anew. */
export const isRespelled = (name: string): boolean => name === "d" || NUMBERS.test(name) || PAINTS.test(name);

export function readSvgAttribute(tag: string, name: string, value: string, notes: Notes): void {
  if (PAINTS.test(name)) readValue(name, value, DRAWING.test(tag) || tag === "text" ? notes : notes.frozen());
  else if (name === "d" && tag === "path") readPath(value, notes);
  else if (NUMBERS.test(name) && DRAWING.test(tag) && !value.includes(TEXT_HOLE)) readNumbers(value, notes);
}

function readNumbers(list: string, notes: Notes): void {
  for (const { 0: number, index } of list.matchAll(/(?<=^|[\s,(])-?\d*\.\d+(?=$|[\s,)%])/g))
    notes.change("page-values", index, number, shortNumber(number));
  for (const { 0: run, index } of list.matchAll(/[ \t\n\r]+/g)) {
    const isInner = index > 0 && index + run.length < list.length;
    const isIdle = isInner && (/[,(]/.test(list[index - 1]) || /[,)]/.test(list[index + run.length]));
    notes.dropSpace(index, run, isIdle ? -1 : 0);
  }
}

const ARGUMENT_COUNTS: Record<string, number> = {
  m: 2,
  l: 2,
  h: 1,
  v: 1,
  c: 6,
  s: 4,
  q: 4,
  t: 2,
  a: 7,
  z: 0,
};

const GAP = /[ \t\n\r]*(?:,[ \t\n\r]*)?/y;
const COMMAND = /[mlhvcsqtaz]/iy;
const NUMBER = new RegExp(`[-+]?(?:\\d*\\.)?\\d+(?:[eE][-+]?\\d+)?|-?${NUMBER_HOLE}`, "y");
const FLAG = new RegExp(`[01${NUMBER_HOLE}]`, "y");

interface Word {
  kind: "command" | "number" | "flag" | "end";
  /** What stands before it. */
  gap: string;
  text: string;
  at: number;
}

/** Undefined for data with a fault, at which a browser stops drawing, or with a hole that may run into its neighbour. */
function wordsOf(path: string): Word[] | undefined {
  const words: Word[] = [];
  let [at, command, given] = [0, "z", 0];
  const next = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(path)?.[0];
  };
  while (words.at(-1)?.kind !== "end") {
    const last = words.at(-1);
    const gap = next(GAP) ?? "";
    at += gap.length;
    const letter = next(COMMAND);
    const isFlag = command === "a" && (given % 7 === 3 || given % 7 === 4);
    const kind = at === path.length ? "end" : letter ? "command" : isFlag ? "flag" : "number";
    const text = kind === "end" ? "" : (letter ?? next(isFlag ? FLAG : NUMBER));
    if (text === undefined) return undefined;
    const isArgument = kind === "number" || kind === "flag";
    const followsArgument = last !== undefined && last.kind !== "command";
    if ((isArgument && command === "z") || (gap.includes(",") && !(isArgument && followsArgument)))
      return undefined;
    if (!isArgument && command !== "z" && (given === 0 || given % ARGUMENT_COUNTS[command] > 0))
      return undefined;
    if (isArgument && followsArgument && !gap && text[0] !== "-" && hasHole(last.text + text))
      return undefined;
    [command, given] = letter ? [letter.toLowerCase(), 0] : [command, given + 1];
    words.push({ kind, gap, text, at });
    at += text.length;
  }
  return words;
}

/** Keeps every command and every number, since a sum in floats of 32 bits would round in its own way. */
export function readPath(path: string, notes: Notes): void {
  const words = wordsOf(path) ?? [];
  for (const [index, { kind, gap, text, at }] of words.entries()) {
    const [last, next] = [words[index - 1], words[index + 1]];
    const endsInFraction = last?.kind === "number" && /^-?\d*\.\d*[1-9]$/.test(last.text);
    const needsGap =
      last &&
      last.kind !== "command" &&
      (kind === "number" || kind === "flag") &&
      text[0] !== "-" &&
      !(text[0] === "." && endsInFraction && shortNumber(text)[0] === ".");
    // A comma is as short as a space, and a script can join values with it for less.
    if (!needsGap || gap !== ",") notes.dropSpace(at - gap.length, gap, needsGap ? 0 : -1);
    // One that touches a neighbour has its point to thank for that.
    const leans = (text[0] === "." && !gap && last.kind === "number") || (next?.text[0] === "." && !next.gap);
    if (kind === "number") notes.change("page-values", at, text, shortNumber(text, !leans));
  }
}
