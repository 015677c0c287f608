import type { Site } from "../platform/site.ts";
import type { BrowserName, Difference, Pictures, Thrown, Timing, Verdict } from "../platform/verdict.ts";
import { FULL_FRAMES, type Replay, type ShadingApi } from "../replay/protocol.ts";
import { secondsAt, showsSomething } from "./compare.ts";
import { cutAt } from "./doubts.ts";
import { type Finding, Judge, ResultFailure, SlowResult } from "./judge.ts";
import { quote } from "./quote.ts";
import type { Reference, References } from "./references.ts";
import { breaches, partialDrawing, unseenFrames } from "./remarks.ts";
import { type Rig, retrace } from "./retrace.ts";
import { type StartSettings, Starts } from "./starts.ts";
import type { Tour } from "./tour.ts";
import { PageFailure } from "./visit.ts";

export type Outcome =
  | ({ kind: "same"; timing: Timing; notices: string[]; pictures?: Pictures } & Pick<
      Verdict,
      "scripts" | "thrown"
    >)
  | ({ kind: "different" } & Omit<Difference, "browser"> & Pick<Verdict, "missing">)
  | { kind: "unknown"; reason: string };

/** What the visits of a result have shown so far. */
interface Passed {
  replays: Replay[];
  unseen: number;
  notices: string[];
}

const LACKS: Record<ShadingApi, string> = {
  WebGL: "the demo needs WebGL, which the browser does not have here. On Linux, install Xvfb and Mesa",
  WebGPU: "the demo needs WebGPU, which the browser does not have here",
};

/** Compares results with their sources in one browser. */
export class Checker {
  private readonly browser: BrowserName;
  private readonly rig: Rig;
  private readonly references: Pick<References, "of">;
  private readonly starts: Starts;
  private readonly wantsPictures: boolean;

  constructor(browser: BrowserName, rig: Rig, references: Pick<References, "of">, settings: StartSettings) {
    this.browser = browser;
    this.rig = rig;
    this.references = references;
    this.starts = new Starts(rig, settings);
    this.wantsPictures = settings.pictures ?? false;
  }

  async check(source: Site, result: Site): Promise<Outcome> {
    try {
      return await this.compare(source, result, await this.references.of(source));
    } catch (error) {
      if (error instanceof ResultFailure) return { kind: "different", message: error.message };
      if (error instanceof SlowResult)
        return unknown("the result is too slow to replay in time. --verify-time allows more");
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
    if (visits[0].lacks) return unknown(LACKS[visits[0].lacks]);
    const judge = new Judge(this.rig, source, result);
    const passed: Passed = { replays: [], unseen: 0, notices: [] };
    for (const visit of visits) {
      let finding = await judge.judge(visit);
      // A stored replay may be that of another version of the browser.
      if (finding.kind === "unsteady" && reference.isFromDisk)
        return this.compare(source, result, await this.references.of(source, true));
      if (finding.kind === "unsteady" && finding.side === "source") {
        const { frame } = finding.mismatch;
        const end = visit.course.looks.findLast((look) => look.frame < frame)?.frame ?? 0;
        const seconds = secondsAt(visit, frame).toFixed(0);
        passed.notices.push(
          `The source differs from itself between runs, ${seconds} s into a visit. The rest of that visit was not compared.`,
        );
        if (end >= FULL_FRAMES || visit !== visits[0])
          finding = await judge.judge(await retrace(this.rig, source, cutAt(visit.course, end)));
      }
      if (finding.kind === "unsteady") return unsteady(finding);

      const missing = finding.result.missing.filter(
        (path) => reference.served.get(path) ?? source.files[path],
      );
      if (finding.kind === "different") {
        const throwsMore = finding.source.errors.length > finding.result.errors.length;
        const sourceError = throwsMore ? finding.source.firstError : undefined;
        return { kind: "different", message: finding.mismatch.message, sourceError, missing };
      }
      if (missing.length > 0)
        return {
          kind: "different",
          message: `The result asks for ${quote(missing[0])}, which it lacks.`,
          missing,
        };
      passed.replays.push(finding.result);
      passed.unseen += finding.unseen;
    }
    if (judge.ignored.length > 0)
      passed.notices.push("The page's screenshots differ from run to run, so they were not compared.");
    return nothingShown(reference.tour) ?? this.approve(source, result, reference, passed, judge.startTurns);
  }

  private async approve(
    source: Site,
    result: Site,
    reference: Reference,
    passed: Passed,
    startTurns: number,
  ): Promise<Outcome> {
    const { browser } = this;
    const { tour } = reference;
    const { replays, difference, notice } = await this.starts.compare(source, result, reference, startTurns);
    if (difference) return { kind: "different", message: difference };
    const partial = partialDrawing(tour.visits);
    const toured = [tour.visits[0], passed.replays[0]];
    const [before, after] = (partial.length === 0 && replays) || toured;
    const compared = ({ frames, glimpses }: Replay): number =>
      source.hasOwnPlayer ? glimpses.length : frames;
    const timing = {
      browser,
      frames: passed.replays.reduce((sum, replay) => sum + compared(replay), -passed.unseen),
      sourceFrame: before.frameTime,
      resultFrame: after.frameTime,
      unpack: Math.max(0, after.startTime - before.startTime),
    };
    const notices = [
      noticesOf(tour),
      passed.notices,
      partial,
      unseenFrames(passed.unseen),
      breaches(result, passed.replays),
      notice ?? [],
    ].flat();
    const pictures = this.wantsPictures ? picturesOf(browser, before, after) : undefined;
    return { kind: "same", timing, notices, pictures, scripts: tour.scripts, thrown: thrownIn(tour) };
  }
}

function unknown(reason: string): Outcome {
  return { kind: "unknown", reason };
}

function unsteady({ side, mismatch }: Extract<Finding, { kind: "unsteady" }>): Outcome {
  const how = mismatch.message
    .slice(0, -1)
    .replaceAll("the source", "one run")
    .replaceAll("the result", "another");
  return unknown(`the ${side} differs from itself between runs, so check the result by eye. ${how}`);
}

function noticesOf({ visits }: Tour): string[] {
  return [...new Set(visits.flatMap(({ notices }) => notices))];
}

function nothingShown(tour: Tour): Outcome | undefined {
  if (tour.visits.some(showsSomething)) return undefined;
  const thrown = thrownIn(tour);
  const reason = thrown
    ? `the source shows nothing but an error (${JSON.stringify(thrown.message)}). Mend it, or check the target`
    : "the source draws, plays and logs nothing, so there is nothing to compare. Check the target, or log something";
  return unknown([reason, ...noticesOf(tour).map((notice) => notice.slice(0, -1))].join(". "));
}

/** Its frame is counted through all the visits. */
function thrownIn({ visits, firstThrow: place }: Tour): Thrown | undefined {
  let before = 0;
  for (const { firstError: message, firstErrorFrame = 0, frames } of visits) {
    if (message !== undefined) return { message, frame: before + firstErrorFrame, place };
    before += frames;
  }
  return undefined;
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
