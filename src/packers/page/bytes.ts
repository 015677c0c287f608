import { strFromU8, strToU8 } from "fflate";
import { toUtf8 } from "../pasted/launch.ts";

/** One character for each byte. */
export const toLatin1 = (bytes: Uint8Array): string => strFromU8(bytes, true);

export const fromLatin1 = (text: string): Uint8Array => strToU8(text, true);

/** Strings count as UTF-8. */
export function joinBytes(...parts: (string | ArrayLike<number>)[]): Uint8Array {
  const arrays = parts.map((part) => (typeof part === "string" ? toUtf8(part) : part));
  const joined = new Uint8Array(arrays.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of arrays) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** Turns what each UTF-8 byte of a text costs into what each of its UTF-16 units does. */
export function costsOfUnits(text: string, byteCosts: Float64Array): Float64Array {
  const costs = new Float64Array(text.length);
  for (let index = 0, offset = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    const surrogate = unit >> 11 === 0xd800 >> 11;
    const end = offset + (unit < 0x80 ? 1 : unit < 0x800 || surrogate ? 2 : 3);
    while (offset < end) costs[index] += byteCosts[offset++];
  }
  return costs;
}
