// A deflate stream in a page that may not read its own file, two bytes to a character of UTF-16. The byte order mark
// outranks a server's header, and browsers encode such a page's addresses and forms as UTF-8. Markup takes two bytes a
// character too, so the page holds only enough to unpair the bytes, and the rest of the bootstrap comes first in them.

import { inflateSync } from "fflate";
import { fromLatin1, toLatin1, toUtf8 } from "../bytes.ts";
import { planDeflate } from "../deflate/plan.ts";
import { endOfPlan, Fines, type Step, steer } from "../deflate/steer.ts";
import { byteCosts } from "../deflate/writer.ts";
import type { PackJob } from "../packer.ts";
import { inflatingCode } from "./bootstrap.ts";
import type { Container } from "./container.ts";
import { freeNames, splitOffMarkup } from "./staging.ts";

/** Markup up to this length costs less as it is than packed with the call that writes it. */
const LONGEST_UNPACKED = 28;

/** As the first of a pair, these would make a surrogate, or a character that `escape` gives one byte for. */
const standsAlone = (byte: number): boolean => byte === 0 || (byte & 0xf8) === 0xd8;

/** The stream stands in a comment of the bootstrap, which these would end. */
const LINE_ENDS = "\n\r";
const FINES = new Fines(
  toUtf8(LINE_ENDS),
  64,
  Float64Array.from({ length: 256 }, (_, byte) => Number(standsAlone(byte)) * (byte === 0 ? 24 : 8)),
);

export const toUtf16 = (text: string): Uint8Array =>
  Uint8Array.from({ length: 2 * text.length }, (_, at) => text.charCodeAt(at >> 1) >> (8 * (at & 1)));

export const fromUtf16 = (file: Uint8Array): string => new TextDecoder("utf-16le").decode(file);

/** The bytes as the text of a template in an attribute with no quotes. */
function paired(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (!standsAlone(byte) && at + 1 < bytes.length) text += String.fromCharCode(byte * 256 + bytes[++at]);
    // A digit can follow only as the last byte, and would join the escape.
    else if (byte === 0 && at + 2 !== bytes.length) text += "\\0";
    else if (byte > 0xa0 || /\w/.test(String.fromCharCode(byte))) text += String.fromCharCode(byte);
    else text += `\\x${byte.toString(16).padStart(2, "0")}`;
  }
  return text;
}

function unpaired(text: string): string {
  const byteOf = (_: string, digits = "0"): string => String.fromCharCode(Number.parseInt(digits, 16));
  const bytesOf = (pair: string): string =>
    String.fromCharCode(pair.charCodeAt(0) >> 8, pair.charCodeAt(0) & 255);
  return text.replace(/\\0|\\x(..)/g, byteOf).replace(/[^\0-\xff]/g, bytesOf);
}

/** The variable for the percent-encoded bytes. A handler's parameter is no global. */
const holderOf = (job: PackJob): string => freeNames(job, 1)?.[0] ?? "event";

/** The part of the bootstrap that is paired. Its length has three digits when each byte is an escape. */
function loaderOf(job: PackJob): string {
  const skipping = (length: number): string =>
    `${inflatingCode(`fetch('data:,'+${holderOf(job)}.slice(${length}))`)}//`;
  return skipping(3 * skipping(100).length);
}

const split = (job: PackJob): ReturnType<typeof splitOffMarkup> =>
  splitOffMarkup(job, undefined, LONGEST_UNPACKED);

function pageOf(job: PackJob, stream: Uint8Array): string {
  const { doctype, markup } = split(job);
  const loader = loaderOf(job);
  const bytes = loader + toLatin1(stream);
  const escapes = `${holderOf(job)}=escape\`${paired(fromLatin1(bytes))}\`.replace(/u(..)/g,'$1%')`;
  const code = /[\n\r]/.test(bytes)
    ? `unescape(${escapes}).slice(0,${loader.length})`
    : `unescape(${escapes})`;
  return `\ufeff${doctype}${markup}<body onload=eval(${code})>`;
}

export const utf16: Container = {
  carries: ({ needs }) => needs.encoding !== "utf-8",
  layers: (job) => split(job).layers,
  // Steering costs a little for each unwanted byte.
  overhead: (job) => 2 * pageOf(job, new Uint8Array()).length + job.text.length / 300,
  seal(content, job) {
    const plan = planDeflate(content);
    const end = endOfPlan(plan);
    // The stream's first byte pairs with the last of a loader of odd length.
    const spare = loaderOf(job).length % 2;
    const opening: Step = (sink) => sink.write(spare, 8 * spare);
    const [page] = steer(plan, FINES, opening, true)
      .map((way) => pageOf(job, way.after(end).written().bytes().subarray(spare)))
      .sort((one, other) => one.length - other.length);
    return { file: toUtf16(page), costs: byteCosts(plan) };
  },
  unseal(file, job) {
    const [, pairs = ""] = /=escape`([^`]*)`\.replace/.exec(fromUtf16(file)) ?? [];
    return inflateSync(fromLatin1(unpaired(pairs).slice(loaderOf(job).length)));
  },
};
