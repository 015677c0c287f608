import { dirname } from "pathe";
import type { Files, Platform } from "../platform/platform.ts";
import type { Program, Source } from "../program/program.ts";
import { loadSource } from "../source/load.ts";
import { type AwaitedFiles, Reader } from "../source/reader.ts";
import { targets } from "../targets/index.ts";
import { withLibrary } from "../targets/library.ts";
import { InputError } from "../text/input-error.ts";
import { isEmpty } from "../text/syntax.ts";
import { withConstants } from "../tolerances/constants.ts";
import { Job, settingsOf } from "./job.ts";
import { buildKey, digest, Lock } from "./lock.ts";
import { nothingToBuild, refuseStraySketch } from "./nothing.ts";
import { type BuildOptions, openProject, type Project } from "./project.ts";

export interface InputControls {
  /** Told each file that the build depends on, even if it then fails, and where a new file would count too. */
  onInputs?(paths: string[], awaited: AwaitedFiles[]): void;
  /** For an entry that another bundler made: gives the source with the author's places and texts. */
  traceBack?(source: Source): Source;
}

/** Reads the config and the source, and refuses a source that the target can do nothing with. */
export async function readInputs(
  given: BuildOptions,
  platform: Platform,
  { onInputs, traceBack }: InputControls = {},
): Promise<{ project: Project; source: Source; sourceBytes: number }> {
  const projectReader = new Reader(platform.files);
  const reader = new Reader(platform.files);
  try {
    const opened = await openProject(given, platform.files, projectReader);
    const project = { ...opened, target: await withLibrary(opened.target, platform) };
    const { entry, target, options } = project;
    const source = await loadSource(entry, platform, {
      keep: options.keep,
      assets: options.assets,
      target: target.name,
      globals: target.globals,
      // A `home` is where another tool's sources lie, and its output is all that the page may load.
      project: given.home || !project.lockPath ? undefined : dirname(project.lockPath),
      reader,
    });
    if (source.page && !target.takesPages) {
      const fitting = targets.filter(({ takesPages }) => takesPages).map(({ name }) => name);
      throw new InputError(
        `${entry} is a page, which ${target.name} does not take. Use --target ${fitting.join(" or ")}.`,
      );
    }
    if (target.extension === ".glsl" && !source.isShader)
      throw new InputError(
        `${target.name} takes a shader in a .glsl or .frag file, and ${entry} is a script.`,
      );
    const isBlank = source.texts().every(({ text }) => text.trim() === "");
    if (isBlank || (!source.page && !source.isShader && isEmpty(source.code))) throw nothingToBuild(project);
    refuseStraySketch(project, source);
    const traced = traceBack?.(source) ?? source;
    return { project, source: options.fit ? withConstants(traced) : traced, sourceBytes: reader.total };
  } finally {
    onInputs?.([...projectReader.paths, ...reader.paths], reader.awaited);
  }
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
  { target, options, lockPath }: Project,
  program: Program,
  files: Files,
): Promise<Lock | undefined> {
  if (!lockPath || options.lock === false) return undefined;
  return new Lock(files, lockPath, buildKey(target.name, settingsOf(options)), await digest(program));
}
