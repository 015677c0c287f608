// Decides whether a result goes through one visit as its source did.
import type { Site } from "../platform/site.ts";
import type { Course, Replay } from "../replay/protocol.ts";
import { findMismatch, type Mismatch, type Scope, type Sense } from "./compare.ts";
import { closerCourse, cutAt, type Doubts, findDoubts, framesOf } from "./doubts.ts";
import { type RetraceOptions, type Rig, retrace } from "./retrace.ts";
import { tourTime } from "./tour.ts";
import { PageFailure } from "./visit.ts";

export type Finding =
  /** `unseen` frames made other calls than the source's, and there was no time to see what came of them. */
  | { kind: "same"; result: Replay; unseen: number }
  | { kind: "different"; mismatch: Mismatch; source: Replay; result: Replay }
  /** One of the two does not go the same way twice. */
  | { kind: "unsteady"; side: "source" | "result"; mismatch: Mismatch };

/** The result hung or crashed, in two fresh browsers. */
export class ResultFailure extends Error {
  override readonly name = "ResultFailure";
}

export class SlowResult extends Error {
  override readonly name = "SlowResult";
}

/** The most timers that a bootstrap may go through. */
const MOST_START_TURNS = 2;

/** A result gets this many more seconds to unpack, for each byte. */
const PATIENCE_PER_BYTE = 0.002;

export class Judge {
  /** How many timers belong to the result's bootstrap. */
  startTurns = 0;
  /** Screenshots are given up if the source's differ from each other, as under an animated GIF. */
  readonly ignored: Sense[] = [];
  private readonly rig: Rig;
  private readonly source: Site;
  private readonly result: Site;
  private hasStarted = false;

  constructor(rig: Rig, source: Site, result: Site) {
    this.rig = rig;
    this.source = source;
    this.result = result;
  }

  /** The result is stopped at the first doubt, since most end in a difference. Otherwise it is played again, to the end. */
  async judge(expected: Replay): Promise<Finding> {
    const first = await this.firstAttempt(expected);
    const finding = await this.examine(expected, first);
    if (finding.kind !== "same" || first.frames === expected.frames) return finding;
    return this.examine(expected, await this.replayResult(expected.course));
  }

  /** Where the result starts with a lone timer, that may be a bootstrap's, and it is tried again in no time. */
  private async firstAttempt(expected: Replay): Promise<Replay> {
    const attempt = (): Promise<Replay> => {
      let from = 0;
      const hasSeenEnough = (replay: Replay): boolean => {
        const isAmiss =
          this.mismatch(expected, replay, { from }) || framesOf(findDoubts(expected, replay)).length > 0;
        from = replay.frames + 1;
        return Boolean(isAmiss);
      };
      return this.replayResult(expected.course, { hasSeenEnough });
    };
    let best = { replay: await attempt(), turns: this.startTurns };
    for (
      let last = best.replay;
      !this.hasStarted && last.mayBeUnpacking && this.startTurns < MOST_START_TURNS;
    ) {
      if (!this.mismatch(expected, best.replay) && best.replay.frames === expected.frames) break;
      this.startTurns++;
      last = await attempt();
      // If the source starts with a lone timer too, the turns are most likely the program's own.
      const isBetter =
        last.frames > best.replay.frames || !this.mismatch(expected, last) || !expected.mayBeUnpacking;
      if (isBetter) best = { replay: last, turns: this.startTurns };
    }
    this.hasStarted = true;
    this.startTurns = best.turns;
    return best.replay;
  }

  private async examine(expected: Replay, actual: Replay): Promise<Finding> {
    const mismatch = this.mismatch(expected, actual);
    const doubts = findDoubts(expected, actual);
    const frames = framesOf(doubts);
    if (!mismatch)
      return frames.length > 0
        ? this.lookCloser(expected, actual, doubts)
        : { kind: "same", result: actual, unseen: 0 };
    const finding = await this.confirm(expected, actual, mismatch);
    if (finding.kind !== "different" || !frames.some((frame) => frame < mismatch.frame)) return finding;
    // It may have shown before the look that found it, as a wrong sprite does before its sheet is read.
    const earlier = await this.lookCloser(expected, actual, doubts);
    return earlier.kind === "different" && earlier.mismatch.frame < finding.mismatch.frame
      ? earlier
      : finding;
  }

