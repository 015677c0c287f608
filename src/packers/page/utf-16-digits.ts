// Digits in a comment at the end of a page in UTF-16, two a character. No character is ASCII or a surrogate.
import { fromUtf16, toUtf16 } from "./utf-16.ts";

export const UNIT_RADIX = 251;

/** With no dashes after it, this opens a comment that lasts to the next `>` or the end of the file. */
const OPENER = "<!";
const FIRST_SURROGATE = 0xd800;
const SURROGATES = 2048;

/** An expression for the digits. */
export const READ_UNITS = `[...document.body.lastChild.data].flatMap(t=>[(t=t.charCodeAt(),t-=(t>56e3)*${SURROGATES})%${UNIT_RADIX},t/${UNIT_RADIX}-1|0])`;

export function unitsComment(digits: Uint8Array): Uint8Array {
  let text = OPENER;
  for (let at = 0; at < digits.length; at += 2) {
    const value = digits[at] + UNIT_RADIX * (1 + (digits[at + 1] ?? 0));
    text += String.fromCharCode(value < FIRST_SURROGATE ? value : value + SURROGATES);
  }
  return toUtf16(text);
}

export function digitsOfUnits(file: Uint8Array): Uint8Array {
  const page = fromUtf16(file);
  const digits = [...page.slice(page.lastIndexOf(OPENER) + OPENER.length)].flatMap((character) => {
    const unit = character.charCodeAt(0);
    const value = unit < FIRST_SURROGATE ? unit : unit - SURROGATES;
    return [value % UNIT_RADIX, Math.floor(value / UNIT_RADIX) - 1];
  });
  return Uint8Array.from(digits);
}
