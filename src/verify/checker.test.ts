import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../test/support/folder.ts";
import { pageSite } from "../../test/support/sites.ts";
import type { Site } from "../platform/site.ts";
import { Checker, type Outcome } from "./checker.ts";
import { playPlainly } from "./plain-replay.ts";
import { References } from "./references.ts";
import type { Session } from "./session.ts";
import { PageFailure } from "./visit.ts";

/** What a page does in one visit. */
type Run = { logs: string; error?: string } | PageFailure;

const HANG = new PageFailure("was still running after 60 seconds");

/** A browser whose pages log one line as they start. */
function sessionOf(runOf: (site: Site) => Run | Promise<Run>): Pick<Session, "visit" | "replay"> {
  const visit = async (site, _options, use) => {
    const run = await runOf(site);
    if (run instanceof PageFailure) throw run;
    let frame = -1;
    const answers = {
      begin: () => ({ startTime: 0, mayBeUnpacking: false }),
      play({ to }) {
        const utterances = frame < 0 ? [{ frame: 0, channel: "console.log", text: run.logs }] : [];
        const traces = Array.from({ length: to - frame }, () => [0, 0, 0]);
        frame = to;
        return { frame, utterances, traces, sounds: [], effects: [], glimpses: [], frameTimes: [] };
      },
      look: () => ({ frame, seconds: 0, facts: [] }),
      finish: () => ({ tracks: [], gauges: [], storage: [] }),
    };
    const none = async () => [];
    const ask = async (name, ...args) => answers[name](...args);
    const errors = run.error ? [run.error] : [];
    return use({
      ask,
      errors,
      outside: new Set(),
      missing: none,
      notices: none,
      screenshot: async () => new Uint8Array(),
      site,
    });
  };
  return { visit, replay: (site, options) => playPlainly({ visit }, site, options) };
}

function checkerOf(runOf: (site: Site) => Run | Promise<Run>, cacheFolder?: string): Checker {
  const rig = { session: sessionOf(runOf), seconds: 30, patience: 60 };
  return new Checker("firefox", rig, new References("firefox", rig, { frames: 4, cacheFolder }), {});
}

/** The visits of each go as its list says, and then as the last of them. */
function outcomeOf(ofSource: Run[], ofResult: Run[]): Promise<Outcome> {
  const [source, result] = [pageSite("source"), pageSite("result")];
  const next = (runs: Run[]) => (runs.length > 1 ? runs.shift() : runs[0]);
  return checkerOf((site) => next(site.files === source.files ? ofSource : ofResult)).check(source, result);
}

test("a result that hangs once gets a second try, and one that hangs twice differs", async () => {
  expect(await outcomeOf([{ logs: "1" }], [HANG, { logs: "1" }])).toMatchObject({ kind: "same" });
  expect(await outcomeOf([{ logs: "1" }], [HANG])).toEqual({
    kind: "different",
    message: "The result was still running after 60 seconds, unlike the source.",
  });
});

test("there is no answer if either of the two differs from itself", async () => {
  const unknown = { kind: "unknown", reason: expect.stringContaining("differs from itself") };
  expect(await outcomeOf([{ logs: "1" }], [{ logs: "2" }, { logs: "1" }])).toMatchObject(unknown);
  expect(await outcomeOf([{ logs: "1" }, { logs: "3" }], [{ logs: "2" }])).toMatchObject(unknown);
});

test("a difference tells of an error that only the source has", async () => {
  const failing = { logs: "1", error: "TypeError: x is null" };
  expect(await outcomeOf([failing], [{ logs: "1" }])).toMatchObject({ sourceError: failing.error });
  expect(await outcomeOf([{ logs: "1" }], [failing])).toMatchObject({
    kind: "different",
    sourceError: undefined,
  });
});

test("a difference spells control characters as a string literal does", async () => {
  expect(await outcomeOf([{ logs: "a\nb" }], [{ logs: "a\tb\x1b\x9b" }])).toMatchObject({
    message: String.raw`The console output differs: the source has console.log 'a\nb' in frame 0, the result has console.log 'a\tb\u001b\u009b' in frame 0.`,
  });
});

test("a stored replay is used again, unless it is damaged or stale, or a file that it was given has changed", async () => {
  const cacheFolder = folderWith({});
  async function visitsOfSource(level: string, logs = "1"): Promise<number> {
    const source = { ...pageSite("source"), beside: async () => new TextEncoder().encode(level) };
    let count = 0;
    async function runOf(site: Site): Promise<Run> {
      if (site.files === source.files) count++;
      await site.beside?.("level");
      return { logs };
    }
    const outcome = await checkerOf(runOf, cacheFolder).check(source, pageSite("result"));
    expect(outcome.kind).toBe("same");
    return count;
  }
  // One visit is always for timing.
  expect([await visitsOfSource("a"), await visitsOfSource("a"), await visitsOfSource("b")]).toEqual([
    2, 1, 2,
  ]);
  expect([await visitsOfSource("b", "new"), await visitsOfSource("b", "new")]).toEqual([3, 1]);
  writeFileSync(join(cacheFolder, readdirSync(cacheFolder)[0]), "damaged");
  expect(await visitsOfSource("b")).toBe(2);
});
