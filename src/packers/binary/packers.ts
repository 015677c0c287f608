// The packers of the page targets again, for a text that holds files as base64.
import { brotli } from "../brotli/brotli.ts";
import type { Packer } from "../packer.ts";
import { earlyJob, inString, inUnits, lateJob, refetched } from "../page/mix-stacks.ts";
import { fromScript, late } from "../page/page-packers.ts";
import { meetsCharsetTag, selfReading } from "../page/self-reading.ts";
import { type Coder, staged } from "../page/staged.ts";
import { earlyLayers, lateLayers } from "../page/staging.ts";
import { utf16 } from "../page/utf-16.ts";
import { zip } from "../zip/zip.ts";
import { containerWithBytes, mixWithBytes } from "./hosts.ts";

/** No file in a shorter text could pay for the decoder. */
const SHORTEST = 600;

/** One with mix for the text, and one with the container's own compression, which is called `name`. */
function pair(
  [name, container]: [string, string],
  layersOf: Parameters<typeof staged>[1],
  mixed: Coder,
  plain: Coder,
): Packer[] {
  const suits = (length: number): boolean => length >= SHORTEST;
  return [
    staged({ name, id: `bytes-${container}`, suits }, layersOf, plain),
    staged({ name: "mix", id: `mix-bytes-${container}`, suits }, layersOf, mixed),
  ];
}

export const htmlBytePackers: Packer[] = pair(
  ["deflate", "utf-16"],
  lateLayers,
  mixWithBytes(inUnits),
  containerWithBytes(utf16, lateJob),
).map((packer) => fromScript(late(packer)));

export const introBytePackers: Packer[] = pair(
  ["deflate", "self-reading"],
  (job) => lateLayers(job, meetsCharsetTag),
  mixWithBytes(refetched),
  containerWithBytes(selfReading, lateJob),
).map((packer) => fromScript(late(packer)));

export const brotliBytePackers: Packer[] = pair(
  ["brotli", "brotli"],
  earlyLayers,
  mixWithBytes((job) => inString(brotli, job)),
  containerWithBytes(brotli, earlyJob),
);

export const zipBytePackers: Packer[] = pair(
  ["deflate", "zip"],
  earlyLayers,
  mixWithBytes((job) => inString(zip, job)),
  containerWithBytes(zip, earlyJob),
);
