/**
 * The facts about the text so far from which contexts are made. Each has its fragment of the decoder, where
 * `$name` is a variable, and a `step` that follows it as a number for the scorer. Only equality matters
 * there, so a hash may stand for a string.
 */

/**
 * When a fragment runs: `shift` before `$char` and `$symbol` take the new character, `letter` or `mark` by
 * whether it belongs to a word, and `last` after those. Within a phase they run in the order of this file.
 */
export type Phase = "shift" | "letter" | "mark" | "last";

export interface Character {
  symbol: number;
  char: string;
  isLetter: boolean;
  /** What the signal and each of its sources held before this character. */
  own: number;
  first: number;
  second: number;
}

export interface Signal {
  code?: Partial<Record<Phase, string>>;
  /** The expression that gives it, if it has no variable of its own. */
  read?: string;
  /** Whether it is always a string, which lets a context be joined with `+`. */
  isString?: boolean;
  sources?: string[];
  /** A closing bracket puts back what it held after the opening one, as if nothing stood between them. */
  nested?: boolean;
  step?(character: Character): number;
  /** A function of the present value of its source, in place of a `step`. */
  derive?(source: number): number;
  /** The value that this signal had after the innermost open bracket, in place of a `step`. */
  outer?: string;
  /** What followed the last time that its sources had their present values, in place of a `step`. */
  recall?: "symbol" | "pair" | "match";
}

/** A word is followed as a hash, with its length, up to this limit, in the low bits. */
const LENGTH_MASK = 31;
const lengthOf = (word: number): number => word & LENGTH_MASK;
const extend = (word: number, symbol: number): number =>
  (Math.imul((word >>> 5) + symbol + 1, 0x2c1b3c6d) & ~LENGTH_MASK) |
  Math.min(lengthOf(word) + 1, LENGTH_MASK);

/** `name2` to `nameN`, each holding what the one before it held. The oldest comes first, to be moved first. */
function history(
  name: string,
  newest: string,
  depth: number,
  link: (own: string, source: string) => Signal,
): Record<string, Signal> {
  const signals: Record<string, Signal> = {};
  for (let age = depth; age > 1; age--) {
    const source = age === 2 ? newest : `${name}${age - 1}`;
    const signal = link(`${name}${age}`, source);
    const sources = [source, ...(signal.sources ?? [])];
    signals[`${name}${age}`] = { ...signal, sources, isString: true, nested: name.startsWith("nested") };
  }
  return signals;
}

const earlierChar = (own: string, source: string): Signal => ({
  code: { shift: `$${own}=$${source}` },
  step: ({ first }) => first,
});

const earlierMark = (own: string, source: string): Signal => ({
  code: { mark: `$${own}=$${source}` },
  step: ({ isLetter, own, first }) => (isLetter ? own : first),
});

const earlierWord = (own: string, source: string): Signal => ({
  code: { mark: source === "word" ? `$${own}=$word||$${own}` : `$${own}=$word?$${source}:$${own}` },
  sources: ["word"],
  step: ({ isLetter, own, first, second }) => (isLetter || !second ? own : first),
});

/** The last word of one letter, which in minified code is the last variable. */
const variable = (own: string, nested: boolean): Signal => ({
  code: { mark: `$${own}=!$word[1]&&$word||$${own}` },
  sources: ["word"],
  isString: true,
  nested,
  step: ({ isLetter, own, first }) => (isLetter || lengthOf(first) !== 1 ? own : first),
});

/** The last longer word: a keyword or a property. */
const name = (own: string, nested: boolean): Signal => ({
  code: { mark: `$${own}=$word[1]?$word:$${own}` },
  sources: ["word"],
  isString: true,
  nested,
  step: ({ isLetter, own, first }) => (isLetter || lengthOf(first) < 2 ? own : first),
});

/** The last word that stood before this mark, within the present brackets. */
const wordBefore = (own: string, mark: string): Signal => ({
  code: { mark: `$${own}=$char=="${mark}"?$word:$${own}` },
  sources: ["word"],
  isString: true,
  nested: true,
  step: ({ char, isLetter, own, first }) => (!isLetter && char === mark ? first : own),
});

/** Which of so many equal parts of the alphabet each of the last symbols lay in. */
const kinds = (own: string, count: number, parts = 4): Signal => ({
  code: { last: `$${own}=$${own}%${parts ** (count - 1)}*${parts}|$symbol/${128 / parts}` },
  step: ({ symbol, own }) => ((own % parts ** (count - 1)) * parts) | ((symbol * parts) / 128),
});

/** The last symbols, or marks, in one number from which the older ones are shifted out. */
const rolling = (own: string, shift: number, phase: "mark" | "last"): Signal => ({
  code: { [phase]: `$${own}=$${own}<<${shift}^$symbol` },
  nested: own.startsWith("nested"),
  step: ({ symbol, isLetter, own }) => (phase === "mark" && isLetter ? own : (own << shift) ^ symbol),
});

