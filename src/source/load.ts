import { basename, dirname, resolve } from "pathe";
import type { Platform } from "../platform/platform.ts";
import type { PlayedSource } from "../program/played.ts";
import type { Source, Translated } from "../program/program.ts";
import { defaultTarget, findTarget } from "../targets/index.ts";
import { InputError } from "../text/input-error.ts";
import type { TextFile } from "../text/text-file.ts";
import { withCallsResolved } from "../tolerances/calls.ts";
import { withShaderMarks } from "../tolerances/shader-marks.ts";
import type { Constants } from "./define.ts";
import { withDeclared } from "./embedded.ts";
import { extensionOf } from "./esbuild.ts";
import { ENTRY_READERS, readPage } from "./formats.ts";
import { Assets } from "./html/assets.ts";
import { asScript } from "./html/code.ts";
import { type EntryContext, PageFile } from "./html/page-file.ts";
import type { KitHost } from "./kit.ts";
import { plainGraph, resolveRelative } from "./module-graph.ts";
import { isUntouched, originalOf, type Written } from "./original.ts";
import { Outside } from "./outside.ts";
import { Reader } from "./reader.ts";
import { readScript } from "./script.ts";
import { ServedFolder } from "./served-folder.ts";

type Loading = Pick<Platform, "files" | "bundler" | "evaluate">;

export interface LoadOptions {
  keep?: string[];
  assets?: string[];
  define?: Constants;
  /** The values of `--external`. */
  external?: string[];
  target?: string;
  /** A custom shim's, where they are not the target's. */
  globals?: KitHost["globals"];
  /** The folder of the config, if the entry lies below it. The page may load from there. */
  project?: string;
  /** The entry is a finished one, unpacked. */
  isFinished?: boolean;
  rewriting?: EntryContext["rewriting"];
  /** Given by a caller that wants to know which files were read even if loading fails. */
  reader?: Reader;
}

/** Where a script is to be a whole page, the files that it names go inside it. */
async function readEntry(file: TextFile, context: EntryContext, isPage: boolean): Promise<Translated> {
  const script = asScript(await readScript(file, context), 0);
  context.onWritten?.({
    scripts: [{ ...script, homes: [], asWritten: await runnable(file, script, context, isPage) }],
  });
  if (!isPage) return script;
  const assets = new Assets(new PageFile(file, context), false);
  const [taken] = await assets.takeIn([script]);
  return { ...taken, pictures: [...assets.pictures.shown], guessed: assets.guessed };
}

/**
 * The files that the host can run in the place of a script entry's translation. In a contest's page that is never a
 * graph of modules, which would start later than the entry does.
 */
async function runnable(
  file: TextFile,
  script: Translated,
  { reader, define }: EntryContext,
  isPage: boolean,
): Promise<TextFile[] | undefined> {
  if (script.kind === "script" || !isPage) return isUntouched(file, script) ? [file] : undefined;
  return plainGraph(file, { reader, define, resolve: resolveRelative, inPage: false });
}

/** Reads an entry and all that it imports into one program. */
export async function loadSource(
  entry: string,
  platform: Loading,
  options: LoadOptions = {},
): Promise<PlayedSource> {
  const shared = { ...options, reader: options.reader ?? new Reader(platform.files) };
  const players = { isUsed: false, arePlain: false };
  const source = await load(entry, platform, shared, players);
  if (!players.isUsed) return source;
  const plain = await load(entry, platform, shared, { ...players, arePlain: true });
  return { ...source, plainlyPlayed: () => plain };
}

async function load(
  entry: string,
  { files, bundler, evaluate }: Loading,
  {
    keep = [],
    assets,
    define,
    external = [],
    target = "js1024",
    globals,
    project,
    isFinished,
    rewriting,
    reader,
  }: LoadOptions & { reader: Reader },
  players: EntryContext["players"],
): Promise<Source> {
  // The bundler names files by their real paths, and has to see the entry as one of them.
  let path = await files.realPath(resolve(entry));
  const contest = findTarget(target) ?? defaultTarget;
  const host = { ...contest, globals: globals ?? contest.globals };
  let written: Written | undefined;
  const onWritten = (found: Written): void => {
    written = found;
  };
  const used = [...keep, ...(contest.library?.calls ?? [])];
  const outside = new Outside(external, target, isFinished);
  const context = {
    define,
    outside,
    reader,
    bundler,
    keep: used,
    assets,
    host,
    target,
    isFinished,
    rewriting,
    onWritten,
    players,
  };
  const read = ENTRY_READERS[extensionOf(entry)];
  let translated = read
    ? await read(path, context)
    : await readEntry(await reader.text(path), context, contest.takesPages);
  if (!translated.page && outside.imported.size > 0) {
    if (!contest.takesPages)
      throw new InputError(
        `${entry} imports ${[...outside.used]}, which only a page can. ${target} takes a script.`,
      );
    // Only a page can import for it.
    const text = `<body><script type=module src="./${encodeURIComponent(basename(path))}"></script>`;
    path += ".html";
    reader.provide({ path, text });
    translated = await readPage(path, context);
  }
  const { spans = [], ...source } = translated;
  if (assets?.length && !(source.page && target === "js13k")) {
    throw new InputError('"assets" are files for a zip, so they need an HTML entry and the target js13k.');
  }
  const folder = dirname(path);
  const served = new ServedFolder(folder, await files.realPath(project ?? folder), files);
  source.original = written && (await originalOf(written, { path, folder, spans, served, reader }));
  return {
    ...withShaderMarks(withDeclared(await withCallsResolved(source, used, evaluate), reader, host, keep)),
    outside: [...outside.used],
    files: [...reader.paths],
    texts: () => [...reader.texts.values()],
  };
}
