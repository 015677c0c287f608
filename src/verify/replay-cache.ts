import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Site } from "../platform/site.ts";
import { keepInCache } from "./cache-folder.ts";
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

export function storeReplay(folder: string, key: string, stored: Stored): Promise<void> {
  return keepInCache(folder, key + SUFFIX, gzipSync(serialize(stored), { level: 1 }), MOST_FILES);
}
