// A finished file is text in whatever charset a browser would take it to have.
import { toUtf8 } from "../../packers/bytes.ts";
import { CHARSETS } from "../../packers/vote/digits.ts";

const MARKS = { "utf-8": [0xef, 0xbb, 0xbf], "utf-16le": [0xff, 0xfe], "utf-16be": [0xfe, 0xff] };
const FALLBACK = "windows-1252";

function known(label: string | undefined): string | undefined {
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** A byte order mark outranks what is `declared`. Without either, UTF-8 is what servers say and authors mean. */
export function charsetOf(bytes: Uint8Array, declared?: string): string {
  const [marked] =
    Object.entries(MARKS).find(([, mark]) => mark.every((byte, at) => bytes[at] === byte)) ?? [];
  return marked ?? known(declared) ?? (isUtf8(bytes) ? "utf-8" : FALLBACK);
}

export function decodeAs(charset: string, bytes: Uint8Array): string {
  // Node 20 reads this charset as ISO-8859-1.
  return known(charset) === FALLBACK
    ? CHARSETS[FALLBACK].decode(bytes)
    : new TextDecoder(charset).decode(bytes);
}

/** The bytes of a link's query on a page in this charset. */
export function encodeAs(charset: string, text: string): Uint8Array {
  if (charset.startsWith("utf-")) return toUtf8(text);
  const characters = decodeAs(
    charset,
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
  );
  return Uint8Array.from(text, (character) => characters.indexOf(character));
}
