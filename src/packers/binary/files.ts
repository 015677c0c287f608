// Finds the files that a text holds as base64, and leaves placeholders.
import { fromLatin1, toLatin1, toUtf8 } from "../bytes.ts";
import { estimateDeflate } from "../deflate/estimate.ts";
import { storedPngs } from "../png/stored.ts";
import { PRESETS } from "./contexts.ts";
import { predict, type Stretch } from "./model.ts";

/** The decoder takes about as long for a byte as mix does for a character, so more would keep the player waiting. */
export const MOST_BYTES = 80_000;

/** What a `data:` URL holds, and any other long stretch of base64's letters. */
const BASE64 = /(?<=base64,)([A-Za-z\d+/]{64,})={0,2}|(?<![A-Za-z\d+/])[A-Za-z\d+/]{256,}={0,2}/g;
/** In bytes: the table of a block of noise is larger than that of its base64. */
const MARGIN = 60;
/** What a byte that is compressed already costs under the model. */
const NOISE = 1.01;
/** Rows are looked for up to this length, in this many bytes. */
const ROWS = { longest: 600, sample: 8000 };

export interface Embedded extends Stretch {
  /** As the text has it. For a picture, `bytes` may be another file that looks the same. */
  base64: string;
  placeholder: string;
}

const toBase64 = (bytes: Uint8Array): string => btoa(toLatin1(bytes));

/** As much of it as `btoa` would write just so. */
function exactPart(letters: string): string {
  const body = letters.replaceAll("=", "");
  const isExact = body.length % 4 !== 1 && btoa(atob(body)) === letters;
  return isExact ? letters : body.slice(0, body.length - (body.length % 4));
}

/** The distance, beyond those of the other contexts, at which a byte that has just changed most often recurs. */
function rowOf(bytes: Uint8Array): number {
  const start = Math.max(0, (bytes.length - ROWS.sample) >> 1);
  const sample = bytes.subarray(start, start + ROWS.sample);
  let best = { row: 4, count: 0 };
  for (let row = 4; row < ROWS.longest; row++) {
    let count = 0;
    for (let at = row; at < sample.length; at++)
      if (sample[at] === sample[at - row] && sample[at] !== sample[at - 1]) count++;
    if (count > best.count) best = { row, count };
  }
  return best.row;
}

/** A file in the form that the model likes best, with about what it costs. `room` is the most bytes that it may have. */
export function bestFormOf(
  bytes: Uint8Array,
  isPicture: boolean,
  room = MOST_BYTES,
): Stretch & { size: number } {
  const sized = (stretch: Stretch): Stretch & { size: number } => ({
    ...stretch,
    size: predict([stretch], PRESETS[Number(isPicture)]).sizes[0],
  });
  const own = isPicture ? { bytes, row: 4, size: NOISE * bytes.length } : sized({ bytes, row: rowOf(bytes) });
  const stored = isPicture ? storedPngs(bytes, room).map(sized) : [];
  return [...stored, own].reduce((best, form) => (form.size < best.size ? form : best));
}

let latest: { key: string; files: Embedded[] } | undefined;

/** Each file once, in no order that depends on the text's. `pictures` may be swapped for others that look the same. */
export function filesIn(text: string, pictures: string[]): Embedded[] {
  const matches = Array.from(
    text.matchAll(BASE64),
    ([letters, ofUrl]) => [exactPart(letters), ofUrl] as const,
  );
  const found = new Map(matches.sort(([one], [other]) => (one < other ? -1 : 1)));
  const key = [...found.keys()].map((base64) => base64 + pictures.includes(base64)).join();
  if (latest?.key === key) return latest.files;
  const files: Embedded[] = [];
  let room = MOST_BYTES;
  for (const [base64, ofUrl] of found) {
    const given = fromLatin1(atob(base64));
    if (given.length > room) continue;
    // Other data is written in these letters too, and packs better as the text that it is.
    if (!ofUrl && estimateDeflate(given).size > estimateDeflate(toUtf8(base64)).size + MARGIN) continue;
    const { bytes, row } = pictures.includes(base64)
      ? bestFormOf(given, true, room)
      : { bytes: given, row: rowOf(given) };
    // Zeros in front tell files of one shape apart.
    const twins = files.filter((file) => file.bytes.length === bytes.length && file.row === row).length;
    files.push({ base64, bytes, row, placeholder: `~${"0".repeat(twins)}${bytes.length},${row}~` });
    room -= bytes.length;
  }
  latest = { key, files };
  return files;
}

export interface Stripped {
  text: string;
  /** Where each file stood in the whole text. */
  places: { file: Embedded; at: number }[];
}

export function withoutFiles(whole: string, files: Embedded[]): Stripped {
  const places: Stripped["places"] = [];
  for (const file of files) {
    for (
      let at = whole.indexOf(file.base64);
      at >= 0;
      at = whole.indexOf(file.base64, at + file.base64.length)
    )
      places.push({ file, at });
  }
  places.sort((one, other) => one.at - other.at || other.file.base64.length - one.file.base64.length);
  const stripped: Stripped = { text: "", places: [] };
  let copied = 0;
  for (const { file, at } of places) {
    // One file's base64 may lie within another's.
    if (at < copied) continue;
    stripped.text += whole.slice(copied, at) + file.placeholder;
    stripped.places.push({ file, at });
    copied = at + file.base64.length;
  }
  return { ...stripped, text: stripped.text + whole.slice(copied) };
}

/** The text as it runs: with the pictures that were swapped. */
export function withFiles(
  stripped: string,
  files: Embedded[],
  spelling = ({ bytes }: Embedded) => toBase64(bytes),
): string {
  return files.reduce((text, file) => text.replaceAll(file.placeholder, spelling(file)), stripped);
}
