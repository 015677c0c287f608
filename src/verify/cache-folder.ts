import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { extname, join } from "node:path";

export const cacheFolder = (name: string): string => join(homedir(), ".cache", "bytekiln", name);

/** Writes a file whole, and leaves only the newest `most` that end as it does. */
export async function keepInCache(
  folder: string,
  name: string,
  bytes: Uint8Array,
  most: number,
): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    const partial = join(folder, randomUUID() + extname(name));
    await writeFile(partial, bytes);
    await rename(partial, join(folder, name));

    const paths = (await readdir(folder))
      .filter((other) => extname(other) === extname(name))
      .map((other) => join(folder, other));
    if (paths.length <= most) return;
    const files = await Promise.all(paths.map(async (path) => ({ path, time: (await stat(path)).mtimeMs })));
    const oldest = files.sort((first, second) => second.time - first.time).slice(most);
    await Promise.all(oldest.map(({ path }) => rm(path, { force: true })));
  } catch {
    // A full or read-only disk only means that the work is done again next time.
  }
}
