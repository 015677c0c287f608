import type { Random } from "../../search/random.ts";
import { STYLE_COUNT, VARIABLE_COUNT } from "./decoder.ts";
import type { Tuning } from "./design.ts";

/** One random change to how the decoder is written. */
export function varied(tuning: Tuning, text: string, random: Random): Tuning {
  const slots = [...tuning.slots];
  const spares = [...tuning.spares];
  const draw = random.fraction();
  if (draw < 0.06) return { ...tuning, style: tuning.style ^ (1 << random.below(STYLE_COUNT)) };
  if (draw < 0.55) {
    // A slot trades its character with wherever another stands.
    const slot = random.below(slots.length);
    const kind = slot < VARIABLE_COUNT ? /[A-Za-z_$]/g : /[1-9]/g;
    const start = random.below(text.length);
    const wanted = random.pick(
      (tuning.slots + tuning.spares + text.slice(start, start + 9)).match(kind) ?? [slots[slot]],
    );
    for (const list of [slots, spares]) if (list.includes(wanted)) list[list.indexOf(wanted)] = slots[slot];
    slots[slot] = wanted;
  } else {
    const moved = spares.splice(random.below(spares.length), 1 + random.below(2));
    spares.splice(random.below(spares.length + 1), 0, ...moved);
  }
  return { ...tuning, slots: slots.join(""), spares: spares.join("") };
}
