import { type Tuning, toNames } from "./tuning.ts";

// Each was found by the search's own moves, run on several minified programs of that size at once.

const LEAN: Tuning = {
  contexts: [
    "",
    "bracket",
    "char",
    "kinds2",
    "syllables",
    "word",
    "char nestedChar2",
    "mark kinds2",
    "word chars6",
    "word word2",
    "char head word",
    "char nestedChar2 char3",
    "mark kinds2 nestedWord2",
    "outerChar mark inWord",
    "char outerWord word nestedMark2",
    "word nestedMark2 nestedMark3 mark",
  ].map(toNames),
  selectors: ["bits", "inWord", "longWord", "mark", "char bits", "char char2", "inWord bits"].map(toNames),
  punctuation: ");,|:?(.",
  firstLetter: 65,
  rates: {
    countScale: 2,
    countPrior: 128,
    certainty: 1,
    recencyScale: 128,
    recencyDelay: 128,
    countStep: 6,
    surprise: 99,
    discount: 1,
    startWeight: 0.7,
    divisor: 20,
    patience: 20,
  },
};

const MEDIUM: Tuning = {
  contexts: [
    "",
    "bracket",
    "char",
    "kinds2",
    "outerChar",
    "syllables",
    "syllables",
    "word",
    "char nestedChar2",
    "mark kinds2",
    "nestedWord2 word",
    "syllables mark",
    "char nestedChar2 char3",
    "kinds2 nestedWord2 mark",
    "nestedMark2 mark inWord",
    "outerChar mark inWord",
    "word nestedMark2 nestedMark3 mark",
  ].map(toNames),
  selectors: [
    "bits",
    "longWord",
    "syllables",
    "char char2",
    "inWord bits",
    "mark bits",
    "outerChar mark",
  ].map(toNames),
  punctuation: ");,|:?(.",
  firstLetter: 65,
  rates: {
    countScale: 3,
    countPrior: 3,
    certainty: 1,
    recencyScale: 128,
    recencyDelay: 128,
    countStep: 0,
    surprise: 1,
    discount: 1,
    startWeight: 0.7,
    divisor: 30,
    patience: 30,
  },
};

/** Where the search starts for a text of this length. */
export function presetFor(length: number): Tuning {
  if (length < 4500) return LEAN;
  return MEDIUM;
}
