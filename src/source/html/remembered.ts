import { toLatin1 } from "../../packers/bytes.ts";
import type { Cache } from "../../platform/platform.ts";

/** Slow work on a file, which depends on nothing else. */
export interface Work {
  /** It changes with the work, so that no earlier result is taken for a present one. */
  name: string;
  make(file: Uint8Array): Uint8Array;
  /** Whether what the cache has can be a result. */
  isSound(result: Uint8Array, file: Uint8Array): boolean;
}

/** For a build that asks again, and for a platform with no cache. */
const recent = new Map<string, Uint8Array>();
const MOST_RECENT = 200;

export async function remembered(
  work: Work,
  file: Uint8Array,
  cache: Cache | undefined,
): Promise<Uint8Array> {
  const key = `${work.name} ${toLatin1(file)}`;
  const known = recent.get(key);
  if (known) return known;
  const kept = await cache?.load(work.name, file);
  const result = kept && work.isSound(kept, file) ? kept : work.make(file);
  if (result !== kept) await cache?.store(work.name, file, result);
  if (recent.size >= MOST_RECENT) recent.clear();
  recent.set(key, result);
  return result;
}
