import { chmod, realpath, rename, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { isHeld, whenFree } from "./held-files.ts";
import { sweepScratchFiles, withScratchPath } from "./scratch-files.ts";

/**
 * Leaves the old file or the new one, with the old one's mode and behind any link to it. The usual package for this,
 * write-file-atomic, takes a short write for a whole one, and so leaves a cut-off file when the disk fills up.
 */
export async function writeWhole(given: string, contents: Uint8Array | string): Promise<void> {
  const path = await realpath(given).catch(() => given);
  const folder = dirname(path);
  await sweepScratchFiles(folder);
  const isReplaced = await withScratchPath(folder, "partial", async (partial) => {
    await writeFile(partial, contents, { flag: "wx", flush: true });
    const old = await stat(path).catch(() => undefined);
    // Some disks have no modes.
    if (old) await chmod(partial, old.mode).catch(() => {});
    return replace(partial, path);
  });
  // Windows won't replace a file that a server or a viewer keeps open, but may let it be written. The partial file
  // has shown that there is room.
  if (!isReplaced) await whenFree(() => writeFile(path, contents, { flush: true }));
}

async function replace(partial: string, path: string): Promise<boolean> {
  try {
    await whenFree(() => rename(partial, path));
    return true;
  } catch (error) {
    if (isHeld(error)) return false;
    throw error;
  }
}
