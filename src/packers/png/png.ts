// A page that is also a grey PNG of its own content, and reads its own pixels: the technique of Daeken's
// and Gasman's self-extracting PNGs, with p01's canvas of one pixel.
import { inflateSync } from "fflate";
import { joinBytes } from "../bytes.ts";
import { planDeflate } from "../deflate/plan.ts";
import { byteCosts, writePlan } from "../deflate/writer.ts";
import type { PackJob } from "../packer.ts";
import type { Container } from "../page/container.ts";
import { charsetTag, closesItself, freeNames, writtenLayers } from "../page/staging.ts";
import { chunkBytes, long, SIGNATURE } from "./chunks.ts";

/** Eight bits of grey, with the standard's only compression and filtering, not interlaced. */
const FORMAT = [8, 0, 0, 0, 0];
const ZLIB_HEADER = [0x78, 0x01];
/** Where the width, and the length of the bootstrap's chunk, stand in the file. */
const WIDTH_AT = 16;
const BOOTSTRAP_AT = 33;
/** The widest image that every browser draws. */
const WIDEST = 16000;
const TAG_OPEN = 60;
/** An image can load just before its page fires `DOMContentLoaded`, which the new document would get too. It then loads again. */
const UNLESS_TOO_EARLY = "if(!performance.timing.domContentLoadedEventEnd)src+=0;else";

/** Draws each pixel at the canvas's corner and reads it. Writing the page then wipes the PNG's text away. */
function bootstrapOf(job: PackJob, size: number, width: number, ascii: boolean): string {
  const names = freeNames(job, 2);
  const [text, offset] = names ?? ["e", "t"];
  const place = size > width ? `${offset}%${width},${offset}--/${width}|0` : `${offset}--,0`;
  const append = `${text}+=String.fromCharCode(getImageData(0,0,1,1).data[0])`;
  const loop = `for(${text}=${offset}='';${size}+${offset};${append})drawImage(this,${place})`;
  // In a handler, `write` and `close` are the document's.
  const write = `write(${ascii ? text : `decodeURIComponent(escape(${text}))`})`;
  const decode = `with(C.getContext\`2d\`)${loop};${closesItself(job) ? write : `close(${write})`}`;
  const code = job.needs.loadEvents ? `${UNLESS_TOO_EARLY}{${decode}}` : decode;
  // The image and the packed bytes are the canvas's fallback content, which isn't shown.
  return `${charsetTag(job)}<canvas id=C><img src=# onload=${names ? code : `"var ${text},${offset};${code}"`}>`;
}

/** The signature and header, for the least width at which they don't open a tag. */
function headOf(size: number): { head: Uint8Array; width: number; height: number } {
  const height = Math.ceil(size / WIDEST);
  for (let width = Math.ceil(size / height); ; width++) {
    const data = joinBytes(long(width), long(height), FORMAT);
    const head = joinBytes(SIGNATURE, chunkBytes({ type: "IHDR", data }));
    if (!head.some((byte, at) => byte === TAG_OPEN && head[at + 1] > 0x20)) return { head, width, height };
  }
}

export const png: Container = {
  layers: writtenLayers,
  overhead: (job) => BOOTSTRAP_AT + 18 + bootstrapOf(job, 999, 999, true).length,
  seal(content, job) {
    const { head, width, height } = headOf(content.length);
    const rows = new Uint8Array((width + 1) * height);
    // Each row starts with a zero, for no filter.
    const indexOf = (offset: number): number => offset + 1 + Math.floor(offset / width);
    for (const [offset, byte] of content.entries()) rows[indexOf(offset)] = byte;
    const plan = planDeflate(rows);
    const data = joinBytes(ZLIB_HEADER, writePlan(plan));
    const bootstrap = bootstrapOf(
      job,
      content.length,
      width,
      content.every((byte) => byte < 0x80),
    );
    // The bootstrap's last four bytes stand for its chunk's CRC. The file stops where the deflate stream does.
    const file = joinBytes(
      head,
      long(bootstrap.length - 4),
      "kiLn",
      bootstrap,
      long(data.length),
      "IDAT",
      data,
    );
    const costs = byteCosts(plan);
    return { file, costs: Float64Array.from(content, (_, offset) => costs[indexOf(offset)]) };
  },
  unseal(file) {
    const view = new DataView(file.buffer, file.byteOffset);
    const width = view.getUint32(WIDTH_AT);
    const dataAt = BOOTSTRAP_AT + 12 + view.getUint32(BOOTSTRAP_AT) + 8 + ZLIB_HEADER.length;
    const pixels = inflateSync(file.subarray(dataAt)).filter((_, index) => index % (width + 1) > 0);
    return pixels.subarray(0, pixels.findLastIndex(Boolean) + 1);
  },
};
