import { createHash, randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Site } from "../platform/site.ts";
import { harnessScript } from "./generated/harness.ts";
import type { Tour } from "./tour.ts";

export interface Stored {
  tour: Tour;
  /** Each file that the page asked for beside those that the site lists. Undefined for one that was not there. */
  served: Map<string, Uint8Array | undefined>;
}

const MOST_FILES = 24;

const SUFFIX = ".replay";

export function replayKey(settings: string, site: Site): string {
  const hash = createHash("sha256")
    .update(settings)
    .update(harnessScript)
    .update(`${site.via} ${site.prelude}`);
  for (const [path, { bytes, headers }] of Object.entries(site.files)) {
    hash.update(JSON.stringify([path, headers, bytes.length])).update(bytes);
  }
  return hash.digest("hex");
}

/**
 * A stored replay only ever vouches for a result that matches it. Any difference is tried again on a fresh one, so
 * a file that is stale, damaged or missing costs time and nothing else.
 */
export async function loadReplay(folder: string, key: string): Promise<Stored | undefined> {
  try {
    return deserialize(gunzipSync(await readFile(join(folder, key + SUFFIX))));
  } catch {
    return undefined;
  }
}

export async function storeReplay(folder: string, key: string, stored: Stored): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    const partial = join(folder, randomUUID() + SUFFIX);
    await writeFile(partial, gzipSync(serialize(stored), { level: 1 }));
    await rename(partial, join(folder, key + SUFFIX));

    const paths = (await readdir(folder))
      .filter((name) => name.endsWith(SUFFIX))
      .map((name) => join(folder, name));
    const files = await Promise.all(paths.map(async (path) => ({ path, time: (await stat(path)).mtimeMs })));
    const oldest = files.sort((first, second) => second.time - first.time).slice(MOST_FILES);
    await Promise.all(oldest.map(({ path }) => rm(path, { force: true })));
  } catch {
    // A full or read-only disk only means that the source is replayed again next time.
  }
}
