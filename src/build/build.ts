import { changesOf } from "../bend/changes.ts";
import { withValues } from "../bend/edit.ts";
import type { Fitted } from "../bend/fit/fit.ts";
import type { Looks } from "../bend/fit/fitter.ts";
import { realClock } from "../bend/real-clock.ts";
import type { Platform } from "../platform/platform.ts";
import { functionCosts } from "../report/function-costs.ts";
import { InputError } from "../source/input-error.ts";
import type { Source } from "../source/source.ts";
import type { Target } from "../targets/target.ts";
import type { Verdict } from "../verify/verdict.ts";
import { check } from "./check.ts";
import { fragileHints } from "./hints.ts";
import { type InputControls, openJob, readInputs } from "./inputs.ts";
import type { Job } from "./job.ts";
import { refuseLeftOutFiles } from "./left-out-files.ts";
import type { Lock } from "./lock.ts";
import type { Optimised, Progress } from "./optimise-types.ts";
import { checkOutputs, fitPicturePath, writeOutputs } from "./outputs.ts";
import type { BuildOptions, Project } from "./project.ts";
import { reachOf } from "./reach.ts";
import type { BuildResult, Built } from "./result.ts";
import { searchFrom } from "./search.ts";
import { saveValues } from "./values-file.ts";

const FIT_FLOOR = 0.9;

export type BuildEvent =
  | { phase: "search"; budget: number; unit: string; progress?: Progress }
  | { phase: "fit"; bytes: number; budget: number; unit: string; looks?: Looks }
  | { phase: "verify" | "blame" | "hints" };

export interface BuildControls extends InputControls {
  onEvent?(event: BuildEvent): void;
  /** Told what the result was made of, for a front that shows more than the result holds. */
  onBuilt?(built: Built): void;
  /** Ends the search early. The best result so far is verified and written. */
  stopSearch?: AbortSignal;
  /** Ends verification early. The result is written unverified. */
  stopVerifying?: AbortSignal;
  /** Abandons the build, which rejects and writes nothing. */
  signal?: AbortSignal;
}

/** What the steps of one build share. */
interface Run {
  project: Project;
  source: Source;
  sourceBytes: number;
  job: Job;
  lock?: Lock;
  budget: number;
}

/** The result that is to be verified and written. */
interface Chosen {
  optimised: Optimised;
  seen?: Fitted["seen"];
  /** It takes the place of the lock's record, even of a smaller one. */
  replacesRecord: boolean;
  isCutShort: boolean;
  notices: string[];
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
  const { files } = platform;
  const inputs = await readInputs(given, platform, controls);
  const { project, source } = inputs;
  const { target, options } = project;
  await checkOutputs(project, source.files, files);
  const run = {
    ...inputs,
    ...(await openJob(project, source, platform)),
    budget: options.budget ?? target.budget,
  };

  const chosen = await choose(run, platform, controls);
  const { optimised, seen } = chosen;
  const verdict = await check(run.job, source, optimised, platform, {
    browsers: options.verify === false ? [] : options.browsers,
    signal: anyOf(controls.stopVerifying, controls.signal),
    input: options.input,
    pictures: options.report !== undefined,
    onPhase: (phase) => controls.onEvent?.({ phase }),
  });
  controls.signal?.throwIfAborted();

  await refuseLeftOutFiles(project, source, verdict.missing ?? [], files);
  if (seen) await files.write(fitPicturePath(project), seen.picture);
  await writeOutputs(project, optimised, platform);
  const result = resultOf(run, chosen, verdict);
  if (!run.lock) result.notices.push(...(await noticesOf(saveValues(project.out, source, optimised, files))));
  else if (!options.frozen)
    result.notices.push(
      ...(await noticesOf(run.lock.save(optimised.solution, result.bytes, chosen.replacesRecord))),
    );
  if (result.bytes > run.budget && run.job.settings.rewrite && !chosen.isCutShort) {
    controls.onEvent?.({ phase: "hints" });
    result.hints = await fragileHints(run.job, optimised);
  }

