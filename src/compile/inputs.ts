import { dirname } from "pathe";
import type { Files, Platform } from "../platform/platform.ts";
import type { Program, Source } from "../program/program.ts";
import { constantsOf } from "../source/define.ts";
import { isPagePath } from "../source/formats.ts";
import { loadSource } from "../source/load.ts";
import { type AwaitedFiles, Reader } from "../source/reader.ts";
import { targets } from "../targets/index.ts";
import { InputError } from "../text/input-error.ts";
import { isEmpty } from "../text/syntax.ts";
import { withFitMarks } from "../tolerances/approximate/index.ts";
import { loadFinished, type Opened, openEntry } from "./finished-entry.ts";
import { Job, settingsOf } from "./job.ts";
import { buildKey, digest, Lock } from "./lock.ts";
import { nothingToBuild, refuseStraySketch } from "./nothing.ts";
import { withCopies } from "./outside-copies.ts";
import type { BuildOptions, Project } from "./project.ts";

export interface InputControls {
  /** Told each file that the build depends on, even if it then fails, and where a new file would count too. */
  onInputs?(paths: string[], awaited: AwaitedFiles[]): void;
  /** For an entry that another bundler made: gives the source with the author's places and texts. */
  traceBack?(source: Source): Source;
  /** Told what is to be built, before its source is read. */
  onOpened?(opened: Opened): void;
  /** Told the file that makes the source so large that analysing it may keep the thread busy for minutes. */
  onLarge?(path: string): void;
}

/** Reads the config and the source, and refuses a source that the target can do nothing with. */
export async function readInputs(
  given: BuildOptions,
  platform: Platform,
  { onInputs, traceBack, onOpened, onLarge }: InputControls = {},
  rewritesOtherScripts = true,
): Promise<Opened & { source: Source; sourceBytes: number }> {
  const projectReader = new Reader(platform.files);
  const reader = new Reader(platform.files, onLarge);
  try {
    const { project, finished } = await openEntry(given, platform, projectReader);
    onOpened?.({ project, finished });
    const { entry, target, options } = project;
    // Reading a page optimises its scripts, which takes minutes if one is a whole library.
    if (!finished && isPagePath(entry)) checkTakesPages(project);
    const loading = {
      keep: options.keep,
      assets: options.assets,
      target: target.name,
      globals: target.globals,
      rewriting: rewritesOtherScripts ? options : { rewrite: false },
      define: constantsOf(options.define),
      external: options.external,
      // A `home` is where another tool's sources lie, and its output is all that the page may load.
      project: given.home || !project.lockPath ? undefined : dirname(project.lockPath),
    };
    const { source, reader: used } = finished
      ? await loadFinished(project, finished, platform, loading, onLarge)
      : { source: await loadSource(entry, platform, { ...loading, reader }), reader };
    if (source.page) checkTakesPages(project);
    if (target.takesOnly && !source.isAlone)
      throw new InputError(`${target.name} takes ${target.takesOnly}, and ${entry} is a script.`);
    const isBlank = source.texts().every(({ text }) => text.trim() === "");
    if (isBlank || (!source.page && !source.isAlone && isEmpty(source.code))) throw nothingToBuild(project);
    if (finished) for (const path of source.files) reader.paths.add(path);
    refuseStraySketch(project, source);
    const traced = traceBack?.(source) ?? source;
    return {
      ...(await withCopies(project, options.fit ? withFitMarks(traced) : traced, platform.files)),
      finished,
      sourceBytes: used.total,
    };
  } finally {
    onInputs?.([...projectReader.paths, ...reader.paths], reader.awaited);
  }
}

function checkTakesPages({ entry, target }: Project): void {
  if (target.takesPages) return;
  const fitting = targets.filter(({ takesPages }) => takesPages).map(({ name }) => name);
  const advice = target.library
    ? "Give it the sketch's script. If there are several, join them into one file, in the page's order."
    : `Use --target ${fitting.join(" or ")}.`;
  throw new InputError(`${entry} is a page, which ${target.name} does not take. ${advice}`);
}

export async function openJob(
  project: Project,
  source: Source,
  platform: Platform,
): Promise<{ job: Job; lock?: Lock }> {
  const { target, options } = project;
  const { locate: _locate, files: _files, ...program } = source;
  return {
    job: new Job(program, target, options, platform),
    lock: await openLock(project, program, platform.files),
  };
}

/** Undefined for a project that has no lock, or doesn't use it. */
export async function openLock(
  { target, options, lockPath, variant = "" }: Project,
  program: Program,
  files: Files,
): Promise<Lock | undefined> {
  if (!lockPath || options.lock === false) return undefined;
  return new Lock(
    files,
    lockPath,
    buildKey(target.name, settingsOf(options)) + variant,
    await digest(program),
  );
}
