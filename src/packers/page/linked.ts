// A deflate stream in a page that may not read its own file. The stream is the query of a link: a browser
// percent-encodes a query in the page's charset, which gives the bytes back, and a `data:` URL decodes them.
import { inflateSync } from "fflate";
import { planDeflate } from "../deflate/plan.ts";
import { endOfBlock, Fines, steer } from "../deflate/steer.ts";
import { byteCosts } from "../deflate/writer.ts";
import type { PackJob } from "../packer.ts";
import { toUtf8 } from "../pasted/launch.ts";
import { inflatingTag } from "./bootstrap.ts";
import { joinBytes } from "./bytes.ts";
import type { Container } from "./container.ts";
import { freeNames, lateLayers } from "./staging.ts";

/** What the HTML and URL parsers drop or act on. Each takes two bytes more as an escape. */
const UNWANTED = '\0\t\n\r"#';
const FINES = new Fines(toUtf8(UNWANTED), 16);
/** Those, what would read as an escape or a character reference, and what is trimmed from a URL's end. */
const ESCAPED = new RegExp(`[${UNWANTED}]|%(?=[\\da-f]{2})|&(?=[a-z]{2}|[a-z]\\w*;)|[\\0- ]$`, "gi");
const TAIL = '">';

const toLatin1 = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
const fromLatin1 = (text: string): Uint8Array =>
  Uint8Array.from(text, (character) => character.charCodeAt(0));

/** `l1` is the shortest name of a charset that has all bytes. The slash keeps the file's path, and any comma in it, out of the URL. */
function headOf(job: PackJob): string {
  const [name] = freeNames(job, 1) ?? [];
  const tag = inflatingTag(`fetch('data:'+${name ?? "document.links[0]"})`);
  return `<meta charset=l1>${tag}><a ${name ? `id=${name} ` : ""}href="/?,`;
}

function escaped(stream: Uint8Array): Uint8Array {
  const percent = (character: string): string => `%${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return fromLatin1(toLatin1(stream).replace(ESCAPED, percent));
}

export const linked: Container = {
  layers: lateLayers,
  overhead: (job) => headOf(job).length + TAIL.length + job.text.length / 300,
  seal(content, job) {
    const plan = planDeflate(content);
    const end = endOfBlock(plan.blocks[plan.blocks.length - 1]);
    const [query] = steer(plan, FINES, () => {}, true)
      .map((way) => escaped(way.after(end).written().bytes()))
      .sort((one, other) => one.length - other.length);
    return { file: joinBytes(headOf(job), query, TAIL), costs: byteCosts(plan) };
  },
  unseal(file, job) {
    const query = toLatin1(file.subarray(headOf(job).length, -TAIL.length));
    const byte = (_: string, digits: string): string => String.fromCharCode(Number.parseInt(digits, 16));
    return inflateSync(fromLatin1(query.replace(/%([\da-f]{2})/gi, byte)));
  },
};
