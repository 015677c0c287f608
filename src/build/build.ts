import type { Platform } from "../platform/platform.ts";
import { functionCosts } from "../report/function-costs.ts";
import { InputError } from "../source/input-error.ts";
import { loadSource } from "../source/load.ts";
import { Reader } from "../source/reader.ts";
import type { Source } from "../source/source.ts";
import { targets } from "../targets/index.ts";
import { check, type Job } from "./check.ts";
import { fragileHints } from "./hints.ts";
import { buildKey, digest, Lock } from "./lock.ts";
import { optimise } from "./optimise.ts";
import type { Optimised, OptimiseSettings, Progress } from "./optimise-types.ts";
import type { Options } from "./options.ts";
import { type BuildOptions, checkOutputs, openProject, type Project } from "./project.ts";
import type { BuildResult } from "./result.ts";

export type BuildEvent =
  | { phase: "search"; budget: number; unit: string; progress?: Progress }
  | { phase: "verify" | "blame" | "hints" };

export interface BuildControls {
  onEvent?(event: BuildEvent): void;
  /** Told each file that the build depends on, even if it then fails. */
  onInputs?(paths: string[]): void;
  /** Ends the search early. The best result so far is verified and written. */
  stopSearch?: AbortSignal;
  /** Ends verification early. The result is written unverified. */
  stopVerifying?: AbortSignal;
  /** Abandons the build, which rejects and writes nothing. */
  signal?: AbortSignal;
}

/**
 * Compiles an entry, verifies the result and writes it, also when it is over budget. Rejects, having
 * written nothing, with an `InputError` or a `DifferenceError`.
 */
export async function build(
  given: BuildOptions,
  platform: Platform,
  controls: BuildControls = {},
): Promise<BuildResult> {
  const { files, codecs } = platform;
  const { project, source, sourceBytes } = await readInputs(given, platform, controls);
  const { target, options } = project;
  const budget = options.budget ?? target.budget;
  await checkOutputs(project, source.files, files);

  const { locate: _locate, files: _files, ...program } = source;
  const settings = settingsFrom(options);
  const workers = platform.workers(options.jobs);
  const job: Job = {
    program,
    target,
    settings,
    codecs,
    replay: ({ solution }, change) =>
      optimise(
        program,
        target,
        { ...settings, effort: "replay", seconds: undefined, starts: [solution], ...change },
        { workers, codecs },
      ),
  };

  const notices: string[] = [];
  const lockPath = options.lock === false ? undefined : project.lockPath;
  const lock = lockPath
    ? new Lock(
        files,
        lockPath,
        buildKey(target.name, settings),
        await digest(program.code + (program.page?.markup ?? "")),
      )
    : undefined;
  const { starts, notice } = (await lock?.load()) ?? { starts: [] };
  if (notice) notices.push(notice);
  else if (options.frozen && starts.length === 0)
    notices.push("There is no lock to replay, so this build is not searched.");

  const searching = { phase: "search", budget, unit: target.unit } as const;
  const stopSearch = anyOf(controls.stopSearch, controls.signal);
  const search = (from: typeof starts): Promise<Optimised> =>
    optimise(
      program,
      target,
      { ...settings, starts: from },
      {
        workers,
        codecs,
        signal: stopSearch,
        onProgress: (progress) => controls.onEvent?.({ ...searching, progress }),
      },
    );
  controls.onEvent?.(searching);
  let lockFailed = false;
  const optimised = await search(starts).catch((error) => {
    if (starts.length === 0 || error instanceof InputError) throw error;
    lockFailed = true;
    notices.push("The lock could not be replayed, so it is not used.");
    return search([]);
  });
  controls.signal?.throwIfAborted();
  if (stopSearch.aborted) notices.push("The search was stopped early; this is its best so far.");

  const verdict = await check(job, optimised, platform, {
    browsers: options.verify === false ? [] : options.browsers,
    signal: anyOf(controls.stopVerifying, controls.signal),
    onPhase: (phase) => controls.onEvent?.({ phase }),
  });
  controls.signal?.throwIfAborted();
  notices.push(...verdict.notes);
  if (target.howToOpen) notices.push(target.howToOpen);

  const bytes = target.measure(optimised.packed.file);
  await writeOutputs(project, optimised, platform);
  if (!options.frozen) {
    await lock?.save(optimised.solution, bytes, lockFailed).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      notices.push(error.message);
    });
  }

  const wantsHints = bytes > budget && settings.rewrite && !stopSearch.aborted;
  if (wantsHints) controls.onEvent?.({ phase: "hints" });
  return {
    out: project.out,
    bytes,
    budget,
    unit: target.unit,
    target: target.name,
    packer: optimised.packer,
    verified: verdict.verified,
    stages: [{ name: "source", bytes: sourceBytes }, ...optimised.stages],
    functions: functionCosts(optimised, source),
    overhead: optimised.packed.overhead,
    timings: verdict.timings,
    hints: wantsHints ? await fragileHints(job, optimised) : [],
    notices,
    page: options.page,
  };
}

export async function readInputs(
  given: BuildOptions,
  platform: Platform,
  { onInputs }: BuildControls,
): Promise<{ project: Project; source: Source; sourceBytes: number }> {
  const projectReader = new Reader(platform.files);
  const reader = new Reader(platform.files);
  try {
    const project = await openProject(given, platform.files, projectReader);
    const { entry, target, options } = project;
    const source = await loadSource(entry, platform, { keep: options.keep, target: target.name, reader });
    if (source.page && !target.takesPages) {
      const fitting = targets.filter(({ takesPages }) => takesPages).map(({ name }) => name);
      throw new InputError(
        `${entry} is a page, which ${target.name} does not take. Use --target ${fitting.join(" or ")}.`,
      );
    }
    return { project, source, sourceBytes: reader.total };
  } finally {
    onInputs?.([...projectReader.paths, ...reader.paths]);
  }
}

function settingsFrom(options: Options): OptimiseSettings {
  const { rewrite = true, keep = [], mangleProps, allow = [], disable = [], seed = 0, packer } = options;
  const effort = options.frozen ? "replay" : (options.effort ?? "normal");
  const seconds = options.frozen ? undefined : options.time;
  return { rewrite, keep, mangleProps, allow, disable, effort, seconds, seed, packer, starts: [] };
}

function anyOf(...signals: (AbortSignal | undefined)[]): AbortSignal {
  return AbortSignal.any(signals.filter((signal) => signal !== undefined));
}

/** The entry goes last, so that a failure leaves the earlier one as it was. */
async function writeOutputs(
  { target, out, options }: Project,
  { text, packed }: Optimised,
  { files, codecs }: Platform,
): Promise<void> {
  if (options.emitMin) await files.write(options.emitMin, text);
  if (options.page) {
    const { bytes, headers } = target.hostFile(packed.file).files["index.html"];
    // On disk there is no server to declare an encoding.
    await files.write(options.page, headers?.["content-encoding"] === "br" ? codecs.unbrotli(bytes) : bytes);
  }
  await files.write(out, packed.file);
}
