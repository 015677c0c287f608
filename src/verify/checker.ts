import type { Site } from "../targets/target.ts";
import { findMismatch, type Sense, secondsAt, showsSomething } from "./compare.ts";
import { cutAt } from "./doubts.ts";
import { Judge, ResultFailure } from "./judge.ts";
import type { PlainOptions, PlainReplay } from "./plain-replay.ts";
import type { Reference, References } from "./references.ts";
import { breaches, partialDrawing } from "./remarks.ts";
import { FULL_FRAMES, type Replay } from "./replay.ts";
import { type Rig, retrace } from "./retrace.ts";
import type { BrowserName, Difference, Pictures, Timing, Verdict, VerifierOptions } from "./verdict.ts";
import { PageFailure } from "./visit.ts";

type Same = { kind: "same"; timing: Timing; notices: string[]; pictures?: Pictures } & Pick<
  Verdict,
  "scripts" | "thrown"
>;

export type Outcome = Pick<Verdict, "missing"> &
  (Same | ({ kind: "different" } & Omit<Difference, "browser">) | { kind: "unknown"; reason: string });

type CheckSettings = Pick<VerifierOptions, "input" | "pictures"> & Pick<PlainOptions, "frames">;

/** How much of each is played to time its frames, or for a picture that is worth showing. */
const FOR_TIMING = { frames: 120, budget: 300 };
const FOR_PICTURES = { frames: FULL_FRAMES, budget: 1500 };

/** From disk a page can't read its sound files back, and has other storage. */
const UNLIKE_FROM_DISK: Sense[] = ["effects", "sounds", "tracks", "screenshots"];

/** What the visits of a result have shown so far. */
interface Passed {
  replays: Replay[];
  unseen: number;
  notices: string[];
}

/** Compares results with their sources in one browser. */
export class Checker {
  private readonly browser: BrowserName;
  private readonly rig: Rig;
  private readonly references: Pick<References, "of">;
  private readonly settings: CheckSettings;
  private readonly timed = new WeakMap<object, Promise<PlainReplay | undefined>>();

  constructor(browser: BrowserName, rig: Rig, references: Pick<References, "of">, settings: CheckSettings) {
    this.browser = browser;
    this.rig = rig;
    this.references = references;
    this.settings = settings;
  }

  async check(source: Site, result: Site): Promise<Outcome> {
    try {
      return await this.compare(source, result, await this.references.of(source));
    } catch (error) {
      if (error instanceof ResultFailure) return { kind: "different", message: error.message };
      if (!(error instanceof PageFailure)) throw error;
      return unknown(
        `the source ${error.message}. Look for an endless loop, or allow more with --verify-time`,
      );
    }
  }

  private async compare(source: Site, result: Site, reference: Reference): Promise<Outcome> {
    const { visits } = reference.tour;
    if (visits[0].moments.some(({ facts }) => facts.some(({ text }) => text === "<iframe>")))
      return unknown("the page has an iframe, which a replay can't see into. Check the result by eye");
    if (visits[0].lacksWebgl)
      return unknown(
        "the demo needs WebGL, which the browser does not have here. On Linux, install Xvfb and Mesa",
      );
    const judge = new Judge(this.rig, source, result);
    const lacking = (replays: Replay[]): string[] => [
      ...new Set(
        replays.flatMap(({ missing }) =>
          missing.filter((path) => reference.served.get(path) ?? source.files[path]),
        ),
      ),
    ];
    const passed: Passed = { replays: [], unseen: 0, notices: [] };
    for (const whole of visits) {
      let finding = await judge.judge(whole);
      // A stored replay may be that of another version of the browser.
      if (finding.kind === "unsteady" && reference.isFromDisk)
        return this.compare(source, result, await this.references.of(source, true));
      if (finding.kind === "unsteady") {
        const { frame } = finding.mismatch;
        const end = whole.course.looks.findLast((look) => look.frame < frame)?.frame ?? 0;
        passed.notices.push(
          `The program differs from itself between runs ${secondsAt(whole, frame).toFixed(0)} s into a visit, so the rest of that was not compared.`,
        );
        if (whole !== visits[0]) continue;
        if (end >= FULL_FRAMES)
          finding = await judge.judge(await retrace(this.rig, source, cutAt(whole.course, end)));
      }
      if (finding.kind === "unsteady")
        return unknown(
          `the program differs from itself between runs, so check the result by eye. ${finding.mismatch.message.slice(0, -1).replaceAll("the source", "one run").replaceAll("the result", "another")}`,
        );
      if (finding.kind === "different") {
        const throwsMore = finding.source.errors.length > finding.result.errors.length;
        const sourceError = throwsMore ? finding.source.firstError : undefined;
        return {
          kind: "different",
          message: finding.mismatch.message,
          sourceError,
          missing: lacking([finding.result]),
        };
      }
      passed.replays.push(finding.replay);
      passed.unseen += finding.unseen;
    }
    if (judge.ignored.length > 0)
      passed.notices.push("The page's screenshots differ from run to run, so they were not compared.");
    return {
      ...(await this.approve(source, result, reference, passed, judge.startTurns)),
      missing: lacking(passed.replays),
    };
  }

