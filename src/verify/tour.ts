// The source's first replay: the user's own input, and then whatever makes more of the code run.
import { fromUtf8 } from "../packers/bytes.ts";
import type { Site } from "../platform/site.ts";
import type { ScriptPlace, ScriptRun } from "../platform/verdict.ts";
import { compileInput, USUAL_INPUT } from "../replay/input-script.ts";
import { type Course, FULL_FRAMES, type Offers, type Replay } from "../replay/protocol.ts";
import { Coverage, type Yield } from "./coverage.ts";
import { Explorer } from "./explorer.ts";
import { Recorder, type Segment } from "./recorder.ts";
import { leapOn, type Rig, retrace, setupFor } from "./retrace.ts";
import { PageFailure } from "./visit.ts";

/** Visits of one page, each from its start. */
export interface Tour {
  visits: Replay[];
  scripts?: ScriptRun[];
  firstThrow?: ScriptPlace;
}

export interface TourOptions {
  input?: string[];
  /** Plays just so many frames, and explores nothing. */
  frames?: number;
  /** Whether the browser can tell which code runs. */
  hasCoverage: boolean;
}

export const USUAL_SECONDS = 30;

/** Of the time allowed. The result takes as long again, and starting the browser and timing both take the rest. */
const TOUR_SHARE = 0.33;

/** Of a tour's time, what pictures of shaders may take: in the first ten seconds, and in as many frames after them. */
const OPENING_PAINT_SHARE = 0.4;
const LATER_PAINT_SHARE = 0.02;

/** Of the time spent exploring, what looks at the page may take. */
const LOOK_SHARE = 0.1;

const OPENING_LOOKS = [1, 4, 16, 64, 256];
const OPENING_SCREENSHOTS = [1, 64];

/** A visit ends after this many frames without new code, or fewer if there is little left to find. */
const LONGEST_DROUGHT = 3000;
const SHORTEST_DROUGHT = 300;

/** A tour ends after this many visits in a row without new code. */
const BARREN_VISITS = 2;

/** Characters of code that are left, below which a second visit isn't worth its start. */
const WORTH_A_VISIT = 1500;

export function tourTime({ seconds }: Rig): number {
  return 1000 * seconds * TOUR_SHARE;
}

export function paintAllowance(rig: Rig, frames: number): number {
  return (OPENING_PAINT_SHARE * tourTime(rig)) / Math.max(FULL_FRAMES, frames);
}

export function explore(rig: Rig, site: Site, options: TourOptions): Promise<Tour> {
  return new Guide(rig, site, options).tour();
}

class Guide {
  private readonly rig: Rig;
  private readonly site: Site;
  private readonly options: TourOptions;
  private readonly coverage?: Coverage;
  private readonly explorer = new Explorer();
  private readonly labels = new Set<string>();
  /** Set once the first visit has begun, since the time that a page takes to start is not the tour's to choose. */
  private deadline?: number;
  private gained = 0;
  private isInteractive = false;

  constructor(rig: Rig, site: Site, options: TourOptions) {
    this.rig = rig;
    this.site = site;
    this.options = options;
    this.coverage = options.hasCoverage ? new Coverage() : undefined;
    if (!this.coverage) this.explorer.read(Object.values(site.files).map(({ bytes }) => fromUtf8(bytes)));
  }

  async tour(): Promise<Tour> {
    const visits = [await this.visit({})];
    const [{ startTime }] = visits;
    const hasTime = (): boolean => performance.now() + 2 * startTime + 1000 < (this.deadline ?? 0);
    for (
      let barren = 0;
      barren < BARREN_VISITS * this.persistence &&
      this.isInteractive &&
      hasTime() &&
      this.left > WORTH_A_VISIT;
    ) {
      const before = this.gained;
      // A player who comes back, and then a new one, in turn.
      const storage = visits.length % 2 === 1 ? visits[visits.length - 1].storage : [];
      const visit = await this.visit({ storage, soundSeconds: 0, webgpu: visits[0].course.webgpu });
      if (this.gained > before) visits.push(visit);
      barren = this.gained > before ? 0 : barren + 1;
    }
    return { visits, scripts: this.coverage?.runs, firstThrow: this.coverage?.firstThrow };
  }

  /** Whoever allows more time wants a longer search, also where no new code turns up. */
  private get persistence(): number {
    return Math.max(1, this.rig.seconds / USUAL_SECONDS);
  }

  private get left(): number {
    return this.coverage?.left ?? WORTH_A_VISIT;
  }

