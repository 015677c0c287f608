import type { Codecs } from "../platform/codecs.ts";
import type { Files, Platform } from "../platform/platform.ts";
import type { Site } from "../platform/site.ts";
import { foldCase } from "../text/fold-case.ts";
import { InputError } from "../text/input-error.ts";
import type { Project } from "./project.ts";

/** Where `--fit` puts its before and after picture. */
export function fitPicturePath({ out }: Project): string {
  return `${out}.fit.png`;
}

/** Refuses, before any work is spent, an output that can't be written or that would destroy an input. */
export async function checkOutputPaths(outputs: string[], inputs: string[], files: Files): Promise<void> {
  const taken = new Map<string, string>();
  for (const input of inputs) taken.set(await files.realPath(input), "it is one of the inputs");
  for (const output of outputs) {
    const real = await files.realPath(output);
    for (const [other, reason] of taken) {
      if (await mayBeOneFile(real, other, files)) throw new InputError(`Won't write ${output}: ${reason}.`);
    }
    taken.set(real, "two outputs have that path");
    await files.checkWritable(output);
  }
}

/** Where paths differ only in letter case, the disk has to show that it tells them apart. */
async function mayBeOneFile(first: string, second: string, files: Files): Promise<boolean> {
  if (foldCase(first) !== foldCase(second)) return false;
  return (await files.stat(first))?.size === (await files.stat(second))?.size;
}

export function checkOutputs(project: Project, sources: string[], files: Files): Promise<void> {
  const { out, options, lockPath } = project;
  const outputs = [
    out,
    options.page,
    options.emitMin,
    options.report,
    options.fit && fitPicturePath(project),
  ];
  const given = (paths: (string | false | undefined)[]): string[] => paths.flatMap((path) => path || []);
  return checkOutputPaths(given(outputs), given([...sources, ...project.files, lockPath]), files);
}

/** The entry goes last, so that a failure leaves the earlier one as it was. */
export async function writeOutputs(
  { target, out, options }: Project,
  text: string,
  file: Uint8Array,
  { files, codecs }: Platform,
): Promise<void> {
  if (options.emitMin) await files.write(options.emitMin, text);
  if (options.page) await files.write(options.page, unserved(target.hostFile(file), codecs).bytes);
  await files.write(out, file);
}

/** A site's page for a disk or a frame, where no server declares an encoding. */
export function unserved({ files }: Site, codecs: Codecs): Site["files"][string] {
  const page = files["index.html"];
  return page.headers?.["content-encoding"] === "br" ? { bytes: codecs.unbrotli(page.bytes) } : page;
}
