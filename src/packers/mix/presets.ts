import { type Tuning, toNames } from "./tuning.ts";

const FULL: Tuning = {
  contexts: [
    "",
    "char char2",
    "char char2 char3 char4",
    "syllables",
    "char word",
    "word mark nestedWord2 nestedChar2",
    "char bracket outerWord word",
    "bracket",
    "word mark nestedMark2 nestedMark3",
    "mark nestedMark2",
    "char3 char2",
    "nestedChar2 outerChar",
    "word nestedWord2",
    "char afterThree",
  ].map(toNames),
  selectors: ["", "bits inWord", "bits", "wordLength", "char"].map(toNames),
  punctuation: ");,|:?(.",
  firstLetter: 48,
  rates: {
    countScale: 2,
    countPrior: 6,
    certainty: 1,
    recencyScale: 65,
    recencyDelay: 99,
    countStep: 0.3,
    discount: 0.6,
    startWeight: 0.06,
    inertia: 250,
    patience: 9,
  },
};

/** Where the search starts for a text of this length. */
export function presetFor(_length: number): Tuning {
  return FULL;
}
