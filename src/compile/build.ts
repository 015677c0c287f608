import { fromUtf8 } from "../packers/bytes.ts";
import type { Platform } from "../platform/platform.ts";
import type { Verdict } from "../platform/verdict.ts";
import type { Optimised, Progress } from "../program/optimised.ts";
import { accountOf } from "../report/account.ts";
import { functionCosts } from "../report/function-costs.ts";
import { obstaclesOf } from "../report/obstacles.ts";
import type { BuildResult, Built } from "../report/result.ts";
import type { Target } from "../targets/target.ts";
import { InputError } from "../text/input-error.ts";
import { changesOf } from "../tolerances/changes.ts";
import { withValues } from "../tolerances/edit.ts";
import { DifferenceError } from "./blame.ts";
import { anyOf, type Chosen, choose, type Run } from "./choose.ts";
import { emittedText } from "./emitted.ts";
import type { Opened } from "./finished-entry.ts";
import type { Looks } from "./fit/fitter.ts";
import { type Floor, floorOf, keepInput, UNVERIFIED, whyRefused } from "./floor.ts";
import { fragileHints } from "./hints.ts";
import { type InputControls, openJob, readInputs } from "./inputs.ts";
import { Judge } from "./judge.ts";
import { guessedFiles, refuseLeftOutFiles } from "./left-out-files.ts";
import { refuseEmptyResult } from "./nothing.ts";
import { withSoundScripts } from "./other-scripts.ts";
import { checkOutputs, fitPicturePath, writeOutputs } from "./outputs.ts";
import { missingCopies } from "./outside-copies.ts";
import type { BuildOptions } from "./project.ts";
import { avoidanceNotice, reconsider, type Settled, type SettleSteps, settle } from "./settle.ts";
import { saveValues } from "./values-file.ts";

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

/**
 * Compiles an entry, verifies the result and writes it, also when it is over budget. Rejects, having
 * written nothing, with an `InputError`, or with a `DifferenceError` if no result passes.
 */
export async function build(
  given: BuildOptions,
  platform: Platform,
  controls: BuildControls = {},
): Promise<BuildResult> {
  let opened: Opened | undefined;
  const onOpened = (found: Opened): void => {
    opened = found;
  };
  try {
    return await compile(given, platform, { ...controls, onOpened });
  } catch (error) {
    // A finished entry that can't be improved is still an entry.
    const isRefusal = error instanceof InputError || error instanceof DifferenceError;
    if (!isRefusal || !opened?.finished) throw error;
    const { project, finished } = opened;
    await checkOutputs(project, [project.entry, ...finished.given.keys()], platform.files);
    const floor = await floorOf(opened, undefined, Infinity, platform);
    if (!floor) throw error;
    const text = fromUtf8(finished.unpacked.get(finished.entry) as Uint8Array);
    return keepInput(opened, floor, { why: whyRefused(error), text }, platform, controls);
  }
}

async function compile(
  given: BuildOptions,
  platform: Platform,
  controls: BuildControls,
): Promise<BuildResult> {
  const open = async (rewritesOtherScripts: boolean): Promise<Run & Opened> => {
    const inputs = await readInputs(given, platform, controls, rewritesOtherScripts);
    const { project, source } = inputs;
    await checkOutputs(project, source.files, platform.files);
    const budget = project.options.budget ?? project.target.budget;
    return { ...inputs, ...(await openJob(project, source, platform)), budget };
  };
  return withSoundScripts(
    open,
    (run, starts) => choose(run, platform, controls, starts),
    (run, first) => finish(run, first, platform, controls),
  );
}

