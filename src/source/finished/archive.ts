// A zip as people make them, read into the files that a contest would serve.
import { type FileEntry, Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from "@zip.js/zip.js";
import { basename, dirname, normalize } from "pathe";
import { foldCase } from "../../text/fold-case.ts";
import { InputError } from "../../text/input-error.ts";
import { MAX_UNPACKED, tooLarge } from "./limits.ts";

const MAX_ENTRIES = 1000;

/** What macOS and Windows add to a folder by themselves. */
export const LITTER = /(^|\/)(__MACOSX\/|\._[^/]*$|(\.DS_Store|Thumbs\.db|desktop\.ini)$)/i;

const METHODS: Record<number, string | undefined> = {
  12: "bzip2",
  14: "LZMA",
  93: "Zstandard",
  95: "xz",
  98: "PPMd",
};

export interface Archive {
  /** By path from the zip's root, with forward slashes. */
  files: Map<string, Uint8Array>;
  /** The path of the page that starts the game. */
  page: string;
  /** A contest would find each file under the name that it has here. */
  isTidy: boolean;
}

export async function readArchive(path: string, bytes: Uint8Array): Promise<Archive> {
  const { files, hasBackslash } = await unzip(path, bytes);
  const page = pageAmong([...files.keys()], path);
  return { files, page, isTidy: page === "index.html" && !hasBackslash };
}

/** The files of any zip, whether or not it holds a page. */
export function unzip(path: string, bytes: Uint8Array): ReturnType<typeof readFiles> {
  return readFiles(path, bytes).catch((error: Error) => {
    throw error instanceof InputError
      ? error
      : new InputError(`${path} is damaged, or is no zip: ${error.message}.`);
  });
}

async function readFiles(
  path: string,
  bytes: Uint8Array,
): Promise<{ files: Archive["files"]; hasBackslash: boolean }> {
  // The reader holds each entry to the size and checksum that it declares.
  const zip = new ZipReader(new Uint8ArrayReader(bytes), {
    useWebWorkers: false,
    checkSignature: true,
    filenameValidation: "tolerant",
  });
  const entries = new Map<string, FileEntry>();
  let count = 0;
  let total = 0;
  for await (const entry of zip.getEntriesGenerator()) {
    if (++count > MAX_ENTRIES)
      throw new InputError(`${path} has more than the limit of ${MAX_ENTRIES} files.`);
    const name = normalize(entry.filename);
    if (/^(\.\.(\/|$)|\/|\w:)|\0/.test(name))
      throw new InputError(`${path} holds ${JSON.stringify(entry.filename)}, which leads out of its folder.`);
    if (entry.directory || name.endsWith("/") || LITTER.test(name)) continue;
    total += entry.uncompressedSize;
    if (total > MAX_UNPACKED) throw tooLarge(path);
    const method = METHODS[entry.compressionMethod];
    if (method || entry.encrypted) {
      const how = method ? `compressed with ${method}` : "encrypted";
      throw new InputError(
        `${name} in ${path} is ${how}. Unzip it and build its page, or zip it with deflate.`,
      );
    }
    entries.set(name, entry);
  }
  const files: Archive["files"] = new Map();
  for (const [name, entry] of entries) files.set(name, await entry.getData(new Uint8ArrayWriter()));
  return { files, hasBackslash: [...entries.values()].some(({ filename }) => filename.includes("\\")) };
}

/** The `index.html` nearest to the root, or else the only page there. */
export function pageAmong(names: string[], path: string): string {
  const pages = names.filter((name) => /\.html?$/i.test(name));
  const indexes = pages.filter((name) => /^index\.html?$/.test(foldCase(basename(name))));
  const depthOf = (name: string): number => name.split("/").length;
  const candidates = indexes.length > 0 ? indexes : pages;
  const nearest = candidates.filter((name) => candidates.every((other) => depthOf(name) <= depthOf(other)));
  const exact = nearest.find((name) => basename(name) === "index.html");
  if (exact && nearest.every((name) => dirname(name) === dirname(exact))) return exact;
  if (nearest.length === 1) return nearest[0];
  const found = nearest.length > 0 ? `It has ${nearest.join(" and ")}.` : "It has no page at all.";
  throw new InputError(`${path} has no index.html at its root or in one top folder. ${found}`);
}
