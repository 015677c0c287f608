import type { Site } from "../platform/site.ts";
import {
  BROWSER_NAMES,
  type BrowserName,
  type Verdict,
  type Verifier,
  type VerifierOptions,
} from "../platform/verdict.ts";
import { Checker, type Outcome } from "./checker.ts";
import { type ReferenceSettings, References } from "./references.ts";
import { openSession, PATIENCE, type Session } from "./session.ts";
import { USUAL_SECONDS } from "./tour.ts";

export interface VerifierSettings extends VerifierOptions, ReferenceSettings {
  /** Real seconds without an answer after which a page counts as hung. */
  patience?: number;
}

interface Opened {
  session: Session;
  references: References;
  checker: Checker;
}

/** A browser starts when it is first needed. */
export function openVerifier(settings: VerifierSettings = {}): Verifier {
  const { browsers: all = [...BROWSER_NAMES], seconds = USUAL_SECONDS } = settings;
  const opened = new Map<BrowserName, Promise<Opened>>();

  async function open(browser: BrowserName): Promise<Opened> {
    const session = await openSession(browser, settings.signal);
    const rig = { session, seconds, patience: settings.patience ?? Math.max(PATIENCE, 2 * seconds) };
    // Only Chromium can tell which code runs, so the others go the way that it found.
    const isLed = browser !== "chromium" && all.includes("chromium");
    const leader = isLed
      ? async (source: Site) => (await (await opening("chromium")).references.of(source)).tour
      : undefined;
    const references = new References(browser, rig, settings, leader);
    return { session, references, checker: new Checker(browser, rig, references, settings) };
  }

  function opening(browser: BrowserName): Promise<Opened> {
    const started = opened.get(browser) ?? open(browser);
    opened.set(browser, started);
    return started;
  }

  async function check(browser: BrowserName, source: Site, result: Site): Promise<Outcome> {
    try {
      return await (await opening(browser)).checker.check(source, result);
    } catch (error) {
      if (settings.signal?.aborted)
        return { kind: "unknown", reason: "interrupted. Run bytekiln verify to check it" };
      if (!(error instanceof Error)) throw error;
      return { kind: "unknown", reason: `the browser could not be used: ${error.message.split("\n")[0]}` };
    }
  }

  return {
    async verify(source, result, browsers = all) {
      const outcomes = await Promise.all(browsers.map((browser) => check(browser, source, result)));
      return toVerdict(browsers, outcomes);
    },
    async close() {
      await Promise.all([...opened.values()].map(async (started) => (await started).session.close()));
      opened.clear();
    },
  };
}

function toVerdict(browsers: BrowserName[], outcomes: Outcome[]): Verdict {
  const verdict: Verdict = { verified: [], notes: [], timings: [] };
  const notices = new Set<string>();
  const byReason = new Map<string, BrowserName[]>();
  for (const [index, outcome] of outcomes.entries()) {
    const browser = browsers[index];
    if (outcome.kind === "different" && outcome.missing?.length) verdict.missing ??= outcome.missing;
    if (outcome.kind === "different")
      verdict.difference ??= { browser, message: outcome.message, sourceError: outcome.sourceError };
    if (outcome.kind === "unknown")
      byReason.set(outcome.reason, [...(byReason.get(outcome.reason) ?? []), browser]);
    if (outcome.kind !== "same") continue;
    verdict.timings.push(outcome.timing);
    for (const notice of outcome.notices) notices.add(notice);
    if (outcome.scripts) verdict.scripts = outcome.scripts;
    if (outcome.thrown && !verdict.thrown?.place) verdict.thrown = outcome.thrown;
    if (outcome.pictures) verdict.pictures = [...(verdict.pictures ?? []), outcome.pictures];
  }
  if (!verdict.difference) verdict.verified = verdict.timings.map(({ browser }) => browser);
  verdict.notes = [...byReason].map(([reason, names]) => `Not verified in ${names.join(" or ")}: ${reason}.`);
  verdict.notes.push(...notices);
  return verdict;
}
