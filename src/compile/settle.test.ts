import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "pathe";
import { expect, onTestFinished, test, vi } from "vitest";
import { oneThread } from "../../test/support/compile.ts";
import { DEMO as SHORT_DEMO } from "../../test/support/demo.ts";
import { folderWith } from "../../test/support/folder.ts";
import { crush } from "../packers/crush/crush.ts";
import type { Camera } from "../platform/film.ts";
import type { Platform } from "../platform/platform.ts";
import type { Site } from "../platform/site.ts";
import { BROWSER_NAMES, type BrowserName, type Verdict, type Verifier } from "../platform/verdict.ts";
import type { BuildResult } from "../report/result.ts";
import { Revision } from "../studio/engine/revision.ts";
import { Solutions } from "../studio/engine/solutions.ts";
import { findTarget } from "../targets/index.ts";
import { type BuildControls, build } from "./build.ts";
import { capture } from "./capture.ts";
import { check } from "./check.ts";
import { openJob, readInputs } from "./inputs.ts";
import type { BuildOptions } from "./project.ts";
import type { Finished, Task } from "./task.ts";

/** With enough repeats for crush to win clearly. */
const DEMO = `${SHORT_DEMO}\ndocument.title = "${"dots and more dots, ".repeat(3)}";`;

/** Whether a result differs in a browser. Undefined for no answer. */
type Differs = (result: Finished, browser: BrowserName) => boolean | undefined;

/** A project whose results are judged by a rule, in place of browsers. */
class Trial {
  readonly folder = folderWith({ "main.ts": DEMO, "bytekiln.json": '{ "entry": "main.ts", "out": "o.js" }' });
  readonly options: BuildOptions = { entry: this.folder, effort: "quick" };
  differs: Differs;
  /** Of the last build. */
  verifications = 0;
  phases: string[] = [];
  private readonly results = new Map<string, Finished>();

  constructor(differs: Differs) {
    this.differs = differs;
  }

  readonly platform: Platform = {
    ...oneThread,
    workers: () => ({
      run: async (task) => {
        const outcome = await oneThread.workers().run(task);
        const finished = (task as Task).step === "finish" && (outcome as Finished | undefined);
        if (finished) this.results.set(pageOf(siteOf(finished.packed.file)), finished);
        return outcome;
      },
    }),
    openVerifier: async (): Promise<Verifier> => ({
      verify: async (_source, site, browsers = [...BROWSER_NAMES]) => this.verdictOn(site, browsers),
      async close() {},
    }),
  };

  build(more: Partial<BuildOptions> = {}, controls: BuildControls = {}): Promise<BuildResult> {
    this.verifications = 0;
    this.phases = [];
    const onEvent: BuildControls["onEvent"] = (event) => {
      this.phases.push(event.phase);
      controls.onEvent?.(event);
    };
    return build({ ...this.options, ...more }, this.platform, { ...controls, onEvent });
  }

  resultIn(site: Site): Finished {
    return this.results.get(pageOf(site)) as Finished;
  }

  get written(): Finished {
    return this.resultIn(siteOf(readFileSync(join(this.folder, "o.js"))));
  }

  get lock(): string {
    return readFileSync(join(this.folder, "bytekiln.lock"), "utf8");
  }

  edit(): void {
    writeFileSync(join(this.folder, "main.ts"), DEMO.replace("40;", "41;"));
  }

  private verdictOn(site: Site, browsers: BrowserName[]): Verdict {
    this.verifications++;
    const answers = (answer: boolean) =>
      browsers.filter((name) => this.differs(this.resultIn(site), name) === answer);
    const [browser] = answers(true);
    const difference = browser && { browser, message: "Frame 1 is blue." };
    return { verified: difference ? [] : answers(false), difference, notes: [], timings: [] };
  }
}

const siteOf = (file: Uint8Array): Site => findTarget("js1024")?.hostFile(file) as Site;
const pageOf = ({ files }: Site): string =>
  Object.values(files)
    .map(({ bytes }) => bytes.join())
    .join();
const uses =
  (name: string) =>
  (result: Finished): boolean =>
    result.rewritesUsed.includes(name);
const REWRITE = "single-calls";
const OTHER_REWRITE = "loop-tails";

