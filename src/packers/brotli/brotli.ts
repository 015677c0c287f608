import type { BrotliSettings, Codecs } from "../../platform/codecs.ts";
import { estimateDeflate } from "../deflate/estimate.ts";
import { planBits, planDeflate } from "../deflate/plan.ts";
import { byteCosts } from "../deflate/writer.ts";
import { type Container, contentOf } from "../page/container.ts";
import { fileLayers } from "../page/staging.ts";

/** A window of 16 bits takes one bit to declare; the others take four or seven. */
function firstSettings(size: number): BrotliSettings {
  const windowBits = Math.min(24, Math.max(16, Math.ceil(Math.log2(size + 16))));
  return { quality: 11, windowBits, mode: "generic", postfixBits: 0, directCodes: 0, contextModelling: true };
}

/** Each list is tried in turn, on top of the best so far. */
const CHANGES: Partial<BrotliSettings>[][] = [
  [{ contextModelling: false }, { quality: 10 }, { mode: "font" }],
  [0, 1, 2, 3].flatMap((postfixBits) =>
    [0, 1, 2, 4, 8, 15].map((steps) => ({ postfixBits, directCodes: steps << postfixBits })),
  ),
  [{ contextModelling: false }, { contextModelling: true }, { quality: 10 }, { quality: 11 }],
  [10, 11, 12, 13, 14, 15].map((windowBits) => ({ windowBits })),
];

/** The bytes that one search may compress in all, which is about a second's worth. */
const ALLOWANCE = 400_000;

function smallestBrotli(bytes: Uint8Array, codecs: Codecs): Uint8Array {
  let settings = firstSettings(bytes.length);
  let best = codecs.brotli(bytes, settings);
  for (const change of CHANGES.flat().slice(0, ALLOWANCE / bytes.length)) {
    const tried = { ...settings, ...change };
    const stream = codecs.brotli(bytes, tried);
    if (stream.length < best.length) [best, settings] = [stream, tried];
  }
  return best;
}

/** The page as one Brotli stream. Brotli tells no cost per byte, so deflate's stand in, scaled to its size. */
export const brotli: Container = {
  layers: fileLayers,
  overhead(job) {
    const content = contentOf(brotli, job);
    return job.codecs.brotli(content, firstSettings(content.length)).length - estimateDeflate(content).size;
  },
  seal(content, { codecs }) {
    const file = smallestBrotli(content, codecs);
    const plan = planDeflate(content);
    const scale = file.length / (planBits(plan) / 8);
    return { file, costs: byteCosts(plan).map((cost) => cost * scale) };
  },
  unseal: (file, { codecs }) => codecs.unbrotli(file),
};
