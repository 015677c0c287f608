// Reads every text that reaches the page, and keeps for each piece the changes that all of its texts allow.
import type { Piece, Shape } from "../../js/analysis/strings/shape.ts";
import type { View } from "../../program/view.ts";
import { type Change, type Mention, Notes, TEXT_HOLE } from "../css/notes.ts";
import { readDeclarations, readSelector, readSheet, readValue, settledCss } from "../css/read.ts";
import { readAttribute } from "../markup/attributes.ts";
import { readMarkup, type Setting, settledMarkup } from "../markup/read.ts";
import { type Cutter, type Segment, type Stretch, stretchesOf, textOf } from "./stretches.ts";

export interface Grammar {
  read(text: string, notes: Notes, isLast: boolean): void;
  cut: Cutter;
}

const UNCUT: Cutter = () => ({ length: 0, opening: "" });
const cutCss: Cutter = (css) => ({ length: settledCss(css), opening: "" });
/** Each class is whole once white space follows it. */
const cutClasses: Cutter = (list) => ({ length: list.search(/\s\S*$|^(?=\S*$)/), opening: "" });

export const SHEET: Grammar = { read: readSheet, cut: cutCss };
/** For a text that may go to any element. It counts as a sheet only where it has a rule in it. */
export const MAYBE_SHEET: Grammar = {
  read(css, notes) {
    if (css.includes("{") || css.includes(TEXT_HOLE)) readSheet(css, notes.frozen("spelling"));
  },
  cut: cutCss,
};

export const SELECTOR: Grammar = { read: readSelector, cut: UNCUT };

export const MORE_CLASSES: Grammar = {
  read(list, notes) {
    // It would be joined to the last class that the element has.
    if (/^\S/.test(list)) notes.anyName(0, "spelling", ["class"]);
    notes.names("class", list);
  },
  cut: cutClasses,
};

export const markupIn = (setting: Setting): Grammar => ({
  read: (text, notes, isLast) => readMarkup(text, setting, notes, isLast),
  cut: settledMarkup,
});

/** An image is a document of its own, whose names are not the page's. */
export const imageWith = (view: View): Grammar => ({
  read: (text, notes, isLast) => readMarkup(text, { view, isXml: true }, notes.nameless(), isLast),
  cut: settledMarkup,
});

export const valueFor = (property: string): Grammar => ({
  read: (text, notes) => readValue(property, text, notes),
  cut: UNCUT,
});

export function attributeNamed(name: string): Grammar {
  if (name === "style") return { read: readDeclarations, cut: cutCss };
  // Only these mean nothing on an element of HTML.
  const tag = /^(?:d|points|viewbox|transform|fill|stroke)$/.test(name) ? "path" : "";
  return {
    read: (text, notes) => readAttribute(tag, name, text, notes),
    cut: name === "class" ? cutClasses : UNCUT,
  };
}

/** Strings with a way to read them. */
export interface Given {
  shape: Shape;
  grammar: Grammar;
  at: number;
}

/** A mention with its place. `piece` is there if all of it lies in one. */
export interface Found extends Mention {
  at: number;
  piece?: Piece;
  /** What is written just before it. */
  before: string;
}

interface Tally {
  /** For each character: in how many stretches it stands. */
  readings: Uint32Array;
  votes: Map<string, { change: Change; count: number }>;
}

export class Readings {
  readonly mentions: Found[] = [];
  /** Those that can't be read: they have too many texts, or end inside something. */
  readonly unread: Given[] = [];
  /** Those in which an unknown text stands. */
  readonly holed = new Set<Given>();
  private readonly tallies = new Map<Piece, Tally>();
  private readonly blocked = new Set<Piece>();
  private readonly textOfPiece: (piece: Piece) => string;
  private readonly mentionCounts = new Map<Piece, Map<string, number>>();

  constructor(all: Given[], textOfPiece: (piece: Piece) => string, piecesOf: (given: Given) => Piece[]) {
    this.textOfPiece = textOfPiece;
    for (const given of all) {
      const stretches = stretchesOf(given.shape, given.grammar.cut, textOfPiece);
      const isRead = stretches?.map((stretch) => this.read(stretch, given)).every(Boolean);
      if (isRead) continue;
      this.unread.push(given);
      for (const piece of piecesOf(given)) this.blocked.add(piece);
    }
  }