/** The leading comma keeps these keys apart from those of contexts, which share the table. */
function recalled(own: string, recall: Signal["recall"], sources: string[]): Signal {
  const key = `$${own}Key`;
  const lookUp = `$table[${key}=[,${sources.map((source) => `$${source}`)}]]`;
  const last =
    recall === "match"
      ? `$table[$time]=$symbol,$${own}At=-~(${lookUp}||$${own}At),$table[${key}]=$time,$${own}=$table[$${own}At]`
      : `$table[${key}]=${recall === "pair" ? `$${own}<<25>>>18|` : ""}$symbol,$${own}=${lookUp}`;
  return { code: { last }, sources, recall };
}

export const SIGNALS: Record<string, Signal> = {
  /** The last character. */
  char: { isString: true, step: ({ char }) => char.charCodeAt(0) },
  ...history("char", "char", 6, earlierChar),
  ...history("nestedChar", "char", 5, earlierChar),
  ...history("word", "word", 4, earlierWord),
  ...history("nestedWord", "word", 4, earlierWord),
  variable: variable("variable", false),
  nestedVariable: variable("nestedVariable", true),
  name: name("name", false),
  nestedName: name("nestedName", true),
  assigned: wordBefore("assigned", "="),
  key: wordBefore("key", ":"),
  /** The last word that came just after a comma, within the present brackets. */
  head: {
    code: { mark: '$head=$mark==","?$word:$head' },
    sources: ["word", "mark"],
    isString: true,
    nested: true,
    step: ({ isLetter, own, first, second }) => (!isLetter && second === ",".charCodeAt(0) ? first : own),
  },
  /** The word so far, which is empty after any other character. */
  word: {
    code: { letter: "$word+=$char", mark: '$word=""' },
    isString: true,
    step: ({ symbol, isLetter, own }) => (isLetter ? extend(own, symbol) : 0),
  },
  ...history("mark", "mark", 5, earlierMark),
  ...history("nestedMark", "mark", 6, earlierMark),
  /** The last character that is no part of a word. */
  mark: {
    code: { mark: "$mark=$char" },
    isString: true,
    step: ({ char, isLetter, own }) => (isLetter ? own : char.charCodeAt(0)),
  },
  inWord: { read: "!$word", sources: ["word"], derive: (word) => Number(word !== 0) },
  wordLength: { read: "$word.length", sources: ["word"], derive: lengthOf },
  longWord: { read: "!$word[1]", sources: ["word"], derive: (word) => Number(lengthOf(word) > 1) },
  /** The word so far since its last capital, in lower case: `Time` in `startTime` is `time`. */
  syllables: {
    code: { last: "$syllables=$symbol>96?$syllables*99+$symbol|0:$symbol>64&&$symbol+32" },
    step: ({ symbol, own }) => (symbol > 96 ? (own * 99 + symbol) | 0 : symbol > 64 ? symbol + 32 : 0),
  },
  kinds2: kinds("kinds2", 2),
  kinds3: kinds("kinds3", 3),
  kinds4: kinds("kinds4", 4),
  kinds6: kinds("kinds6", 6),
  fineKinds2: kinds("fineKinds2", 2, 16),
  fineKinds3: kinds("fineKinds3", 3, 8),
  chars4: rolling("chars4", 8, "last"),
  chars6: rolling("chars6", 5, "last"),
  nestedChars4: rolling("nestedChars4", 8, "last"),
  nestedChars8: rolling("nestedChars8", 4, "last"),
  marks6: rolling("marks6", 5, "mark"),
  nestedMarks4: rolling("nestedMarks4", 8, "mark"),
  nestedMarks6: rolling("nestedMarks6", 5, "mark"),
  /** Whether a double quote or a backtick is open. */
  quoted: {
    code: { last: "$quoted^=$symbol%62==34" },
    step: ({ symbol, own }) => own ^ Number(symbol % 62 === 34),
  },
  /** The number of the argument or element. The tracer and the decoder's bracket fragment count it. */
  commas: { code: { last: '$commas-=$char==","' }, nested: true },
  bracket: { outer: "char" },
  outerChar: { outer: "nestedChar2" },
  outerWord: { outer: "nestedWord2" },
  outerMark: { outer: "nestedMark2" },
  outerName: { outer: "nestedName" },
  afterChar: recalled("afterChar", "pair", ["char"]),
  afterPair: recalled("afterPair", "pair", ["char", "char2"]),
  afterThree: recalled("afterThree", "symbol", ["char", "char2", "char3"]),
  afterWord: recalled("afterWord", "pair", ["word", "mark"]),
  afterWords: recalled("afterWords", "symbol", ["word", "mark", "nestedWord2"]),
  afterMarks: recalled("afterMarks", "symbol", ["word", "mark", "nestedMark2", "nestedMark3"]),
  match: recalled("match", "match", ["word", "mark", "nestedWord2", "nestedMark2"]),
};

/** In a selector: the bits of the present symbol so far. Every context has them anyway. */
export const BITS = "bits";

/** The named signals and all that they are made from, in the order of `SIGNALS`. */
export function withSources(names: Iterable<string>): string[] {
  const found = new Set<string>();
  const visit = (name: string): void => {
    if (name === BITS || found.has(name)) return;
    found.add(name);
    const { sources = [], outer } = SIGNALS[name];
    for (const source of outer ? [outer] : sources) visit(source);
  };
  for (const name of names) visit(name);
  return Object.keys(SIGNALS).filter((name) => found.has(name));
}
