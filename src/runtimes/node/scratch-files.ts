import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { startWatchdog, tryToRemove } from "../../verify/browsers/watchdog.ts";

/** A file that is being written, or one that says whose turn it is. */
type Kind = "partial" | "turn";

/** The number is the id of the process that made it. */
const SCRATCH = /^\.bytekiln-(\d+)-\w+\.(?:partial|turn)$/;

/** Lends `use` a path for a hidden file, which is gone afterwards even if this process is killed. */
export async function withScratchPath<Result>(
  folder: string,
  kind: Kind,
  use: (path: string) => Promise<Result>,
): Promise<Result> {
  await mkdir(folder, { recursive: true });
  const path = join(folder, `.bytekiln-${process.pid}-${crypto.randomUUID().slice(0, 8)}.${kind}`);
  const watchdog = startWatchdog(path);
  try {
    return await use(path);
  } finally {
    watchdog.remove();
  }
}

/** Removes the hidden files of ended processes, such as a power cut leaves, and gives the paths of the rest. */
export async function sweepScratchFiles(folder: string): Promise<string[]> {
  const inUse: string[] = [];
  for (const name of await readdir(folder).catch(() => [])) {
    const owner = SCRATCH.exec(name)?.[1];
    if (!owner) continue;
    if (isRunning(Number(owner))) inUse.push(join(folder, name));
    else tryToRemove(join(folder, name));
  }
  return inUse;
}

function isRunning(id: number): boolean {
  try {
    return process.kill(id, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
