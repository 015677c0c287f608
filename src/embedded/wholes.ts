// Puts texts together from their pieces, for a language that compiles whole texts only.
import {
  type Form,
  formsOf,
  isMissing,
  leavesOf,
  type Piece,
  piecesOf,
  type Shape,
  type Unknown,
} from "../js/analysis/strings/shape.ts";
import type { LiveText } from "../js/syntax/tree.ts";

const MOST_FORMS = 64;

/** Strings that share pieces, so that none can be written without regard to the others. */
export interface Family {
  shapes: Shape[];
  pieces: Piece[];
}

/** A text that the browser may be given. */
export interface Whole {
  text: string;
  /** The offset in the program's code of a character of `text`. */
  origin(index: number): number;
  /** For each string that is this text, a piece that no other text has. It can take the whole of what is compiled. */
  hosts: Piece[];
}

/** The strings that a shape chooses among. White space at their ends is taken to be of no account. */
function alternativesOf(shape: Shape, seen: Set<Shape>): Shape[] {
  if (seen.has(shape)) return [];
  seen.add(shape);
  if (!("items" in shape)) return isMissing(shape) ? [] : [shape];
  const isOne = shape.kind !== "repeat" && shape.items.length === 1;
  return shape.kind === "choice" || isOne
    ? shape.items.flatMap((item) => alternativesOf(item, seen))
    : [shape];
}

/** In the order of the program's code. */
export function familiesOf(shapes: Shape[]): Family[] {
  let families: Family[] = [];
  for (const shape of alternativesOf({ kind: "choice", items: shapes }, new Set())) {
    const own = new Set(piecesOf(shape));
    const kin = families.filter(({ pieces }) => pieces.some((piece) => own.has(piece)));
    const joined = [...kin.flatMap((family) => family.shapes), shape];
    families = [
      ...families.filter((family) => !kin.includes(family)),
      { shapes: joined, pieces: piecesOf(...joined) },
    ];
  }
  const start = ({ pieces }: Family): number => Math.min(...pieces.map(({ node }) => node.at));
  return families.sort((first, second) => start(first) - start(second) || 0);
}

/**
 * Every text of the family. Undefined unless all its pieces may change, it has no holes, and each text has a piece of its own.
 * A piece that may be missing is taken to be there, if `isValid` says that no text would do with the word `undefined` in its place.
 */
export function wholesOf(
  { shapes, pieces }: Family,
  isValid: (text: string) => boolean,
): Whole[] | undefined {
  const shape: Shape = { kind: "choice", items: shapes };
  const holes = leavesOf(shape).filter((leaf) => leaf.kind === "unknown");
  if (pieces.some(({ obstacle }) => obstacle) || !holes.every(isMissing)) return undefined;
  const forms = distinct(formsOf(shape, MOST_FORMS));
  if (!forms?.length || forms.flat().some(({ kind }) => kind === "unknown")) return undefined;
  const doesWithout = (hole: Unknown): boolean =>
    formsOf(shape, 2 * MOST_FORMS, hole)?.some((form) => form.includes(hole) && isValid(spell(form).text)) ??
    true;
  if (holes.some(doesWithout)) return undefined;

  const uses = new Map<Piece | Unknown, number>();
  for (const leaf of forms.flat()) uses.set(leaf, (uses.get(leaf) ?? 0) + 1);
  const wholes = new Map<string, Whole>();
  for (const form of forms) {
    const own = (form as Piece[]).filter((piece) => uses.get(piece) === 1);
    const [host] = own.sort((first, second) => second.text.length - first.text.length);
    if (!host || (form as Piece[]).some((piece) => piece !== host && piece.isTested)) return undefined;
    const spelt = spell(form);
    const whole = wholes.get(spelt.text) ?? { ...spelt, hosts: [] };
    whole.hosts.push(host);
    wholes.set(spelt.text, whole);
  }
  return [...wholes.values()];
}

/**
 * What stands in place of a family's pieces, once its wholes are compiled. The origins that `compiled` gives are offsets
 * in the whole's text, or -1.
 */
export function textsFor(
  { pieces }: Family,
  wholes: Whole[],
  compiled: (whole: Whole) => Required<LiveText>,
): Map<Piece, string | LiveText> {
  const texts = new Map<Piece, string | LiveText>(pieces.map((piece) => [piece, ""]));
  for (const whole of wholes) {
    const { text, origins } = compiled(whole);
    const live = { text, origins: () => origins().map((at) => (at < 0 ? -1 : whole.origin(at))) };
    for (const host of whole.hosts) texts.set(host, live);
  }
  return texts;
}

function distinct(forms: Form[] | undefined): Form[] | undefined {
  const isSame = (one: Form, other: Form): boolean =>
    one.length === other.length && one.every((leaf, index) => leaf === other[index]);
  return forms?.filter((form, index) => forms.findIndex((other) => isSame(form, other)) === index);
}

function spell(form: Form): Pick<Whole, "text" | "origin"> {
  const texts = form.map((leaf) => (leaf.kind === "piece" ? leaf.text : "undefined"));
  // What each piece has left, as its first and last offsets.
  const kept = texts.map((text) => ({ start: 0, end: text.length }));
  for (const [first, last] of form.trims ?? []) {
    for (let index = first; index < last; index++) {
      const { start, end } = kept[index];
      kept[index].start = end - texts[index].slice(start, end).trimStart().length;
      if (kept[index].start < end) break;
    }
    for (let index = last - 1; index >= first; index--) {
      const { start, end } = kept[index];
      kept[index].end = start + texts[index].slice(start, end).trimEnd().length;
      if (kept[index].end > start) break;
    }
  }
  const origin = (at: number): number => {
    let rest = at;
    for (const [index, { start, end }] of kept.entries()) {
      const leaf = form[index];
      if (rest < end - start || index === form.length - 1)
        return leaf.kind === "piece" ? leaf.origin(start + rest) : leaf.at;
      rest -= end - start;
    }
    return -1;
  };
  return { text: kept.map(({ start, end }, index) => texts[index].slice(start, end)).join(""), origin };
}