test("a faulty rewrite is left out, and the build says what that cost and what to report", async () => {
  const trial = new Trial(uses(REWRITE));
  const unchecked = await trial.build({ verify: false, lock: false });
  const result = await trial.build();
  const cost = Math.max(0, result.bytes - unchecked.bytes);
  expect(result).toMatchObject({
    verified: BROWSER_NAMES,
    avoided: { rewrites: [REWRITE], packers: [], search: false, rewriting: false, cost },
  });
  expect(trial.written.rewritesUsed).not.toContain(REWRITE);
  expect(result.notices).toEqual([
    expect.stringMatching(
      `without the rewrite ${REWRITE}, at a cost of ${cost} bytes.*Frame 1 is blue.*A report needs`,
    ),
  ]);
  expect(trial.verifications).toBeLessThanOrEqual(9);
});

test("the lock's smaller, wrong record gives way, and whatever reads the lock goes without the culprit", async () => {
  const trial = new Trial(({ packer }) => packer !== "plain");
  const wrong = await trial.build({ verify: false });
  expect(trial.lock).not.toContain("avoided");
  const right = await trial.build();
  expect(right.bytes).toBeGreaterThan(wrong.bytes);
  expect(JSON.parse(trial.lock)).toMatchObject({ format: 1, builds: { js1024: { size: right.bytes } } });

  for (const flags of [{ frozen: true }, { seed: 1 }, { verify: false }]) {
    expect(await trial.build(flags)).toMatchObject({ packer: "plain", avoided: right.avoided });
    expect(trial.verifications).toBeLessThanOrEqual(1);
  }
  const record = vi.fn<Camera["record"]>(async () => ({ files: [], notices: [] }));
  const openCamera = async (): Promise<Camera> => ({ record, pixels: async () => [], async close() {} });
  await capture({ ...trial.options, format: "png" }, { ...trial.platform, openCamera });
  expect(trial.resultIn(record.mock.calls[0][0]).packer).toBe("plain");

  const inputs = { ...(await readInputs(trial.options, trial.platform)), texts: new Map() };
  const inStudio = new Revision(1, trial.options, inputs, () => trial.platform);
  const starts = await new Solutions().startsFor(inStudio);
  expect((await inStudio.job().optimise({ starts })).packer).toBe("plain");
});

test("a second difference, in another browser, is dealt with in turn", async () => {
  const trial = new Trial((result, browser) =>
    uses(browser === "chromium" ? REWRITE : OTHER_REWRITE)(result),
  );
  const { verified, avoided } = await trial.build();
  expect(verified).toEqual(BROWSER_NAMES);
  expect(avoided).toMatchObject({ rewrites: [REWRITE, OTHER_REWRITE], browsers: BROWSER_NAMES });
});

test("of two ways round a difference, the smaller file is written", async () => {
  const trial = new Trial((result) => result.packer === "crush" && uses("slots")(result));
  const sizes = [{ disable: ["slots"] }, { packer: "plain" }].map((flags) =>
    trial.build({ ...flags, frozen: true, verify: false }),
  );
  // The choice is made before the search, whose luck is worth a byte or two.
  const [withoutRewrite, withoutPacker] = (await Promise.all(sizes)).map(({ bytes }) => bytes);
  expect(withoutPacker).toBeLessThan(withoutRewrite);
  expect((await trial.build({ frozen: true })).bytes).toBe(withoutPacker);
});

test("where only the search's own choices differ, the file that it started from is kept", async () => {
  const trial = new Trial(() => false);
  await trial.build({ frozen: true });
  const unsearched = trial.written.text;
  trial.differs = ({ text }) => text !== unsearched && !text.includes("COUNT");
  expect((await trial.build({ time: 0.2 })).avoided).toMatchObject({
    search: true,
    rewriting: false,
    rewrites: [],
  });
  expect(trial.written.text).toBe(unsearched);
  await trial.build({ time: 0.2, seed: 1 });
  expect(trial.verifications).toBe(1);
});

