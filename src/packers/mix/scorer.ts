import type { Json, Scorer } from "../../search/contract.ts";
import type { Random } from "../../search/random.ts";
import type { Needs } from "../packer.ts";
import { spell } from "./alphabet.ts";
import { Appraiser } from "./appraiser.ts";
import type { Carrier } from "./carrier.ts";
import { Decoder } from "./decoder.ts";
import { Estimator, type Footprint } from "./estimator.ts";
import { wasmKernel } from "./kernel.ts";
import { neighbour } from "./moves.ts";
import { POLISHING_STEPS } from "./names.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { overuse } from "./pace.ts";
import { bytesPerBit, packTuned } from "./pack.ts";
import { Tracer } from "./tracer.ts";
import { saveTuning, type Tuning } from "./tuning.ts";

/** A text is scored in this many stretches, and a change of tuning may be given up after each. */
const STRETCHES = 12;
/** The share of the payload that a change of tuning might still save on text that hasn't been scored yet. */
const HOPE = 0.002;
/** Edits that span more than this share of the text are as quick to score as to appraise. */
const APPRAISED_SHARE = 0.25;
/** An edit that is appraised at a rise of more than this many bytes is not scored. */
const HOPELESS = { small: 0.6, large: 2 };
/** A change that isn't scored to the end is put at least this many temperatures up, where it is seldom kept. */
const DETERRENT = 5;
/** The coder's last state, and half a byte of rounding. */
const CODER_BYTES = 2.5;
/** What a decoder that takes twice the time or memory allowed is charged, for each symbol. */
const OVERUSE_BYTES = 0.05;
const WORK = { decoder: 500, polish: 200, spell: 0.05, exact: 45 };

/** A text as the model sees it. */
interface Reading {
  text: string;
  tracer: Tracer;
  outline: Outline;
}

interface State {
  reading: Reading;
  tuning: Tuning;
  footprint: Footprint;
  /** All but the payload. */
  fixed: number;
  /** The payload's size up to the end of each stretch that has been scored. */
  marks: number[];
}

export class MixScorer implements Scorer {
  readonly tuningShare = 0.35;
  readonly temperature = 0.2;
  private readonly estimator = new Estimator(wasmKernel());
  private readonly needs: Needs;
  private readonly carrier: Carrier;
  private ownWork = 0;
  private readonly first: Pick<State, "reading" | "tuning">;
  private latest: State | undefined;
  /** Gives the state that the pending change leads to, finishing whatever was cut short. */
  private pending: (() => State) | undefined;
  private appraiser: Appraiser | undefined;

  constructor(text: string, needs: Needs, carrier: Carrier, tuning: Tuning) {
    this.needs = needs;
    this.carrier = carrier;
    this.first = { reading: this.read(text, tuning), tuning };
  }

  /** Scored when first needed, since a build's last scorer is asked only for the exact size. */
  private scored(): State {
    this.latest ??= this.finish(this.begin(this.first.reading, this.first.tuning));
    return this.latest;
  }

  get cost(): number {
    return costOf(this.scored());
  }

  get work(): number {
    this.scored();
    return this.ownWork + this.estimator.work + (this.appraiser?.work ?? 0);
  }

  /** Most edits lose, and the appraiser turns those away before the model has to run. */
  propose(text: string, large: boolean): number {
    this.appraiser ??= new Appraiser(this.scored().reading.text);
    const bits = this.appraiser.propose(text, text.length * APPRAISED_SHARE);
    const rise = (bits ?? 0) * bytesPerBit(this.carrier);
    const score = (): State => {
      const { tuning } = this.scored();
      return this.finish(this.begin(this.read(text, tuning), tuning));
    };
    const state = rise > (large ? HOPELESS.large : HOPELESS.small) ? undefined : score();
    this.pending = () => {
      if (bits === undefined) this.dropAppraiser();
      return state ?? score();
    };
    return state ? costOf(state) : this.cost + rise + DETERRENT * this.temperature;
  }

  retune(random: Random): number | undefined {
    const tuning = neighbour(this.scored().tuning, random);
    return JSON.stringify(tuning) === JSON.stringify(this.scored().tuning) ? undefined : this.attempt(tuning);
  }

