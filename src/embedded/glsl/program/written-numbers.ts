import type { WrittenNumber } from "../../language.ts";
import { integerValue, tokenise } from "../front/tokens.ts";

/** All but the unsigned ones, which are mostly bits of a hash. */
export function numbersIn(shader: string): WrittenNumber[] {
  let isSetting = false;
  return tokenise(shader).flatMap(({ kind, text, at, startsLine }, index, tokens) => {
    if (startsLine) isSetting = text === "#" && tokens[index + 1]?.text !== "define";
    if (kind !== "number" || /u$/i.test(text)) return [];
    const whole = integerValue(text);
    return { at, text, value: whole ?? Number.parseFloat(text), isWhole: whole !== undefined, isSetting };
  });
}
