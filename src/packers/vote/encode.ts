import type { Needs } from "../packer.ts";
import { literal } from "../pasted/literal.ts";
import { type Design, freeDigits, historyOf, readyThreshold, script } from "./decoder.ts";
import { alphabetOf, designFor, type Tuning } from "./design.ts";
import type { Charset } from "./digits.ts";
import { bitsOfRow, sharesOf } from "./model.ts";
import { steer } from "./steer.ts";

export interface Encoded {
  bytes: Uint8Array;
  /** The bits of each UTF-16 unit of the text. */
  bits: Float64Array;
}

const QUICK_BEAM = 32;
const THOROUGH_BEAM = 96;

/** A way to make the decoder stop where the text does. */
interface Ending {
  /** With more look ahead a payload is longer, but surer to be found, and can hold a less likely character. */
  extraLookahead: number;
  /** Blanks before the text. The decoder only stops after a surprise, which a text that starts with a run lacks. */
  padding: string;
}

const ENDINGS: Ending[] = [
  { extraLookahead: 0, padding: "" },
  { extraLookahead: 2, padding: "" },
  ...[4, 6, 8, 10].flatMap((extraLookahead) =>
    ["", "\t", "\v "].map((padding) => ({ extraLookahead, padding })),
  ),
];

/** The first script that the encoder finds, starting with the tuning's own numerals. */
export function encode(text: string, needs: Needs, tuning: Tuning, charset: Charset): Encoded | undefined {
  const inTurn = [...charset.numerals.slice(tuning.numerals), ...charset.numerals.slice(0, tuning.numerals)];
  for (const { extraLookahead, padding } of ENDINGS) {
    const alphabet = alphabetOf(padding + text);
    for (const numerals of inTurn) {
      const design = designFor(alphabet, needs, tuning, numerals, numerals.lookahead + extraLookahead);
      const encoded = encodeWith(
        padding + text,
        design,
        charset,
        tuning.thorough ? THOROUGH_BEAM : QUICK_BEAM,
      );
      if (encoded) return { bytes: encoded.bytes, bits: encoded.bits.subarray(padding.length) };
    }
  }
  return undefined;
}

function encodeWith(text: string, design: Design, charset: Charset, width: number): Encoded | undefined {
  const { history, coded } = historyOf(text, design);
  const rows = sharesOf(history, coded, design.rates);
  const payload = steer({
    rows,
    numerals: design.numerals,
    threshold: readyThreshold(design),
    freeDigits: freeDigits(design),
    width,
  });
  if (payload === undefined) return undefined;
  const bits = Float64Array.from({ length: text.length }, (_, place) => bitsOfRow(rows[coded - 1 - place]));
  return { bytes: charset.encode(script(design, literal(payload, "`"))), bits };
}