  /** Most changes show early that they lose, and are not scored to the end. */
  private attempt(tuning: Tuning): number {
    const current = this.scored();
    if (modelOf(tuning) === modelOf(current.tuning)) {
      const reordered = {
        ...current,
        tuning,
        fixed: this.fixedCost(current.reading, tuning, current.footprint),
      };
      this.pending = () => reordered;
      return costOf(reordered);
    }
    const spellsAlike =
      tuning.punctuation === current.tuning.punctuation && tuning.firstLetter === current.tuning.firstLetter;
    const state = this.begin(spellsAlike ? current.reading : this.read(current.reading.text, tuning), tuning);
    this.pending = () => this.finish(state);
    for (let stretch = 1; stretch < STRETCHES; stretch++) {
      const rise = this.advance(state) - current.marks[stretch - 1];
      const left = STRETCHES / stretch - 1;
      const hope =
        HOPE * (current.marks[STRETCHES - 1] - current.marks[stretch - 1]) - Math.min(rise, 0) * left;
      const atBest = state.fixed - current.fixed + rise - hope;
      if (atBest > DETERRENT * this.temperature) return this.cost + atBest + hope;
    }
    return costOf(this.finish(state));
  }

  settle(keep: boolean): void {
    if (keep && this.pending) this.latest = this.pending();
    this.appraiser?.settle(keep);
    this.pending = undefined;
  }

  save(): Json {
    return saveTuning(this.scored().tuning);
  }

  exact(): number {
    const { reading, tuning } = this.latest ?? this.first;
    this.ownWork += reading.outline.length * WORK.exact + POLISHING_STEPS * WORK.polish;
    return packTuned(reading.text, this.needs, this.carrier, tuning)?.file.length ?? Infinity;
  }

  /** It can't follow an edit that was too large for it, and is made anew when next needed. */
  private dropAppraiser(): void {
    this.ownWork += this.appraiser?.work ?? 0;
    this.appraiser = undefined;
  }

  private read(text: string, { punctuation, firstLetter }: Tuning): Reading {
    const spelling = spell(text, punctuation);
    this.ownWork += text.length * WORK.spell;
    return { text, tracer: new Tracer(spelling, firstLetter), outline: outlineOf(spelling, firstLetter) };
  }

  private begin(reading: Reading, tuning: Tuning): State {
    const footprint = this.estimator.begin(reading.tracer, tuning);
    return { reading, tuning, footprint, fixed: this.fixedCost(reading, tuning, footprint), marks: [] };
  }

  private fixedCost({ outline }: Reading, tuning: Tuning, footprint: Footprint): number {
    // Numbers are rounded, or the luck of their digits under deflate would blur the cost of the text.
    const rounded = { ...outline, length: outline.length | 1023 };
    const decoder = new Decoder(
      { tuning, outline: rounded, nodeCount: 2e6, shave: 0 },
      this.needs,
      this.carrier,
    );
    this.ownWork += WORK.decoder;
    return (
      decoder.weigh() + CODER_BYTES + overuse(tuning, outline, footprint) * OVERUSE_BYTES * outline.length
    );
  }

  /** Scores one more stretch, and gives the payload's size so far. */
  private advance({ reading, marks }: State): number {
    const boundary = (stretch: number): number => Math.floor((reading.outline.length * stretch) / STRETCHES);
    const bits = this.estimator.advance(boundary(marks.length), boundary(marks.length + 1));
    const size = (marks.at(-1) ?? 0) + bits * bytesPerBit(this.carrier);
    marks.push(size);
    return size;
  }

  private finish(state: State): State {
    while (state.marks.length < STRETCHES) this.advance(state);
    return state;
  }
}

/** The same for tunings that only list things in another order, which matters to the decoder's size alone. */
function modelOf(tuning: Tuning): string {
  const sorted = (lines: string[][]): string[] => lines.map((names) => names.toSorted().join()).sort();
  return JSON.stringify({
    ...tuning,
    contexts: sorted(tuning.contexts),
    selectors: sorted(tuning.selectors),
  });
}

const costOf = ({ fixed, marks }: State): number => fixed + marks[STRETCHES - 1];
