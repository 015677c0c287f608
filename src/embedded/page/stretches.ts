// Cuts all the texts that a string may be into stretches that can be read by themselves. Alternatives that lead
// to the same place go on as one, so a long row of choices or a loop takes no more than its parts do.
import { asTexts } from "../../js/analysis/operators.ts";
import type { Piece, Shape, Unknown } from "../../js/analysis/strings/shape.ts";
import * as V from "../../js/analysis/value.ts";
import { NUMBER_HOLE, TEXT_HOLE } from "../css/notes.ts";

/** Some of a piece's text, from this offset on, or text that can't change. */
export interface Segment {
  text: string;
  from: number;
  leaf?: Piece | Unknown;
  /** It lies at an end of a text that is trimmed. */
  isTrimmed?: boolean;
}

export interface Stretch {
  segments: Segment[];
  /** The string ends with it. */
  isLast: boolean;
}

/** How much of a text reads the same whatever follows, and what has to stand for that much before the rest. */
export type Cutter = (text: string) => { length: number; opening: string };

/** More unfinished texts than this are cut, and more than `MOST_OPEN` that can't be are given up. */
const FEW = 8;
const MOST_OPEN = 600;
const MOST_CHARACTERS = 3_000_000;
/** Where a loop's texts can't be cut, two rounds put each of them beside each other. */
const UNCUT_ROUNDS = 2;

class TooMany extends Error {}

export const textOf = (segments: Segment[]): string => segments.map(({ text }) => text).join("");

function sliced(segments: Segment[], start: number, end = Infinity): Segment[] {
  let at = 0;
  return segments.flatMap(({ text, from, ...rest }) => {
    const skipped = Math.max(0, start - at);
    const part = text.slice(skipped, Math.max(0, end - at));
    at += text.length;
    return part ? { text: part, from: from + skipped, ...rest } : [];
  });
}

/** The texts that stand for a hole. */
function standInsOf({ value, isNumber }: Unknown): readonly string[] {
  if (isNumber || V.isOnly(value, V.NUMERIC | V.NULLISH | V.BOOLEAN)) return [NUMBER_HOLE];
  const { exact, numerals, start, end } = asTexts(value);
  if (exact) return numerals ? [...exact, NUMBER_HOLE] : exact;
  // The start and the end may overlap, and then the text is no shorter than one of them.
  return [start ? start + TEXT_HOLE : TEXT_HOLE + end];
}

class Walk {
  readonly stretches = new Map<string, Stretch>();
  private readonly cutter: Cutter;
  private readonly textOfPiece: (piece: Piece) => string;
  private readonly numbers = new Map<object, number>();
  private characters = 0;

  constructor(cutter: Cutter, textOfPiece: (piece: Piece) => string) {
    this.cutter = cutter;
    this.textOfPiece = textOfPiece;
  }

  /** The unfinished texts after this shape, given those before it. */
  after(shape: Shape, open: Segment[][], mayCut: boolean): Segment[][] {
    switch (shape.kind) {
      case "piece":
        return this.joined(open, [[{ text: this.textOfPiece(shape), from: 0, leaf: shape }]]);
      case "unknown":
        return this.joined(
          open,
          standInsOf(shape).map((text) => [{ text, from: 0, leaf: shape }]),
        );
      case "sequence":
        return shape.items.reduce((now, item) => this.after(item, this.thinned(now, mayCut), mayCut), open);
      case "choice":
        return this.thinned(
          shape.items.flatMap((item) => this.after(item, open, mayCut)),
          mayCut,
        );
      case "trim":
        return this.joined(open, this.after(shape.items[0], [[]], false).map(trimmed));
      case "repeat":
        return this.repeated(shape.items[0], open, mayCut);
    }
  }

  finish(segments: Segment[], isLast: boolean): void {
    this.stretches.set(`${isLast} ${this.keyOf(segments)}`, { segments, isLast });
  }

  private repeated(item: Shape, open: Segment[][], mayCut: boolean): Segment[][] {
    const cut = (texts: Segment[][]): Segment[][] => (mayCut ? texts.map((text) => this.cut(text)) : texts);
    const all = new Map(cut(open).map((text) => [this.keyOf(text), text]));
    const openings = new Set<string>();
    let fresh = [...all.values()];
    for (let round = 0; fresh.length > 0 && round < UNCUT_ROUNDS; round++) {
      fresh = this.distinct(cut(this.after(item, fresh, mayCut))).filter(
        (text) => !all.has(this.keyOf(text)),
      );
      const before = openings.size;
      for (const text of fresh) {
        all.set(this.keyOf(text), text);
        if (text[0] && !text[0].leaf) openings.add(text[0].text);
      }
      // A round that leads somewhere new doesn't count.
      if (openings.size > before) round = -1;
    }
    return [...all.values()];
  }

  private joined(starts: Segment[][], ends: Segment[][]): Segment[][] {
    if (starts.length * ends.length > MOST_OPEN) throw new TooMany();
    this.spend(starts.length * ends.length * 20);
    return starts.flatMap((start) => ends.map((end) => [...start, ...end.filter(({ text }) => text)]));
  }

  private thinned(open: Segment[][], mayCut: boolean): Segment[][] {
    if (open.length <= FEW) return open;
    return this.distinct(mayCut ? open.map((text) => this.cut(text)) : open);
  }

  private cut(segments: Segment[]): Segment[] {
    const text = textOf(segments);
    this.spend(text.length);
    const { length, opening } = this.cutter(text);
    if (length === 0) return segments;
    this.finish(sliced(segments, 0, length), false);
    return [...(opening ? [{ text: opening, from: 0 }] : []), ...sliced(segments, length)];
  }

  private distinct(texts: Segment[][]): Segment[][] {
    return [...new Map(texts.map((text) => [this.keyOf(text), text])).values()];
  }

  private keyOf(segments: Segment[]): string {
    const numberOf = (piece: Piece): number =>
      this.numbers.get(piece) ?? this.numbers.set(piece, this.numbers.size).size - 1;
    return JSON.stringify(
      segments.map(({ text, from, leaf, isTrimmed }) =>
        leaf?.kind === "piece" ? [numberOf(leaf), from, text.length, isTrimmed] : text,
      ),
    );
  }

  private spend(characters: number): void {
    this.characters += characters;
    if (this.characters > MOST_CHARACTERS) throw new TooMany();
  }
}

function trimmed(segments: Segment[]): Segment[] {
  const text = textOf(segments);
  const rest = sliced(segments, text.length - text.trimStart().length, text.trimEnd().length);
  return rest.map((one, index) =>
    index === 0 || index === rest.length - 1 ? { ...one, isTrimmed: true } : one,
  );
}

/** Undefined where there are too many. */
export function stretchesOf(
  shape: Shape,
  cutter: Cutter,
  textOfPiece: (piece: Piece) => string,
): Stretch[] | undefined {
  const walk = new Walk(cutter, textOfPiece);
  try {
    for (const text of walk.after(shape, [[]], true)) walk.finish(text, true);
  } catch (error) {
    if (error instanceof TooMany) return undefined;
    throw error;
  }
  return [...walk.stretches.values()];
}