/** Verifies what the search chose, and writes it or whatever takes its place. */
async function finish(
  run: Run & Opened,
  first: Chosen,
  platform: Platform,
  controls: BuildControls,
): Promise<BuildResult> {
  const { files } = platform;
  const { project, source, finished } = run;
  const { target, options } = project;
  refuseEmptyResult(project, source, first.optimised);
  const floorUnder = ({ optimised }: Chosen): Promise<Floor | undefined> =>
    floorOf(run, source, run.job.sizeOf(optimised), platform);
  // A result that the input beats is not worth a replay.
  const early = await floorUnder(first);
  const { chosen, verdict } = early
    ? { chosen: first, verdict: UNVERIFIED }
    : await verified(first, run, platform, controls);
  const floor = early ?? (chosen === first ? undefined : await floorUnder(chosen));
  const { optimised, seen } = chosen;
  controls.signal?.throwIfAborted();

  if (seen) await files.write(fitPicturePath(project), seen.picture);
  const own = resultOf(run, chosen, verdict);
  const result = {
    ...own,
    given: finished && target.measure(finished.bytes),
    wasPacked: finished?.wasPacked,
  };
  const text = emittedText(options.emitMin, source, optimised, run.job);
  if (floor) {
    const why = `The smallest build of it has ${own.bytes} ${own.unit}.`;
    const kept = await keepInput(run, floor, { why, text }, platform, controls);
    Object.assign(result, kept, { obstacles: own.obstacles });
  } else {
    await writeOutputs(project, text, optimised.packed.file, platform);
    result.notices.unshift(...(finished?.notices ?? []));
  }
  if (!run.lock) result.notices.push(...(await noticesOf(saveValues(project.out, source, optimised, files))));
  else if (!options.frozen)
    result.notices.push(
      ...(await noticesOf(run.lock.save(optimised.solution, own.bytes, chosen.replacesRecord))),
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

/** The smallest result that passes. */
async function verified(
  first: Chosen,
  run: Run,
  platform: Platform,
  controls: BuildControls,
): Promise<Settled> {
  const { project, source, job } = run;
  const { options } = project;
  const judge = new Judge(job, source, platform, {
    browsers: options.verify === false ? [] : options.browsers,
    signal: anyOf(controls.stopVerifying, controls.signal),
    input: options.input,
    seconds: options.verifyTime,
    pictures: options.report !== undefined,
  });
  const steps: SettleSteps = {
    judge,
    searchAgain: (starts) => choose(run, platform, controls, starts),
    onVerdict: ({ missing = [] }) => refuseLeftOutFiles(project, source, missing, platform.files),
    onPhase: (phase) => controls.onEvent?.({ phase }),
  };
  try {
    const settled = await settle(first, steps);
    return options.frozen ? settled : await reconsider(settled, steps);
  } finally {
    await judge.close();
  }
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
  const { avoided } = optimised.solution;
  return {
    out: project.out,
    bytes: job.sizeOf(optimised),
    budget,
    unit: target.unit,
    target: target.name,
    packer: optimised.packer,
    verified: verdict.verified,
    stages: [{ name: "source", bytes: sourceBytes }, ...optimised.stages],
    ...functionCosts(optimised, source),
    timings: verdict.timings,
    ...(verdict.verified.length > 0 && accountOf(withValues(source, optimised.values ?? {}), verdict)),
    changes: changesOf(source, optimised.values),
    fit: seen && { similarity: seen.similarity, picture: fitPicturePath(project) },
    avoided,
    apart: source.apart?.map(({ file, line, reason, text }) => ({
      file,
      line,
      reason,
      length: text.length,
    })),
    obstacles: obstaclesOf(optimised, source),
    hints: [],
    notices: [
      ...notices,
      ...(avoided ? [avoidanceNotice(avoided, target.unit)] : []),
      ...(verdict.verified.length > 0 ? missingCopies(project, source) : []),
      ...guessedFiles(source),
      ...verdict.notes,
      ...hostNotices(target, optimised),
    ],
    page: options.page,
    report: options.report,
  };
}

function hostNotices({ name, howToOpen, evalsAfterLoad }: Target, { needs }: Optimised): string[] {
  const late = `The site of ${name} starts an entry after its page has loaded, so a listener for that is never called there.`;
  return [evalsAfterLoad && needs.loadEvents && late, howToOpen].filter((line) => typeof line === "string");
}
