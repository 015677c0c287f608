// Whether a text that is made of known pieces, in any order and number, could contain something.
import { wordPartsOf, wordsOf } from "./texts.ts";

/** A step takes one character that fits, or with `repeats` any number of them. */
interface Step {
  fits: RegExp;
  repeats?: boolean;
}

const spelt = (word: string): Step[] => [...word].map((letter) => ({ fits: new RegExp(letter, "i") }));

/** An attribute follows white space, a quote or a slash, as HTML's tokenizer reads a tag. */
const attribute = (...name: Step[]): Step[] => [
  { fits: /[\s"'/]/ },
  ...name,
  { fits: /\s/, repeats: true },
  { fits: /=/ },
];

export const SCRIPT_URLS: Step[][] = [spelt("javascript:")];

/** The ways in which markup holds code. */
export const CODE_IN_MARKUP: Step[][] = [
  attribute(...spelt("on"), { fits: /[a-z]/i, repeats: true }),
  spelt("<script"),
  ...SCRIPT_URLS,
];

/** The ways in which it gives the window a property. */
export const NAMES_IN_MARKUP: Step[][] = [attribute(...spelt("id")), attribute(...spelt("name"))];

/** A start or an end that is shorter says too little of a name, unless the rest is known too. */
const TELLING_LENGTH = 3;

/** The names that may be in the text: as a word of a piece, or running over the edge of one, as in `"buy" + item + "()"`. */
export function namesMadeOf(given: readonly string[], names: string[], inAnyCase: boolean): string[] {
  const folded = (text: string): string => (inAnyCase ? text.toLowerCase() : text);
  const [words, starts, ends] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const piece of given.map(folded)) {
    const all = wordsOf(piece);
    for (const word of all) words.add(word);
    if (all.length > 0 && piece.endsWith(all[all.length - 1])) starts.add(all[all.length - 1]);
    if (all.length > 0 && piece.startsWith(all[0])) ends.add(all[0]);
  }
  const isTelling = (part: string, rest: string): boolean =>
    part.length >= TELLING_LENGTH || words.has(rest) || /^\d+$/.test(rest);
  const isMade = (name: string): boolean =>
    words.has(name) ||
    [...name].some((_, index) => {
      const [start, end] = [name.slice(0, index), name.slice(index)];
      return (starts.has(start) && isTelling(start, end)) || (ends.has(end) && isTelling(end, start));
    });
  return names.filter((name) => isMade(folded(name)));
}

/**
 * The names that cutting this may leave, as "Buy sword" gives `buy`, `buySword` and `buy_sword`. One of a letter or two
 * is in nearly any text, and has to stand apart.
 */
export function namesCutFrom(piece: string, names: string[]): string[] {
  const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");
  const parts = new Set(wordPartsOf(piece));
  const text = bare(piece);
  return names.filter((name) =>
    bare(name).length < TELLING_LENGTH ? parts.has(name) : text.includes(bare(name)),
  );
}

/** Whether joining these may make a name of one or two letters, or an escape, that none of them has. */
export function mayMakeUnseenName(pieces: readonly string[]): boolean {
  return pieces.some((piece) => /\\|(?<![\p{IDC}$])[a-z_$]$/iu.test(piece));
}

const SPELLED_VALUES = ["true", "false", "null", "undefined", "NaN", "Infinity"];

/** The names that may run over the edges of whole pieces and primitives, in any order. */
export function namesJoinedOf(pieces: readonly string[], names: Iterable<string>): string[] {
  const edges = (pattern: RegExp): Set<string> =>
    new Set([...pieces, ...SPELLED_VALUES].flatMap((piece) => piece.match(pattern) ?? []));
  const [starts, middles, ends] = [/[\p{IDC}$]+$/u, /^[\p{IDC}$]+$/u, /^[\p{IDC}$]+/u].map(edges);
  const splits = (text: string, fits: (first: string) => boolean): boolean =>
    [...text].some((_, at) => at > 0 && fits(text.slice(0, at)) && goesOn(text.slice(at)));
  const isWhole = (part: string): boolean => middles.has(part) || /^\d+$/.test(part);
  const goesOn = (rest: string): boolean => ends.has(rest) || isWhole(rest) || splits(rest, isWhole);
  return [...names].filter((name) => splits(name, (first) => starts.has(first)));
}

/** Whether the word, in small letters, may run from one piece into the next. A piece that is wholly inside it has two characters or more. */
export function spansPieces(given: readonly string[], word: string): boolean {
  const edges = given.map((piece) => ({
    length: piece.length,
    start: piece.slice(0, word.length).toLowerCase(),
    end: piece.slice(-word.length).toLowerCase(),
  }));
  const isBegun = (cut: number): boolean => edges.some(({ end }) => end.endsWith(word.slice(0, cut)));
  const cuts = new Set(Array.from(word.slice(1), (_, index) => index + 1).filter(isBegun));
  for (const cut of cuts) {
    const rest = word.slice(cut);
    if (edges.some(({ start }) => start.startsWith(rest))) return true;
    for (const { length, start } of edges) if (length > 1 && rest.startsWith(start)) cuts.add(cut + length);
  }
  return false;
}

export function mayContain(pieces: string[], forms: Step[][]): boolean {
  return forms.some((steps) => mayReachEnd(pieces, steps));
}

/** Runs the automaton over every piece from each state in which some piece leaves it. A bit stands for each state. */
function mayReachEnd(pieces: string[], steps: Step[]): boolean {
  const end = 1 << steps.length;
  const next = (states: number, character: string): number => {
    let reached = 1;
    steps.forEach(({ fits, repeats }, index) => {
      if (states & (1 << index) && fits.test(character)) reached |= (repeats ? 1 : 2) << index;
      if (repeats && reached & (1 << index)) reached |= 2 << index;
    });
    return reached;
  };
  // A piece that could only follow white space may follow some that the program makes otherwise.
  let starts = next(1, " ");
  for (let known = 0; known !== starts; ) {
    known = starts;
    for (const piece of pieces) {
      let states = starts;
      for (const character of piece) {
        states = next(states, character);
        if (states & end) return true;
      }
      starts |= states;
    }
  }
  return false;
}
