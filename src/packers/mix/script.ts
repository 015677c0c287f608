import { fromUtf8, toUtf8 } from "../bytes.ts";
import type { Packer, PackJob } from "../packer.ts";
import { launch, launchedText, mentionsSound } from "../pasted/launch.ts";
import type { Carrier } from "./carrier.ts";
import { openMix, packMix } from "./index.ts";

/** Below this, a decoder that isn't deflated takes more than the model saves. */
const MIN_LENGTH = 3500;

function carrierFor({ text, needs }: PackJob): Carrier {
  return {
    form: { kind: "sevenBit" },
    run: (expression) => launch(expression, needs, mentionsSound(text)),
    wrap: ({ head, payload, tail }) => toUtf8(head + fromUtf8(payload) + tail),
    weigh: (decoder) => decoder.length,
  };
}

/** Context mixing for the script targets. */
export const mixScript: Packer = {
  name: "mix",
  id: "mix",
  suits: (length) => length >= MIN_LENGTH,
  open: (job, tuning) => openMix(job.text, job.needs, carrierFor(job), tuning),
  pack: (job, tuning) => packMix(job.text, job.needs, carrierFor(job), tuning),
  unpack: (file) => launchedText(fromUtf8(file)),
};