  /** The changes that every text with this piece in it allows. */
  changesOf(piece: Piece): Change[] {
    const tally = this.tallies.get(piece);
    if (!tally || piece.obstacle || this.blocked.has(piece)) return [];
    // What `trim()` takes away is in no text.
    const spaces = [...this.textOfPiece(piece).matchAll(/\s/g)].filter(
      ({ index }) => tally.readings[index] === 0,
    );
    return [
      ...spaces.map(({ index }): Change => ({ rule: "page-spaces", start: index, end: index + 1, text: "" })),
      ...[...tally.votes.values()].flatMap(({ change, count }) =>
        this.isUnanimous(piece, change, count) ? change : [],
      ),
    ];
  }

  /** Whether every text with this piece in it has just this name there. */
  isAgreed(mention: Found): boolean {
    const { piece } = mention;
    return (
      piece !== undefined &&
      this.isUnanimous(piece, mention, this.mentionCounts.get(piece)?.get(keyOf(mention)))
    );
  }

  private isUnanimous(piece: Piece, { start, end }: { start: number; end: number }, count = 0): boolean {
    return this.tallyOf(piece)
      .readings.subarray(start, end)
      .every((readings) => readings === count);
  }

  private tallyOf(piece: Piece): Tally {
    const tally = this.tallies.get(piece) ?? {
      readings: new Uint32Array(this.textOfPiece(piece).length),
      votes: new Map(),
    };
    this.tallies.set(piece, tally);
    return tally;
  }

  private read({ segments, isLast }: Stretch, given: Given): boolean {
    const text = textOf(segments);
    const notes = new Notes();
    given.grammar.read(text, notes, isLast);
    if (text.includes(TEXT_HOLE)) this.holed.add(given);
    const starts: number[] = [];
    let length = 0;
    for (const { leaf, from, text: own } of segments) {
      starts.push(length);
      length += own.length;
      const readings = leaf?.kind === "piece" ? this.tallyOf(leaf).readings : undefined;
      if (readings) for (let index = 0; index < own.length; index++) readings[from + index]++;
    }
    const place = <Range extends { start: number; end: number }>(
      range: Range,
    ): [Segment | undefined, Range?] => {
      const index = starts.findLastIndex((start) => start <= range.start);
      const segment: Segment | undefined = segments[index];
      if (!segment || range.end > starts[index] + segment.text.length) return [segment];
      const shift = segment.from - starts[index];
      return [segment, { ...range, start: range.start + shift, end: range.end + shift }];
    };
    for (const [segment, change] of notes.all.changes.map(place)) {
      if (segment?.leaf?.kind !== "piece" || !change || exposesSpace(segment, change)) continue;
      const { votes } = this.tallyOf(segment.leaf);
      const key = `${change.rule} ${change.start} ${change.end} ${change.text}`;
      votes.set(key, { change, count: (votes.get(key)?.count ?? 0) + 1 });
    }
    for (const mention of notes.all.mentions) {
      const [segment, own] = place(mention);
      const piece = own && segment?.leaf?.kind === "piece" ? segment.leaf : undefined;
      const before = text.slice(Math.max(0, mention.start - 8), mention.start);
      const found = { ...(own ?? mention), at: given.at, piece, before };
      this.mentions.push(found);
      if (!piece) continue;
      const counts = this.mentionCounts.get(piece) ?? new Map<string, number>();
      this.mentionCounts.set(piece, counts.set(keyOf(found), (counts.get(keyOf(found)) ?? 0) + 1));
    }
    return !notes.all.isOpen;
  }
}

const keyOf = ({ kind, start, end }: Mention): string => `${kind} ${start} ${end}`;

/** Without the comment or the tag at its edge, a text would lose more to `trim()`. */
function exposesSpace({ isTrimmed, from, text }: Segment, { start, end, text: other }: Change): boolean {
  const isAtEdge = start === from || end === from + text.length;
  return isTrimmed === true && isAtEdge && other === "" && /\S/.test(text.slice(start - from, end - from));
}