  private async approve(
    source: Site,
    result: Site,
    reference: Reference,
    passed: Passed,
    startTurns: number,
  ): Promise<Outcome> {
    const { visits, scripts, firstThrow } = reference.tour;
    const notices = [...new Set(visits.flatMap((visit) => visit.notices))];
    const throwing = visits.find(({ firstError }) => firstError !== undefined);
    if (!visits.some(showsSomething)) {
      const reason = throwing
        ? `the source shows nothing but an error (${JSON.stringify(throwing.firstError)}). Mend it, or check the target`
        : "the source draws, plays and logs nothing, so there is nothing to compare. Check the target, or log something";
      return unknown([reason, ...notices.map((notice) => notice.slice(0, -1))].join(". "));
    }
    const partial = partialDrawing(visits);
    notices.push(...passed.notices, ...partial, ...breaches(result, passed.replays));
    if (passed.unseen > 0)
      notices.push(
        `In ${passed.unseen} frames the result makes other calls than the source, and there was no time to see what came of them. --verify-time allows more.`,
      );

    // Such a shader would take too long to draw whole even once.
    const before = partial.length > 0 ? undefined : await this.timeSource(source, reference);
    const options = { ...this.plainOptions(), frames: before?.frames, budget: undefined, startTurns };
    const after =
      before &&
      (await this.replayPlainly(result.alsoFromDisk ? { ...result, via: "disk" } : result, options));
    const fromDisk =
      before && result.alsoFromDisk && (after ? unlikeFromDisk(before, after) : "The result hangs.");
    if (before && fromDisk) {
      const control = await this.replayPlainly(onDisk(source, reference), { ...options, startTurns: 0 });
      if (control && !unlikeFromDisk(before, control))
        return { kind: "different", message: `Opened from disk: ${fromDisk}` };
      notices.push("The game needs a web server, as its source does: it does not start the same from disk.");
    }

    const [first, second] = before && after ? [before, after] : [visits[0], passed.replays[0]];
    const frames = passed.replays.reduce((sum, replay) => sum + replay.frames, -passed.unseen);
    const { browser } = this;
    const unpack = Math.max(0, second.startTime - first.startTime);
    const timing = { browser, frames, sourceFrame: first.frameTime, resultFrame: second.frameTime, unpack };
    const thrown = throwing && {
      message: throwing.firstError ?? "",
      frame: visits
        .slice(0, visits.indexOf(throwing))
        .reduce((sum, visit) => sum + visit.frames, throwing.firstErrorFrame ?? 0),
      place: firstThrow,
    };
    const pictures = this.settings.pictures ? picturesOf(browser, first, second) : undefined;
    return { kind: "same", timing, notices, scripts, thrown, pictures };
  }

  private timeSource(source: Site, { tour }: Reference): Promise<PlainReplay | undefined> {
    const timed = this.timed.get(tour) ?? this.replayPlainly(source, this.plainOptions());
    this.timed.set(tour, timed);
    return timed;
  }

  private plainOptions(): PlainOptions {
    const { input, pictures: screenshot, frames: most = FULL_FRAMES } = this.settings;
    const { frames, budget } = screenshot ? FOR_PICTURES : FOR_TIMING;
    return {
      frames: Math.min(frames, most),
      budget,
      input,
      screenshot,
      soundSeconds: 0,
      patience: this.rig.patience,
    };
  }

  private replayPlainly(site: Site, options: PlainOptions): Promise<PlainReplay | undefined> {
    return this.rig.session.replay(site, options).catch((error) => {
      if (error instanceof PageFailure) return undefined;
      throw error;
    });
  }
}

function unknown(reason: string): Outcome {
  return { kind: "unknown", reason };
}

function unlikeFromDisk(served: Replay, opened: Replay): string | undefined {
  return findMismatch(served, opened, { ignored: UNLIKE_FROM_DISK })?.message;
}

/** The source with the files that it has asked for. */
function onDisk(source: Site, { served }: Reference): Site {
  const asked = [...served].flatMap(([path, bytes]) => (bytes ? [[path, { bytes }] as const] : []));
  return { ...source, via: "disk", files: { ...Object.fromEntries(asked), ...source.files } };
}

function picturesOf(browser: BrowserName, source: Replay, result: Replay): Pictures | undefined {
  const [first, second] = [source, result].map(({ moments }) =>
    moments.findLast(({ screenshot }) => screenshot),
  );
  return (
    first?.screenshot &&
    second?.screenshot && {
      browser,
      seconds: first.seconds,
      source: first.screenshot,
      result: second.screenshot,
    }
  );
}
