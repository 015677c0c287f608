import { basename, dirname, extname, join, resolve } from "pathe";
import type { Platform } from "../platform/platform.ts";
import { extensionOf } from "../source/esbuild.ts";
import { formatEntry } from "../source/finished/format.ts";
import { byAddress, type Finished } from "../source/finished/open.ts";
import { Reader } from "../source/reader.ts";
import { InputError } from "../text/input-error.ts";
import { decodeFile } from "../text/text-file.ts";
import { openEntry } from "./finished-entry.ts";
import { checkOutputPaths } from "./outputs.ts";
import type { BuildOptions } from "./project.ts";

export interface UnpackOptions extends Pick<BuildOptions, "entry" | "target"> {
  /** A file for `text`, or with no extension a folder for all the files. Without it nothing is written. */
  out?: string;
}

export interface UnpackResult {
  /** The program, formatted: a script, or a page with its scripts inside. */
  text: string;
  /** Whether any decoder was taken out. */
  wasPacked: boolean;
  /** The entry's files, by their addresses. */
  files: string[];
  out?: string;
  notices: string[];
}

/** Takes a finished entry's decoders out, and lays its program out to be read. */
export async function unpackFile(
  { out: wanted, ...given }: UnpackOptions,
  platform: Platform,
): Promise<UnpackResult> {
  const { project, finished } = await openEntry(given, platform);
  const entry = finished ?? (await plainEntry(project.entry, platform));
  const { text, files } = await formatEntry(entry, dirname(project.entry), platform.bundler);
  const named =
    entry.form === "script"
      ? { [basename(entry.entry)]: files.get(entry.entry) ?? text }
      : byAddress(files, entry.entry);
  const out = wanted && resolve(wanted);
  if (out) {
    const isFolder = extname(out) === "" || (await platform.files.stat(out))?.kind === "folder";
    const outputs = isFolder
      ? Object.entries(named).map(([name, file]) => [join(out, name), file] as const)
      : [[out, text] as const];
    const inputs = [project.entry, ...(finished?.given.keys() ?? [])];
    await checkOutputPaths(
      outputs.map(([path]) => path),
      inputs,
      platform.files,
    );
    for (const [path, contents] of outputs) await platform.files.write(path, contents);
  }
  return {
    text,
    wasPacked: finished?.wasPacked ?? false,
    files: Object.keys(named),
    out,
    notices: finished?.notices ?? [],
  };
}

/** A minified entry is worth laying out too. */
async function plainEntry(
  entry: string,
  { files }: Platform,
): Promise<Pick<Finished, "form" | "entry" | "unpacked">> {
  const extension = extensionOf(entry);
  if (!/^\.(js|html?)$/.test(extension))
    throw new InputError(`Can't unpack ${entry}. Give a .zip, .html, .br or .js file.`);
  const bytes = await new Reader(files).bytes(entry);
  decodeFile(entry, bytes);
  return { form: extension === ".js" ? "script" : "page", entry, unpacked: new Map([[entry, bytes]]) };
}
