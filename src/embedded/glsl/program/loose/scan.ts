// Reads every shader that some strings may make, token by token. Readings that have come to the same state go on as one.
import type { Piece, Shape, Unknown } from "../../../../js/analysis/strings/shape.ts";
import * as V from "../../../../js/analysis/value.ts";
import { type Token, tokenise } from "../../front/tokens.ts";
import { CODE, FIXED, Marks, NEWLINE, SPACE } from "./marks.ts";
import { type Place, START, Words } from "./words.ts";

const MOST_READINGS = 256;
/** In characters that are read. */
const MOST_WORK = 5_000_000;
/** Unknown text may start a directive, or leave a comment of either kind open. */
const UNKNOWN_TEXTS = ["#x", "//", "/*"];
const BLANKS = /\/\/(?:\\\r?\n|[^\r\n])*|\/\*.*?\*\/|\\\r?\n?|./gs;

/** A piece, or what a hole may hold. */
interface Source {
  id: number;
  text: string;
  /** Absent where the text can't change. */
  marks?: Marks;
  hole?: "number" | "text" | "missing";
}

interface Character {
  source: Source;
  index: number;
  /** It is the first or the last that `trim` leaves. */
  isEdge?: boolean;
}

interface Reading {
  place: Place;
  /** The last token that has been read, and then all that the next text may still make something else of. */
  tail: Character[];
  hasRead: boolean;
  /** White space that comes next is trimmed off. */
  isTrimming?: boolean;
}

class Unreadable extends Error {}

export interface Scanned {
  marks: Marks[];
  words: Words;
  hasUnknownText: boolean;
}

