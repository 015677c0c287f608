// How a build takes a finished entry: the target that it implies, the source in it, and what it is compared with.
import { lookup } from "mrmime";
import { dirname, join } from "pathe";
import { fromUtf8 } from "../packers/bytes.ts";
import { countCodePoints } from "../packers/dweet/dweet.ts";
import type { Platform } from "../platform/platform.ts";
import type { Site } from "../platform/site.ts";
import type { Source } from "../program/program.ts";
import { charsetOf, decodeAs } from "../source/finished/charsets.ts";
import { byAddress, type Finished, openFinished } from "../source/finished/open.ts";
import { lookUp, overlay } from "../source/finished/overlay.ts";
import { escapeName, pathOf } from "../source/html/page-file.ts";
import { type LoadOptions, loadSource } from "../source/load.ts";
import { Reader } from "../source/reader.ts";
import { dwitter } from "../targets/dwitter.ts";
import { withLibrary } from "../targets/library.ts";
import type { Target } from "../targets/target.ts";
import { type BuildOptions, checkPacker, openProject, type Project } from "./project.ts";
import type { GivenSource } from "./reference.ts";

/** A project, and what its entry holds if that is a finished one. */
export interface Opened {
  project: Project;
  finished?: Finished;
}

export async function openEntry(
  given: BuildOptions,
  platform: Platform,
  reader = new Reader(platform.files),
): Promise<Opened> {
  const open = async (target = given.target): Promise<Project> => {
    const project = await openProject({ ...given, target }, platform.files, reader);
    return { ...project, target: await withLibrary(project.target, platform) };
  };
  let project = await open();
  const { entry, options } = project;
  const isOpen = options.target === undefined && options.shim === undefined;
  // Nothing but a dweet is packed when it is that short.
  const isShort = isOpen && /\.js$/i.test(entry) && (await isWithin(dwitter, entry, platform));
  const host = isShort ? dwitter : project.target;
  const finished = await openFinished(entry, platform, host, options.jobs).catch((error) => {
    // Watching goes on until the file is fixed.
    reader.paths.add(entry);
    throw error;
  });
  if (finished && isOpen) project = await open(isShort ? dwitter.name : impliedTarget(finished));
  checkPacker(project.target, options);
  if (!finished) return { project };
  reader.paths.add(entry);
  const { target } = project;
  const size = target.measure(finished.bytes);
  // A page or a script doesn't tell its contest, so it need only not grow.
  const isGuess = isOpen && finished.form !== "zip" && !isShort;
  const budget = options.budget ?? (isGuess ? Math.max(size, target.budget) : target.budget);
  // A packer that is a last resort is needed to beat a file that uses it.
  const contest = {
    ...target,
    budget: finished.wasPacked ? Math.min(target.budget, size - 1) : target.budget,
  };
  return { project: { ...project, target: contest, options: { ...project.options, budget } }, finished };
}

async function isWithin({ budget }: Target, path: string, { files }: Platform): Promise<boolean> {
  const found = await files.stat(path);
  if (found?.kind !== "file" || found.size <= budget || found.size > 5 * budget) return false;
  return countCodePoints(fromUtf8(await files.read(path)).trim()) <= budget;
}

function impliedTarget({ form, readsItself }: Finished): string | undefined {
  return { zip: "js13k", brotli: "brotli", page: readsItself ? "intro" : "html", script: undefined }[form];
}

/** Reads the unpacked files as any source is read. */
export async function loadFinished(
  { entry: path, target }: Project,
  finished: Finished,
  platform: Platform,
  options: Omit<LoadOptions, "reader">,
  onLarge?: (path: string) => void,
): Promise<{ source: GivenSource; reader: Reader }> {
  const { form, entry, unpacked } = finished;
  const isZip = form === "zip";
  const seen = overlay(platform, unpacked, isZip);
  const reader = new Reader(seen.files, onLarge);
  const others = Object.keys(byAddress(unpacked, entry)).filter((name) => name !== "index.html");
  const assets =
    isZip && target.name === "js13k" ? others.map((name) => join(dirname(entry), name)) : options.assets;
  const project = isZip ? await platform.files.realPath(path) : options.project;
  const external = [...(options.external ?? []), ...finished.external];
  const source = await loadSource(entry, seen, {
    ...options,
    assets,
    external,
    project,
    reader,
    isFinished: true,
  });
  const outside = source.outside?.filter((address) => !unpacked.has(pathOf(address, dirname(entry)) ?? ""));
  const files = [
    path,
    ...(isZip
      ? []
      : source.files.filter((file) => file !== entry && (finished.given.has(file) || !unpacked.has(file)))),
  ];
  return { source: { ...source, files, outside, given: () => givenSite(finished, target, source) }, reader };
}

/** The entry as it was given, in the target's host. `source` knows the other files of its folder. */
export function givenSite(
  { form, entry, given, bytes, charset, hadBootstrap }: Finished,
  target: Target,
  source?: Source,
): Site {
  if (form === "script")
    return target.takesPages
      ? target.hostSource({ code: decodeAs(charset, bytes), kind: "script", hot: [] })
      : target.hostFile(bytes);
  const files = Object.entries(byAddress(given, entry)).map(([name, file]) => {
    const type = lookup(name) ?? "";
    const own =
      name === "index.html"
        ? charset
        : charsetOf(file) === "utf-8" && /^text\//.test(type)
          ? "utf-8"
          : undefined;
    return [escapeName(name), { bytes: file, headers: own && { "content-type": `${type}; charset=${own}` } }];
  });
  const beside: Site["beside"] =
    form === "zip"
      ? async (address) =>
          lookUp(given, join(dirname(entry), address)) ?? source?.original?.().beside(address)
      : source?.original?.().beside;
  return { via: "http", files: Object.fromEntries(files), beside, hasBootstrap: hadBootstrap };
}
