import { unzlibSync, zlibSync } from "fflate";
import { joinBytes } from "../bytes.ts";
import { chunksOf, pngOf } from "./chunks.ts";
import { filtered } from "./filters.ts";
import { formatsOf, headOf, rowsOf } from "./formats.ts";
import { readPicture } from "./picture.ts";
import { showsTheSame } from "./recompress.ts";

/** PNGs of the same picture that are not deflated, for a better model to pack. None has more than `room` bytes. */
export function storedPngs(file: Uint8Array, room: number): { bytes: Uint8Array; row: number }[] {
  const picture = readPicture(file);
  if (!picture) return [];
  const { width, height } = picture;
  const chunks = chunksOf(file) ?? [];
  const forms = formatsOf(picture).filter(({ depth }) => (width * height * depth) / 8 < room);
  // A pixel in each byte is easiest to predict. Without a palette, the file's own filters may do better than none.
  const format = forms.find(({ depth }) => depth === 8) ?? forms[0];
  const versions = format
    ? [{ head: headOf(picture, format), lines: filtered(rowsOf(picture, format), 0) }]
    : [];
  if (format && !format.palette) {
    const stream = joinBytes(...chunks.flatMap(({ type, data }) => (type === "IDAT" ? [data] : [])));
    versions.push({ head: chunks.filter(({ type }) => type !== "IDAT"), lines: unzlibSync(stream) });
  }
  return versions
    .map(({ head, lines }) => ({
      bytes: pngOf(head, zlibSync(lines, { level: 0 })),
      row: Math.round(lines.length / height),
    }))
    .filter(({ bytes }) => bytes.length <= room && showsTheSame(file, bytes));
}