test("the last resort is the text as written, until an edit shows that rewriting passes again", async () => {
  const trial = new Trial(({ text }) => !text.includes("radius"));
  const asWritten = await trial.build();
  expect(asWritten.avoided).toMatchObject({ rewriting: true, rewrites: [], packers: [] });

  trial.edit();
  expect((await trial.build()).avoided?.rewriting).toBe(true);
  expect([trial.verifications, trial.phases.includes("blame")]).toEqual([2, false]);
  await trial.build();
  expect(trial.verifications).toBe(1);

  writeFileSync(join(trial.folder, "main.ts"), DEMO);
  trial.differs = () => false;
  // A build that can't tell does not use up the second chance.
  expect((await trial.build({ verify: false })).avoided?.rewriting).toBe(true);
  const mended = await trial.build();
  expect(mended.avoided).toBeUndefined();
  expect(mended.bytes).toBeLessThan(asWritten.bytes);
  expect(trial.lock).not.toContain("avoided");
});

test("a browser that gives no answer clears no culprit", async () => {
  const trial = new Trial((result, browser) => browser === "firefox" && uses(REWRITE)(result));
  await trial.build();
  trial.edit();
  trial.differs = (_result, browser) => (browser === "firefox" ? undefined : false);
  expect((await trial.build()).avoided?.rewrites).toEqual([REWRITE]);
});

test("--frozen goes on without the culprit too, and leaves the lock alone", async () => {
  const trial = new Trial(uses(REWRITE));
  await trial.build({ verify: false });
  const { lock } = trial;
  expect((await trial.build({ frozen: true })).avoided?.rewrites).toEqual([REWRITE]);
  expect(trial.lock).toBe(lock);
});

test("a packer whose file does not unpack is replaced, with no browser", async () => {
  const trial = new Trial(() => false);
  expect((await trial.build({ verify: false })).packer).toBe("crush");
  const unpack = vi.spyOn(crush, "unpack").mockReturnValue("");
  onTestFinished(() => unpack.mockRestore());
  expect((await trial.build({ verify: false })).avoided).toMatchObject({ packers: ["crush"], rewrites: [] });
  expect(trial.written.packer).not.toBe("crush");
});

test.each<[string, Differs, Partial<BuildOptions>, object]>([
  ["nothing passes", () => true, {}, { message: expect.stringContaining("No file passes") }],
  ["the others get no answer", (result) => uses(REWRITE)(result) || undefined, {}, {}],
  [
    "the packer that was asked for is at fault",
    ({ packer }) => packer === "crush",
    { packer: "crush" },
    { avoidWith: "--packer plain" },
  ],
])("nothing is written when %s", async (_when, differs, flags, error) => {
  const trial = new Trial(differs);
  await expect(trial.build(flags)).rejects.toMatchObject({ name: "DifferenceError", ...error });
  for (const name of ["o.js", "bytekiln.lock"]) expect(existsSync(join(trial.folder, name))).toBe(false);
});

test("Ctrl-C after a difference writes nothing, and replays no more", async () => {
  const trial = new Trial(uses(REWRITE));
  const stop = new AbortController();
  const building = trial.build(
    {},
    { stopVerifying: stop.signal, onEvent: ({ phase }) => void (phase === "blame" && stop.abort()) },
  );
  await expect(building).rejects.toThrow("Frame 1 is blue.");
  expect(trial.verifications).toBe(1);
});

test("a file that the result lacks is refused before anything is blamed", async () => {
  const folder = folderWith({ "index.html": "<script>console.log(1)</script>", "level.txt": "" });
  const difference = { browser: "chromium", message: "" } as const;
  const verify = vi.fn(async () => ({
    verified: [],
    notes: [],
    timings: [],
    difference,
    missing: ["level.txt"],
  }));
  const platform = { ...oneThread, openVerifier: async () => ({ verify, async close() {} }) };
  const building = build({ entry: join(folder, "index.html"), target: "html", frozen: true }, platform);
  await expect(building).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining("level.txt"),
  });
  expect(verify).toHaveBeenCalledOnce();
});

test("a check of one result names the flag that avoids its difference", async () => {
  const trial = new Trial(uses(REWRITE));
  const { project, source } = await readInputs(trial.options, trial.platform);
  const { job } = await openJob(project, source, trial.platform);
  const checking = check(job, source, await job.optimise({}), trial.platform, { onPhase() {} });
  await expect(checking).rejects.toMatchObject({ avoidWith: `--disable ${REWRITE}` });
});
