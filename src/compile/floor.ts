// The file that a result has to beat: the input itself, where the target would take that as an entry.
import { basename } from "pathe";
import { fromUtf8 } from "../packers/bytes.ts";
import { fitsInPage, isPasteable } from "../packers/pasted/literal.ts";
import { zipOf } from "../packers/zip/zip.ts";
import type { Platform } from "../platform/platform.ts";
import type { Site } from "../platform/site.ts";
import type { Verdict } from "../platform/verdict.ts";
import type { Source } from "../program/program.ts";
import type { BuildResult } from "../report/result.ts";
import { byAddress, type Finished } from "../source/finished/open.ts";
import type { Target } from "../targets/target.ts";
import { InputError } from "../text/input-error.ts";
import type { BuildControls } from "./build.ts";
import { anyOf } from "./choose.ts";
import { compilerFor } from "./compiler.ts";
import { givenSite, type Opened } from "./finished-entry.ts";
import { settingsOf } from "./job.ts";
import { writeOutputs } from "./outputs.ts";
import type { Project } from "./project.ts";

export interface Floor {
  file: Uint8Array;
  /** The file is the input's files in a zip of ours. */
  isRezipped?: boolean;
  site: Site;
}

/**
 * Undefined if the input is no entry for the target, or is no smaller than `size`. `source` is missing if it could not be read.
 * A packer that is asked for by name, and constants that are defined, make another file whatever comes of it.
 */
export async function floorOf(
  { project, finished }: Opened,
  source: Source | undefined,
  size: number,
  { files }: Platform,
): Promise<Floor | undefined> {
  const { target, options, entry } = project;
  if (options.packer || Object.keys(options.define ?? {}).length > 0) return undefined;
  const floor = finished
    ? finishedFloor(finished, target, source, size)
    : source && isOneFile(source) && { file: await files.read(entry) };
  if (!floor || target.measure(floor.file) >= size) return undefined;
  if ("site" in floor) return floor as Floor;
  return source && runsAsItIs(floor.file, source, project)
    ? { ...floor, site: target.hostFile(floor.file) }
    : undefined;
}

const isOneFile = (source: Source): boolean => source.files.length === 1 && source.texts().length === 1;

function finishedFloor(
  finished: Finished,
  target: Target,
  source: Source | undefined,
  size: number,
): Floor | undefined {
  const { form, bytes, given, entry, readsItself, isTidy } = finished;
  const site = givenSite(finished, target, source);
  if (form === "zip") {
    const files = byAddress(given, entry);
    if (target.extension !== ".zip" || bytes.length > size) return undefined;
    const rezipped = Object.keys(files).length === given.size ? zipOf(files) : undefined;
    if (rezipped && (rezipped.length < bytes.length || !isTidy))
      return { file: rezipped, isRezipped: true, site };
    return isTidy ? { file: bytes, site } : undefined;
  }
  const isAlone = given.size === 1 && (source?.files.length ?? 1) === 1;
  const extension = { script: ".js", page: ".html", brotli: ".html.br" }[form];
  const opens = !readsItself || target.hostFile(bytes).via !== "disk";
  return isAlone && opens && target.extension === extension ? { file: bytes, site } : undefined;
}

/** Whether a source that needs no translation also does in the target's host what it does as a source. */
function runsAsItIs(file: Uint8Array, source: Source, { target, options }: Project): boolean {
  const text = fromUtf8(file);
  if (!source.original?.().scripts.every(({ asWritten }) => asWritten)) return false;
  if (source.page) return target.extension === ".html";
  if (target.extension !== ".js" || source.kind !== "script" || text.startsWith("#!")) return false;
  const { asGiven } = compilerFor(source, target, settingsOf(options));
  if (!target.evalsAfterLoad)
    return asGiven.text === source.code && fitsInPage(text.replaceAll("\r\n", "\n"));
  return !asGiven.needs.ownScript && isPasteable(text.replaceAll("\r\n", "\n"));
}

export const UNVERIFIED: Verdict = { verified: [], timings: [], notes: [] };

export function whyRefused(error: Error): string {
  const place = error instanceof InputError ? error.position : undefined;
  const where = place ? `${basename(place.file)}:${place.line}:${place.column}: ` : "";
  return `It could not be optimised: ${where}${error.message}`;
}

/** Writes the floor as the result. `why` says what kept the build from a smaller one, and `text` is for `--emit-min`. */
export async function keepInput(
  { project, finished }: Opened,
  { file, site, isRezipped }: Floor,
  { why, text }: { why: string; text: string },
  platform: Platform,
  controls: BuildControls,
): Promise<BuildResult> {
  const { target, options, entry } = project;
  const { verified, timings, notes } = await replay(site, project, platform, controls);
  controls.signal?.throwIfAborted();
  await writeOutputs(project, text, file, platform);
  const bytes = target.measure(file);
  const what = isRezipped
    ? `the files of ${basename(entry)} as they are, zipped again`
    : `${basename(entry)} itself`;
  return {
    out: project.out,
    bytes,
    budget: options.budget ?? target.budget,
    unit: target.unit,
    target: target.name,
    packer: isRezipped ? "zipped again" : "as given",
    given: finished ? target.measure(finished.bytes) : bytes,
    wasPacked: finished?.wasPacked,
    kept: `The result is ${what}. ${why}`,
    verified,
    timings,
    stages: [],
    functions: [],
    overhead: 0,
    changes: [],
    obstacles: [],
    hints: [],
    notices: [...(finished?.notices ?? charsetNotices(file, target)), ...notes],
    page: options.page,
  };
}

/** A page of ours would have declared it, for three bytes. */
function charsetNotices(file: Uint8Array, { takesPages }: Target): string[] {
  const isSettled = /^\ufeff|^[\0-~]*$|<meta[^>]+charset/i.test(fromUtf8(file));
  return takesPages && !isSettled
    ? ["The page declares no charset, so a server has to send it as UTF-8."]
    : [];
}

/** The browser gets the same files from both, so this only shows that the entry runs and replays. */
async function replay(
  site: Site,
  { options }: Project,
  platform: Platform,
  { stopVerifying, signal, onEvent }: BuildControls,
): Promise<Verdict> {
  if (options.verify === false) return UNVERIFIED;
  onEvent?.({ phase: "verify" });
  const { browsers, input, verifyTime: seconds } = options;
  const verifier = await platform.openVerifier({
    browsers,
    input,
    seconds,
    signal: anyOf(stopVerifying, signal),
  });
  try {
    const verdict = await verifier.verify(site, site);
    const unsteady =
      verdict.difference && `Two replays of the entry differ from each other: ${verdict.difference.message}`;
    return { ...verdict, notes: [...verdict.notes, ...(unsteady ? [unsteady] : [])] };
  } finally {
    await verifier.close().catch(() => {});
  }
}
