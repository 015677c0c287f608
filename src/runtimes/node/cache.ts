import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "pathe";
import type { Cache } from "../../platform/platform.ts";
import { cacheFolder, keepInCache } from "../../verify/cache-folder.ts";

const FOLDER = "assets";
const MOST_FILES = 500;

const nameOf = (work: string, input: Uint8Array): string =>
  `${createHash("sha256").update(work).update(input).digest("hex")}.bin`;

export const nodeCache: Cache = {
  load: (work, input) =>
    readFile(join(cacheFolder(FOLDER), nameOf(work, input))).then(
      (kept) => new Uint8Array(kept),
      () => undefined,
    ),
  store: (work, input, output) => keepInCache(cacheFolder(FOLDER), nameOf(work, input), output, MOST_FILES),
};