  private async lookCloser(expected: Replay, actual: Replay, doubts: Doubts): Promise<Finding> {
    const course = closerCourse(expected, actual.frames, doubts, this.rig.seconds);
    const painting = {
      frames: course.painted,
      allowance: tourTime(this.rig) / 2 / (course.painted.length + 1),
    };
    const source = await retrace(this.rig, this.source, course, { painting });
    const result = await this.replayResult(source.course);
    const closer = this.mismatch(source, result);
    if (closer) {
      const finding = await this.confirm(source, result, closer);
      if (finding.kind !== "same") return finding;
    }
    const left = new Set(framesOf(findDoubts(source, result, true)));
    return {
      kind: "same",
      result: actual,
      unseen: framesOf(findDoubts(expected, actual, true)).filter((frame) => left.has(frame)).length,
    };
  }

  /** A difference counts once both have been played again, up to where it showed, and have each gone the same way. */
  private async confirm(expected: Replay, actual: Replay, first: Mismatch): Promise<Finding> {
    const end = actual.course.looks.find(({ frame }) => frame >= first.frame)?.frame ?? actual.frames;
    const course = cutAt(expected.course, end);
    // Two runs may well meet the same picture of a GIF, and the result another.
    const looks = course.looks.map((look) => ({
      ...look,
      dwells: first.sense === "screenshots" && look.frame === end,
    }));
    const source = await retrace(this.rig, this.source, { ...course, looks });
    // Errors and sound can only be compared between replays of one length.
    const needsTwin = end < expected.frames && (source.errors.length > 0 || source.tracks.length > 0);
    const own =
      this.mismatch(expected, source) ??
      (needsTwin ? this.mismatch(source, await retrace(this.rig, this.source, course)) : undefined);
    if (own?.sense === "screenshots" || source.moments.some(({ isRestless }) => isRestless)) {
      this.ignored.push("screenshots");
      return this.examine(expected, actual);
    }
    if (own) return { kind: "unsteady", side: "source", mismatch: own };
    const result = await this.replayResult(course);
    const mismatch = this.mismatch(source, result);
    if (mismatch) return { kind: "different", mismatch, source, result };
    // A result that lost a race is no more wrong than a source that wins it.
    if (first.sense !== "screenshots") return { kind: "unsteady", side: "result", mismatch: first };
    this.ignored.push(first.sense);
    return this.examine(expected, actual);
  }

  private mismatch(source: Replay, result: Replay, scope?: Scope): Mismatch | undefined {
    return findMismatch(source, result, { ...scope, ignored: this.ignored });
  }

  private async replayResult(course: Course, options?: RetraceOptions): Promise<Replay> {
    const patience = this.rig.patience + PATIENCE_PER_BYTE * this.result.files["index.html"].bytes.length;
    const deadline = performance.now() + 3000 * patience;
    const hasSeenEnough = (replay: Replay): boolean => {
      if (performance.now() > deadline) throw new SlowResult();
      return options?.hasSeenEnough?.(replay) ?? false;
    };
    const play = (): Promise<Replay> =>
      retrace({ ...this.rig, patience }, this.result, course, { hasSeenEnough, startTurns: this.startTurns });
    // A hang or a crash may be the browser's own, so the result gets a fresh one.
    return play().catch((error) => {
      if (!(error instanceof PageFailure)) throw error;
      return play().catch((again) => {
        throw again instanceof PageFailure
          ? new ResultFailure(`The result ${again.message}, unlike the source.`)
          : again;
      });
    });
  }
}