  private async visit(start: Partial<Course>): Promise<Replay> {
    const { rig, site, coverage } = this;
    const setup = setupFor(rig, start);
    const isFirst = this.deadline === undefined;
    let explored: Course | undefined;
    try {
      const options = {
        patience: rig.patience,
        setup,
        onPage: coverage && ((page) => coverage.watch(page)),
      } satisfies Parameters<Rig["session"]["visit"]>[1];
      return await rig.session.visit(site, options, async (visit) => {
        const recorder = await Recorder.begin(visit, setup);
        // A visit that moves to another browser begins again.
        if (isFirst || this.deadline === undefined) this.deadline = performance.now() + tourTime(rig);
        await recorder.play({ to: 0, cues: [], look: { inFull: isFirst, hasScreenshot: false } });
        if (isFirst) await this.open(recorder, this.deadline);
        if (this.options.frames === undefined) {
          explored = recorder.replay.course;
          visit.expectAnswersWithin(rig.patience / 3);
          await this.wander(recorder, this.deadline);
          visit.expectAnswersWithin(rig.patience);
        }
        await leapOn(recorder);
        await coverage?.take();
        return recorder.finish();
      });
    } catch (error) {
      if (!(error instanceof PageFailure) || !explored) throw error;
      // What was tried has hung the source itself. Up to the last look before that, there is something to compare.
      this.deadline = 0;
      const replay = await retrace(rig, site, explored);
      replay.notices.push(
        `The source ${error.message} once, after frame ${explored.frames}. Look for an endless loop.`,
      );
      return replay;
    }
  }

  /** The user's own input is played to its end, however slow, within the patience that a page gets. */
  private async open(recorder: Recorder, deadline: number): Promise<void> {
    const { rig, options } = this;
    const script = compileInput(options.input ?? USUAL_INPUT);
    const own = options.input ? script.frames : 0;
    const frames = options.frames ?? Math.max(FULL_FRAMES, own);
    const steps = Array.from({ length: own > FULL_FRAMES ? 8 : 0 }, (_, step) => Math.ceil((own * step) / 8));
    const looks = [...new Set([...OPENING_LOOKS, ...steps, own, frames])].filter(
      (frame) => frame > 0 && frame <= frames,
    );
    const longest = performance.now() + 1000 * rig.patience;
    for (const to of looks.sort((one, other) => one - other)) {
      const isListening = to > OPENING_LOOKS[3] && (await recorder.offers()).events.length > 0;
      // A game's later scenes are worth more than every picture of its first.
      const allowance = paintAllowance(rig, frames) * (isListening && this.left > WORTH_A_VISIT ? 0.25 : 1);
      const look = {
        inFull: to !== 256,
        hasScreenshot: to === frames || steps.includes(to) || OPENING_SCREENSHOTS.includes(to),
      };
      const isOwed = to <= Math.max(own, options.frames ?? OPENING_LOOKS[1]);
      const segment = {
        to,
        cues: script.cues,
        painting: { allowance },
        look,
        deadline: isOwed ? longest : deadline,
      };
      if (await recorder.play(segment)) {
        if (to === OPENING_LOOKS[3]) await this.takeYield();
        continue;
      }
      if (recorder.frame < own)
        recorder.replay.notices.push(
          "There was no time to play all of the input. --verify-time allows more.",
        );
      return;
    }
  }

  private async wander(recorder: Recorder, deadline: number): Promise<void> {
    const { explorer, rig } = this;
    const painting = { allowance: (LATER_PAINT_SHARE * tourTime(rig)) / FULL_FRAMES };
    const begun = performance.now();
    let lookTime = 0;
    let lastGain = recorder.frame;
    let unseen = 0;
    let lastShot = recorder.frame;
    let offers = await recorder.offers();
    await this.takeYield();
    let patience = this.droughtFrames();
    while (performance.now() < deadline && recorder.frame < lastGain + patience && !offers.isOver) {
      this.isInteractive ||= offers.events.length > 0;
      const segment: Segment = { ...explorer.next(recorder.frame, offers), painting, deadline };
      if (!(await recorder.play(segment))) break;
      const before = performance.now();
      // New code has most likely made something new to see.
      if (unseen > 0 && lookTime < LOOK_SHARE * (before - begun)) {
        const hasScreenshot = recorder.replay.traces.slice(lastShot + 1).some(([, page]) => page !== 0);
        await recorder.play({ to: recorder.frame + 1, cues: [], look: { inFull: false, hasScreenshot } });
        if (hasScreenshot) lastShot = recorder.frame;
        lookTime += performance.now() - before;
        unseen = 0;
      }
      offers = await recorder.offers();
      const found = await this.takeYield(offers);
      explorer.learn(found);
      unseen += found.gained;
      if (found.gained === 0) continue;
      lastGain = recorder.frame;
      patience = this.droughtFrames();
    }
  }

  private droughtFrames(): number {
    return this.persistence * Math.min(LONGEST_DROUGHT, SHORTEST_DROUGHT + this.left);
  }

  /** Where the browser can't tell what ran, a new text or shape stands for new code. */
  private async takeYield(offers?: Offers): Promise<Yield> {
    const before = this.labels.size;
    for (const { label } of offers?.spots ?? []) this.labels.add(label.replace(/\d/g, ""));
    const news = 20 * (this.labels.size - before);
    const found = (await this.coverage?.take()) ?? { ran: 0, gained: news, rarity: news };
    if (this.coverage) this.explorer.read(this.coverage.texts);
    this.gained += found.gained;
    return found;
  }
}
