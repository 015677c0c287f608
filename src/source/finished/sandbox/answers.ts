// What the sandbox may ask for. Each answer is computed from the question and the entry's own bytes.
import { fromLatin1, toLatin1, toUtf8 } from "../../../packers/bytes.ts";
import type { Codecs } from "../../../platform/codecs.ts";
import { decodeAs } from "../charsets.ts";
import { tooLarge } from "../limits.ts";
import { inflated, pixelsOf } from "./streams.ts";

/** Bytes are strings of one character a byte. */
export function answersFor(
  file: Uint8Array | undefined,
  codecs: Codecs,
): Record<string, (...given: string[]) => unknown> {
  return {
    atob: (text) => atob(text),
    btoa: (text) => btoa(text),
    encode: (text) => toLatin1(toUtf8(text)),
    decode: (charset, bytes) => decodeAs(charset, fromLatin1(bytes)),
    inflate: (format, bytes) => toLatin1(inflated(format, fromLatin1(bytes), codecs)),
    image: () => file && pixelsOf(file, codecs),
    fetch(address) {
      if (file && /^($|[#?])/.test(address)) return { bytes: toLatin1(file), isOwn: true };
      const [, type, data] = /^data:([^,#]*),([^#]*)/.exec(address.replace(/[\t\n\r]/g, "")) ?? [];
      if (data === undefined) throw new Error(`it loads ${address.slice(0, 80)}`);
      const byte = (_: string, digits: string): string => String.fromCharCode(Number.parseInt(digits, 16));
      const bytes = toLatin1(toUtf8(data)).replace(/%([\da-f]{2})/gi, byte);
      return { bytes: /;base64$/i.test(type) ? atob(bytes) : bytes };
    },
    tooLarge() {
      throw tooLarge("A decoder");
    },
  };
}
