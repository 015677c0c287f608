import { type Tuning, toNames } from "./tuning.ts";

// Each was found by the search's own moves, run on several programs of that size at once. Those for LARGE were eight
// released games in the regular style.

const LEAN: Tuning = {
  contexts: [
    "inWord mark",
    "char3 char2",
    "char2 char",
    "word",
    "char",
    "word",
    "char3 char",
    "word",
    "",
  ].map(toNames),
  selectors: ["char char2", "bits", "word", ""].map(toNames),
  punctuation: "(.-/|&;=),*+",
  firstLetter: 65,
  rates: {
    countScale: 4,
    countPrior: 2,
    certainty: 1,
    recencyScale: 128,
    recencyDelay: 80,
    countStep: 0,
    surprise: 1,
    discount: 1,
    startWeight: 1,
    divisor: 20,
    patience: 20,
  },
};

const MEDIUM: Tuning = {
  contexts: [
    "",
    "syllables",
    "char nestedChar2",
    "nestedWord2 kinds2 mark",
    "word mark nestedMark2 nestedMark3",
    "kinds2 mark",
    "bracket",
    "inWord mark outerChar",
    "word",
    "mark inWord nestedMark2",
    "char nestedChar2 char3",
    "nestedWord2 word",
    "mark syllables",
    "char",
  ].map(toNames),
  selectors: [
    "bits",
    "char char2",
    "outerChar mark",
    "bits inWord",
    "bits mark",
    "longWord",
    "syllables",
  ].map(toNames),
  punctuation: ");,|?:(.",
  firstLetter: 65,
  rates: {
    countScale: 3,
    countPrior: 300,
    certainty: 1,
    recencyScale: 200,
    recencyDelay: 200,
    countStep: 0,
    surprise: 99,
    discount: 1,
    startWeight: 0.7,
    divisor: 30,
    patience: 30,
  },
};

const LARGE: Tuning = {
  contexts: [
    "bracket",
    "kinds2 mark",
    "chars4",
    "mark word nestedMark3 nestedMark2",
    "afterChar",
    "bracket outerChar inWord mark",
    "syllables",
    "outerChar bracket",
    "char",
    "word",
    "outerChar kinds2 char3 nestedMark2",
    "marks6 char",
    "char nestedChar2",
    "nestedWord2 word",
  ].map(toNames),
  selectors: [
    "bits kinds2 kinds4",
    "outerWord mark outerChar",
    "longWord",
    "inWord bits",
    "mark bits",
    "mark char nestedMark2",
    "word",
  ].map(toNames),
  punctuation: ");,|:?(.",
  firstLetter: 65,
  rates: {
    countScale: 2,
    countPrior: 200,
    certainty: 1,
    recencyScale: 200,
    recencyDelay: 200,
    countStep: 5,
    surprise: 99,
    discount: 1,
    startWeight: 0.6,
    divisor: 23,
    patience: 99,
  },
};

/** For a text too long for any contest: it packs and unpacks in a third of the time. */
const LIGHT: Tuning = {
  ...LARGE,
  contexts: [
    "char",
    "word",
    "char nestedChar2",
    "chars4",
    "syllables nestedWord2",
    "kinds2 mark nestedWord2",
    "outerChar inWord bracket mark",
  ].map(toNames),
  selectors: ["bits", "longWord", "mark char nestedMark2"].map(toNames),
};

/** Where the search starts for a text of this length. */
export function presetFor(length: number): Tuning {
  if (length < 5000) return LEAN;
  if (length < 15000) return MEDIUM;
  return length < 80_000 ? LARGE : LIGHT;
}
