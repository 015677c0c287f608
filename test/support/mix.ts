import fc from "fast-check";
import type { Carrier, MixParts, PayloadForm } from "../../src/packers/mix/carrier.ts";
import { neighbour } from "../../src/packers/mix/moves.ts";
import { presetFor } from "../../src/packers/mix/presets.ts";
import { countsWork, LADDERS, RATE_NAMES, type Tuning } from "../../src/packers/mix/tuning.ts";
import { Random } from "../../src/search/random.ts";

/** A preset after many steps of a search that keeps everything, some of them with any rates at all. */
export const anyTuning: fc.Arbitrary<Tuning> = fc.nat().map((seed) => {
  const random = new Random(seed);
  let tuning = presetFor(random.pick([0, 8000, 99000]));
  for (let steps = random.below(150); steps > 0; steps--) tuning = neighbour(tuning, random);
  const rates = { ...tuning.rates };
  for (const name of RATE_NAMES) if (random.chance(0.3)) rates[name] = random.pick<number>(LADDERS[name]);
  return countsWork(rates) ? { ...tuning, rates } : tuning;
});

/** A carrier whose file is just the parts in a row, and which keeps the last of them. */
export function bareCarrier(form: PayloadForm, run?: Carrier["run"]): Carrier & { parts: MixParts } {
  return {
    form,
    run,
    parts: { head: "", payload: new Uint8Array(), tail: "" },
    wrap(parts) {
      this.parts = parts;
      return Buffer.concat([Buffer.from(parts.head), parts.payload, Buffer.from(parts.tail)]);
    },
    weigh: (decoder) => decoder.length,
  };
}