/** Undefined if there are too many readings, or if they disagree about a comment. */
export function scan(shapes: Shape[]): Scanned | undefined {
  try {
    return new Scanner().run(shapes);
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

const spelt = (characters: Character[]): string =>
  characters.map(({ source, index }) => source.text[index]).join("");

const idOf = ({ source, index }: Character): string => `${source.id}:${index}`;

const keyOf = ({ tail, ...rest }: Reading): string =>
  JSON.stringify([rest, tail.map((one) => idOf(one) + (one.isEdge ? "!" : ""))]);

const isBlank = ({ source, index }: Character): boolean => source.text[index].trim() === "";

/** The reading at the end of a trimmed string, which `before` came to the start of. */
function afterTrim(reading: Reading, before: Reading): Reading {
  if (reading.isTrimming) return { ...reading, isTrimming: before.isTrimming };
  const last = reading.tail.findLastIndex((one) => !isBlank(one));
  return { ...reading, tail: [...reading.tail.slice(0, last), { ...reading.tail[last], isEdge: true }] };
}

/** The marks of the one piece that has all of them, if that may change. */
function ownerOf(characters: Character[]): Marks | undefined {
  const [{ source, index }] = characters;
  return characters.every((one, at) => one.source === source && one.index === index + at)
    ? source.marks
    : undefined;
}

function raise(characters: Character[], rank: number): void {
  for (const { source, index } of characters) source.marks?.raise(index, rank);
}

class Scanner {
  private readonly words = new Words();
  private readonly sources = new Map<Piece | Unknown, Source[]>();
  private count = 0;
  private work = 0;
  private hasUnknownText = false;
  private trims = false;

  run(shapes: Shape[]): Scanned {
    for (const shape of shapes)
      for (const reading of this.pass(shape, [{ place: START, tail: [], hasRead: false }]))
        this.read(reading, undefined);
    const marks = [...this.sources.values()].flat().flatMap((source) => source.marks ?? []);
    // Unknown text may be blank, and let the trimming go further.
    if (this.trims && this.hasUnknownText) throw new Unreadable();
    if (marks.some(({ splitsComment }) => splitsComment)) throw new Unreadable();
    return { marks, words: this.words, hasUnknownText: this.hasUnknownText };
  }

  private pass(shape: Shape, readings: Reading[]): Reading[] {
    this.spend(1);
    switch (shape.kind) {
      case "piece":
      case "unknown":
        return distinct(
          this.sourcesOf(shape).flatMap((source) => readings.flatMap((one) => this.read(one, source) ?? [])),
        );
      case "sequence":
        return shape.items.reduce((before, item) => this.pass(item, before), readings);
      case "choice":
        return distinct(shape.items.flatMap((item) => this.pass(item, readings)));
      case "repeat": {
        let all = readings;
        for (let fresh = readings; fresh.length > 0; ) {
          const known = all.length;
          all = distinct([...all, ...this.pass(shape.items[0], fresh)]);
          fresh = all.slice(known);
        }
        return all;
      }
      case "trim":
        this.trims = true;
        return distinct(
          readings.flatMap((before) =>
            this.pass(shape.items[0], [{ ...before, isTrimming: true }]).map((one) => afterTrim(one, before)),
          ),
        );
    }
  }

  private spend(work: number): void {
    this.work += work;
    if (this.work > MOST_WORK) throw new Unreadable();
  }

  private sourcesOf(leaf: Piece | Unknown): Source[] {
    let sources = this.sources.get(leaf);
    if (!sources) {
      sources = this.textsOf(leaf).map((source) => ({ ...source, id: this.count++ }));
      this.sources.set(leaf, sources);
    }
    return sources;
  }

  private textsOf(leaf: Piece | Unknown): Omit<Source, "id">[] {
    if (leaf.kind === "piece")
      return [{ text: leaf.text, marks: leaf.obstacle || leaf.isTested ? undefined : new Marks(leaf) }];
    const { kinds, texts, things } = leaf.value;
    if (leaf.value.kinds === V.UNDEFINED && things.length === 0)
      return [{ text: "undefined", hole: "missing" }];
    const words = { undefined: V.UNDEFINED, null: V.NULL, true: V.TRUE, false: V.FALSE };
    const known = [
      ...Object.entries(words).flatMap(([word, kind]) => (kinds & kind ? word : [])),
      ...(texts.exact ?? []),
    ].map((text) => ({ text }));
    const number = { text: "0", hole: "number" } as const;
    if (leaf.isNumber) return [number];
    if (texts.exact && things.length === 0 && !(kinds & (V.FOREIGN | V.SYMBOL)))
      return kinds & (V.NUMERIC | V.BIGINT) || texts.numerals ? [...known, number] : known;
    this.hasUnknownText = true;
    this.words.giveUp();
    return UNKNOWN_TEXTS.map((text) => ({ text, hole: "text" }));
  }

  /** Goes on with a source, or without one to the end of the shader. Undefined for one that can't compile. */
  private read(reading: Reading, source: Source | undefined): Reading | undefined {
    const given: Character[] = source
      ? Array.from(source.text.split(""), (_, index) => ({ source, index }))
      : [];
    const first = reading.isTrimming ? given.findIndex((one) => !isBlank(one)) : 0;
    if (source && first < 0) return reading;
    const added = reading.isTrimming ? [{ ...given[first], isEdge: true }, ...given.slice(first + 1)] : given;
    const characters = [...reading.tail, ...added];
    this.spend(characters.length);
    const tokens = tokenise(spelt(characters));
    const isInComment = tokens.at(-1)?.text === "/*";
    if (isInComment && !source) return undefined;
    const ready = source ? tokens.slice(0, isInComment ? -2 : -1) : tokens;
    const place = structuredClone(reading.place);
    const within = ({ at, text }: Token): Character[] => characters.slice(at, at + text.length);
    const endOf = (token: Token | undefined): number => (token ? token.at + token.text.length : 0);
    for (const [index, token] of ready.entries()) {
      if (index === 0 && reading.hasRead) continue;
      const before = ready[index - 1];
      const [left, right] = [before ? within(before) : [], within(token)];
      if (right[0].source.hole === "missing" && startsDeclaration(place, token)) return undefined;
      const gap = characters.slice(endOf(before), token.at);
      this.keepApart(gap, before ? separatorOf(place, left, right, token) : undefined);
      this.readToken(place, token, right);
    }
    const last = ready.at(-1);
    if (!source) {
      this.keepApart(characters.slice(endOf(last)), place.directive ? NEWLINE : undefined);
      this.words.end(place);
    }
    return { place, tail: characters.slice(last?.at ?? 0), hasRead: last !== undefined };
  }

  private readToken(place: Place, token: Token, characters: Character[]): void {
    const { kind, text } = token;
    // The lines will be other ones, and a macro would make sense of a missing piece.
    if (
      text === "__LINE__" ||
      (text === "undefined" && place.directive?.count === 1 && place.directive.name === "define")
    )
      throw new Unreadable();
    const mayChange = this.words.read(place, token, idOf(characters[0]));
    const marks = ownerOf(characters);
    raise(characters, marks ? CODE : FIXED);
    if (marks && mayChange) marks.names.set(characters[0].index, text);
    else if (marks && kind === "number") marks.numbers.set(characters[0].index, text);
    if (marks || kind !== "name") return;
    const hole = characters.findIndex(({ source }) => source.hole === "number");
    if (hole > 0) this.words.keptStarts.add(text.slice(0, hole));
    this.words.kept.add(text);
  }

  /** Marks what has to stay of the white space and comments between two tokens. */
  private keepApart(gap: Character[], separator: typeof SPACE | typeof NEWLINE | undefined): void {
    // Without a comment at its edge, a string would be trimmed further.
    if (gap.some(({ isEdge }) => isEdge)) raise(gap, FIXED);
    const blanks: Character[] = [];
    const comments: Character[] = [];
    for (const { 0: text, index } of spelt(gap).matchAll(BLANKS)) {
      const characters = gap.slice(index, index + text.length);
      const marks = ownerOf(characters);
      if (text.length === 1) blanks.push(characters[0]);
      else if (text[0] === "\\") raise(gap, FIXED);
      else if (marks) {
        marks.comments.set(characters[0].index, characters[0].index + text.length);
        comments.push(characters[0]);
      } else raise(gap.slice(0, index + text.length + Number(text[1] === "/")), FIXED);
    }
    const fitting =
      separator === NEWLINE ? blanks.filter((one) => /[\r\n]/.test(spelt([one]))) : [...blanks, ...comments];
    if (separator && fitting.every(({ source }) => source.marks)) raise(fitting.slice(0, 1), separator);
  }
}

/** No type is called `undefined`, which any variable of a bundle may seem to be. */
function startsDeclaration({ item, conditions, directive }: Place, { startsLine }: Token): boolean {
  return item === "" && conditions.length === 0 && (!directive || startsLine);
}

function distinct(readings: Reading[]): Reading[] {
  const all = [...new Map(readings.map((reading) => [keyOf(reading), reading])).values()];
  if (all.length > MOST_READINGS) throw new Unreadable();
  return all;
}

/** What two tokens need between them, if the author has put anything there. `place` is that after the first. */
function separatorOf(
  { directive }: Place,
  left: Character[],
  right: Character[],
  { text, startsLine }: Token,
): typeof SPACE | typeof NEWLINE | undefined {
  if (startsLine && (directive || text === "#")) return NEWLINE;
  const [end, start] = [left[left.length - 1].source, right[0].source];
  // A macro's name is followed at once only by its parameters.
  const followsMacro = directive?.name === "define" && directive.count === 2;
  if (followsMacro || end.hole === "text" || start.hole === "text") return SPACE;
  const before = spelt(left);
  const joins = (next: string): boolean => tokenise(before + next)[0]?.text !== before;
  return joins(text) || (start.hole === "number" && joins("-")) ? SPACE : undefined;
}