  const pictures = verdict.pictures ?? [];
  const built = { result, source, optimised, pictures, fitPicture: seen?.picture, entry: project.entry };
  controls.onBuilt?.(built);
  if (options.report) {
    // Loaded on demand, since the HTML libraries would slow the start of every build.
    const { reportPage } = await import("../report/page/report-page.ts");
    result.notices.push(...(await noticesOf(files.write(options.report, reportPage(built)))));
  }
  return result;
}

/** Searches on from the lock, and then nudges constants if that is asked for. */
async function choose(
  { project, source, job, lock, budget }: Run,
  platform: Platform,
  { onEvent, stopSearch, signal }: BuildControls,
): Promise<Chosen> {
  const { target, options } = project;
  const searching = { phase: "search", budget, unit: target.unit } as const;
  const stop = anyOf(stopSearch, signal);
  onEvent?.(searching);
  const found = await searchFrom(lock, job, {
    signal: stop,
    onProgress: (progress) => onEvent?.({ ...searching, progress }),
  });
  signal?.throwIfAborted();

  let fitted: Fitted = { result: found.result };
  if (options.fit && !options.frozen && !stop.aborted) {
    const { fitToBudget } = await import("../bend/fit/fit.ts");
    fitted = await fitToBudget(job, found.result, platform, {
      budget,
      floor: options.fitFloor ?? FIT_FLOOR,
      input: options.input,
      clock: realClock(source),
      stop,
      signal,
      onSize: (bytes, looks) => onEvent?.({ ...searching, phase: "fit", bytes, looks }),
    });
    signal?.throwIfAborted();
    // Cut short, it may not have got as far as the lock's own nudges.
    if (stop.aborted && job.sizeOf(fitted.result) > Math.max(budget, job.sizeOf(found.result)))
      fitted = { result: found.result };
  }
  const stopped = stop.aborted ? "The search was stopped early; this is its best so far." : undefined;
  return {
    optimised: fitted.result,
    seen: fitted.seen,
    // A record with more nudges than are needed is smaller, and yet no better.
    replacesRecord: found.outdated || fitted.result !== found.result,
    isCutShort: stop.aborted,
    notices: [found.notice, fitted.notice, stopped].filter((line) => line !== undefined),
  };
}

/** The output is written by now, so another file that can't be is only worth a notice. */
async function noticesOf(writing: Promise<void>): Promise<string[]> {
  try {
    await writing;
    return [];
  } catch (error) {
    if (error instanceof InputError) return [error.message];
    throw error;
  }
}

function resultOf(
  { project, source, sourceBytes, job, budget }: Run,
  { optimised, seen, notices }: Chosen,
  verdict: Verdict,
): BuildResult {
  const { target, options } = project;
  return {
    out: project.out,
    bytes: job.sizeOf(optimised),
    budget,
    unit: target.unit,
    target: target.name,
    packer: optimised.packer,
    verified: verdict.verified,
    stages: [{ name: "source", bytes: sourceBytes }, ...optimised.stages],
    functions: functionCosts(optimised, source),
    overhead: optimised.packed.overhead,
    timings: verdict.timings,
    reach: verdict.scripts && reachOf(withValues(source, optimised.values ?? {}), verdict.scripts),
    changes: changesOf(source, optimised.values),
    fit: seen && { similarity: seen.similarity, picture: fitPicturePath(project) },
    hints: [],
    notices: [...notices, ...verdict.notes, ...hostNotices(target, optimised)],
    page: options.page,
    report: options.report,
  };
}

function hostNotices({ name, howToOpen, evalsAfterLoad }: Target, { needs }: Optimised): string[] {
  const late = `The site of ${name} starts an entry after its page has loaded, so a listener for that is never called there.`;
  return [evalsAfterLoad && needs.loadEvents && late, howToOpen].filter((line) => typeof line === "string");
}

function anyOf(...signals: (AbortSignal | undefined)[]): AbortSignal {
  return AbortSignal.any(signals.filter((signal) => signal !== undefined));
}
