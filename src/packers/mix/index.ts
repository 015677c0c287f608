import type { Json, Scorer } from "../../search/contract.ts";
import type { Needs, Packed } from "../packer.ts";
import type { Carrier } from "./carrier.ts";
import { packTuned } from "./pack.ts";
import { presetFor } from "./presets.ts";
import { MixScorer } from "./scorer.ts";
import { loadTuning } from "./tuning.ts";

export { decodedText as unpackMix } from "./decoder.ts";

/** Scores whole files. Undefined if the text needs a script of its own and the carrier has no way to run it so. */
export function openMix(text: string, needs: Needs, carrier: Carrier, tuning?: Json): Scorer | undefined {
  if (needs.ownScript && !carrier.run) return undefined;
  return new MixScorer(text, needs, carrier, loadTuning(tuning) ?? presetFor(text.length));
}

export function packMix(text: string, needs: Needs, carrier: Carrier, tuning: Json): Packed {
  const packed = packTuned(text, needs, carrier, loadTuning(tuning) ?? presetFor(text.length));
  if (!packed) throw new Error("mix found no rounding that every engine agrees on");
  return packed;
}
