import { writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { tryToRemove } from "../../verify/browsers/watchdog.ts";
import { whenFree } from "./held-files.ts";
import { sweepScratchFiles, withScratchPath } from "./scratch-files.ts";

/** A turn takes milliseconds. A claim that outlasts this is that of a stopped process, or of an id in new use. */
const PATIENCE_MILLISECONDS = 10_000;
const LONGEST_PAUSE_MILLISECONDS = 50;

/** Each claims the turn and only then looks for other claims, so of two at once at least one steps back. */
export function inTurn(path: string, work: () => Promise<void>): Promise<void> {
  const folder = dirname(path);
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  return withScratchPath(folder, "turn", async (claim) => {
    while (true) {
      await whenFree(() => writeFile(claim, ""));
      const isTaken = (await sweepScratchFiles(folder)).some(
        (other) => other.endsWith(".turn") && other !== claim,
      );
      if (!isTaken || performance.now() > deadline) return work();
      tryToRemove(claim);
      await setTimeout(Math.random() * LONGEST_PAUSE_MILLISECONDS);
    }
  });
}
