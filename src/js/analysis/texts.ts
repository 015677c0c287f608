import { WORDS } from "../../text/words.ts";

/** A set of strings: a few that are known whole, or all that have a known start and end. */
export interface Texts {
  /** In sorted order. */
  readonly exact: readonly string[] | undefined;
  /** Beside the exact ones, it may be a number written out, as the key of an element is. */
  readonly numerals: boolean;
  readonly start: string;
  readonly end: string;
  /** A bit for each of the program's literals that may be in it, whole or in part. */
  readonly sources: bigint;
  /** It is only those literals and spelled-out primitives, each whole, one after another. */
  readonly isJoined: boolean;
  /** How often sets were multiplied to make it. A loop would go on for ever. */
  readonly depth: number;
}

/** The source that stands for every literal that has escaped. */
export const OUTSIDE = 1n;

const MOST_TEXTS = 64;
const MOST_DEPTH = 3;
const LONGEST_TEXT = 1000;
const LONGEST_PART = 32;

export function exactly(exact: readonly string[], sources = 0n, numerals = false, depth = 0): Texts {
  const texts = { exact, numerals, start: "", end: "", sources, isJoined: false, depth };
  return exact.length > MOST_TEXTS ? opened(texts) : texts;
}

function between(start: string, end: string, sources: bigint): Texts {
  return {
    exact: undefined,
    numerals: false,
    start: start.slice(0, LONGEST_PART),
    end: end.slice(-LONGEST_PART),
    sources,
    isJoined: false,
    depth: 0,
  };
}

/** Any string that has nothing of the program's in it but these. */
export function madeOf(sources: bigint): Texts {
  return between("", "", sources);
}

export function joinedIf(isJoined: boolean, texts: Texts): Texts {
  return isJoined === texts.isJoined ? texts : { ...texts, isJoined };
}

export const NO_TEXTS = joinedIf(true, exactly([]));
export const ANY_TEXT = madeOf(OUTSIDE);
export const NUMERALS = exactly([], 0n, true);

export function withSources(texts: Texts, more: bigint): Texts {
  const sources = texts.sources | more;
  return sources === texts.sources ? texts : { ...texts, sources };
}

export function soleText({ exact, numerals }: Texts): string | undefined {
  return exact?.length === 1 && !numerals ? exact[0] : undefined;
}

export function mayBeEmpty(texts: Texts): boolean {
  return mayBe(texts, "");
}

export function mayBe({ exact, numerals, start, end }: Texts, text: string): boolean {
  if (!exact) return text.startsWith(start) && text.endsWith(end);
  return exact.includes(text) || (numerals && isNumeral(text));
}

/** Whether the text is what a number, or a value that an unsure index may have, gives as a key. */
export function isNumeral(text: string): boolean {
  return String(Number(text)) === text || /^(?:undefined|null|true|false|\d+)$/.test(text);
}

export function mayBeSame(first: Texts, second: Texts): boolean {
  const [known, other] = first.exact && !first.numerals ? [first, second] : [second, first];
  return !known.exact || known.numerals || known.exact.some((text) => mayBe(other, text));
}

function sharedStart(first: string, second: string): string {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return first.slice(0, length);
}

function sharedEnd(first: string, second: string): string {
  let length = 0;
  while (length < first.length && first.at(-1 - length) === second.at(-1 - length)) length++;
  return first.slice(first.length - length);
}

/** Forgets the strings, but for the start and the end that all of them have. */
export function opened(texts: Texts): Texts {
  const { exact, numerals, sources } = texts;
  if (!exact) return texts;
  if (numerals || exact.length === 0) return madeOf(sources);
  return between(exact.reduce(sharedStart), exact.reduce(sharedEnd), sources);
}

/** The union, which is `first` itself if `second` adds nothing. */
export function joinTexts(first: Texts, second: Texts): Texts {
  if (first === second || second === NO_TEXTS) return first;
  if (first === NO_TEXTS) return second;
  return joinedIf(first.isJoined && second.isJoined, union(first, second));
}

function union(first: Texts, second: Texts): Texts {
  const { exact } = first;
  if (exact && second.exact) {
    const added = second.exact.filter((text) => !exact.includes(text));
    if (added.length === 0 && (first.numerals || !second.numerals)) return withSources(first, second.sources);
    const numerals = first.numerals || second.numerals;
    const depth = Math.max(first.depth, second.depth);
    return exactly([...exact, ...added].sort(), first.sources | second.sources, numerals, depth);
  }
  if (!exact && first.start === "" && first.end === "") return withSources(first, second.sources);
  const [one, other] = [opened(first), opened(second)];
  const [start, end] = [sharedStart(one.start, other.start), sharedEnd(one.end, other.end)];
  const isSame = one === first && start === one.start && end === one.end;
  return isSame ? withSources(first, second.sources) : between(start, end, first.sources | second.sources);
}

export function concatenated(left: Texts, right: Texts): Texts {
  return joinedIf(left.isJoined && right.isJoined, product(left, right));
}

function product(left: Texts, right: Texts): Texts {
  const sources = left.sources | right.sources;
  const [starts, ends] = [left, right].map(({ exact, numerals }) => (numerals ? undefined : exact));
  if (starts && ends) {
    const count = starts.length * ends.length;
    const depth = Math.max(left.depth, right.depth) + Number(count > 1);
    const all = count > MOST_TEXTS ? [] : starts.flatMap((start) => ends.map((end) => start + end));
    if (all.length > 0 && depth <= MOST_DEPTH && all.every(({ length }) => length <= LONGEST_TEXT))
      return exactly([...new Set(all)].sort(), sources, false, depth);
  }
  const [first, last] = [opened(left), opened(right)];
  const [before, after] = [soleText(left), soleText(right)];
  return between(
    before === undefined ? first.start : before + last.start,
    after === undefined ? last.end : first.end + after,
    sources,
  );
}

/** What indexing one of the strings may give. */
export function charactersOf(texts: Texts): Texts {
  const text = soleText(texts);
  const isShort = text !== undefined && text.length > 0 && text.length <= MOST_TEXTS;
  return isShort ? exactly([...new Set(text.split(""))].sort(), texts.sources) : madeOf(texts.sources);
}

/** The words, and what digits or underscores divide them into, as in `"push0pop".split(0)`. */
export function wordPartsOf(text: string): string[] {
  return wordsOf(text).flatMap((word) => [word, ...wordsOf(word.replace(/[\d_]/g, " "))]);
}

export function wordsOf(text: string): string[] {
  return text.match(WORDS) ?? [];
}
