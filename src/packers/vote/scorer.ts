import type { Scorer } from "../../search/contract.ts";
import type { Random } from "../../search/random.ts";
import type { Needs } from "../packer.ts";
import {
  commentOpener,
  type Design,
  FIRST_CHARACTER,
  primer,
  RATES,
  SLOT_COUNT,
  script,
  VARIABLE_COUNT,
} from "./decoder.ts";
import { type Alphabet, alphabetOf, designFor, type Tuning, tuningOf } from "./design.ts";
import type { Charset } from "./digits.ts";
import { encode } from "./encode.ts";
import { Estimator, emptyPoll } from "./estimate.ts";
import { MOST_SYMBOLS } from "./sweep.ts";

/** A decoder laid out for an alphabet. */
interface Layout {
  alphabet: Alphabet;
  design: Design;
  /** What stands behind the coded text in the history. */
  uncoded: string;
  bytes: number;
}

interface State {
  text: string;
  layout: Layout;
  cost: number;
}

/** Microseconds to lay out a decoder. */
const LAYOUT_WORK = 60;

/** After a search of this much work, the last byte is worth a wider beam. */
const THOROUGH_WORK = 400_000;

/** Prices a text by its code length under the vote model, and anneals the decoder's free choices. */
export class VoteScorer implements Scorer {
  readonly tuningShare = 0.08;
  readonly temperature = 0.25;
  private readonly estimator = new Estimator();
  private readonly needs: Needs;
  private readonly charset: Charset;
  private readonly wrapperBytes: number;
  private readonly startedThorough: boolean;
  private layouts = 0;
  private poll = emptyPoll();
  private pendingPoll = emptyPoll();
  private current: State;
  private pending: State;

  /** `wrapperBytes` is what the file holds besides the script. */
  constructor(text: string, needs: Needs, tuning: Tuning, charset: Charset, wrapperBytes: number) {
    this.needs = needs;
    this.charset = charset;
    this.wrapperBytes = wrapperBytes;
    this.startedThorough = tuning.thorough;
    this.current = this.priced(text, this.layOut(alphabetOf(text), tuning));
    this.pending = this.current;
    this.settle(true);
  }

  get cost(): number {
    return this.current.cost;
  }

  get work(): number {
    return this.estimator.work + this.layouts * LAYOUT_WORK;
  }

  propose(text: string): number {
    const { layout } = this.current;
    const alphabet = alphabetOf(text);
    const same =
      alphabet.characters === layout.alphabet.characters && alphabet.sound === layout.alphabet.sound;
    this.pending = this.priced(text, same ? layout : this.layOut(alphabet, this.save()));
    return this.pending.cost;
  }

  retune(random: Random): number | undefined {
    const { text, layout } = this.current;
    const changed = this.layOut(layout.alphabet, varied(this.save(), layout.alphabet, random));
    if (changed.uncoded === layout.uncoded) return undefined;
    this.pending = this.priced(text, changed);
    return this.pending.cost;
  }

  settle(keep: boolean): void {
    if (!keep) return;
    this.current = this.pending;
    [this.poll, this.pendingPoll] = [this.pendingPoll, this.poll];
  }

  save(): Tuning {
    return tuningOf(this.current.layout.design, this.startedThorough || this.work > THOROUGH_WORK);
  }

  exact(): number {
    if (this.cost === Infinity) return Infinity;
    const encoded = encode(this.current.text, this.needs, this.save(), this.charset);
    return encoded ? encoded.bytes.length + this.wrapperBytes : Infinity;
  }

  private layOut(alphabet: Alphabet, tuning: Tuning): Layout {
    this.layouts++;
    const design = designFor(alphabet, this.needs, tuning, this.charset.numerals[0]);
    const bytes = this.charset.encode(script(design, "``")).length + this.wrapperBytes;
    return { alphabet, design, uncoded: FIRST_CHARACTER + primer(design), bytes };
  }

  private priced(text: string, layout: Layout): State {
    const { design, uncoded, bytes } = layout;
    const coded = text + commentOpener(design.traits);
    if (coded.length + uncoded.length > MOST_SYMBOLS) {
      this.pendingPoll = emptyPoll();
      return { text, layout, cost: Infinity };
    }
    const bits = this.estimator.bits(this.pendingPoll, coded, uncoded, design.rates, this.poll);
    return { text, layout, cost: bytes + bits / design.numerals.bitsPerByte };
  }
}

function varied(tuning: Tuning, { characters }: Alphabet, random: Random): Tuning {
  const slots = [...tuning.slots];
  const spares = [...tuning.spares];
  const draw = random.fraction();
  if (draw < 0.03) return { ...tuning, rates: random.below(RATES.length) };
  if (draw < 0.5) {
    // A slot trades its character with wherever another stands.
    const slot = random.below(SLOT_COUNT);
    const kind = slot < VARIABLE_COUNT ? /[A-Za-z_$]/g : /[1-9]/g;
    const wanted = random.pick((tuning.slots + tuning.spares + characters).match(kind) ?? [slots[slot]]);
    for (const list of [slots, spares]) if (list.includes(wanted)) list[list.indexOf(wanted)] = slots[slot];
    slots[slot] = wanted;
  } else {
    const moved = spares.splice(random.below(spares.length), 1 + random.below(2));
    spares.splice(random.below(spares.length + 1), 0, ...moved);
  }
  return { ...tuning, slots: slots.join(""), spares: spares.join("") };
}
