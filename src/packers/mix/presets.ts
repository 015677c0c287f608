import { type Tuning, toNames } from "./tuning.ts";

// Each was found by the search's own moves, run on several minified programs of that size at once.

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
    "",
    "marks6 kinds2",
    "outerWord outerChar word",
    "kinds2 mark nestedWord2",
    "outerChar char3 nestedMark2 kinds2",
    "char",
    "outerChar inWord bracket mark",
    "char nestedChar2",
    "syllables nestedWord2",
    "word",
    "mark word nestedMark3 nestedMark2",
    "mark word word3",
    "chars4",
    "syllables",
  ].map(toNames),
  selectors: [
    "bits",
    "outerWord mark outerChar",
    "longWord",
    "inWord bits",
    "mark char nestedMark2",
    "mark bits",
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
    countStep: 4,
    surprise: 99,
    discount: 1,
    startWeight: 0.7,
    divisor: 23,
    patience: 50,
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
