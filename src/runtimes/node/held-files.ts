import { setTimeout } from "node:timers/promises";

/** What Windows answers while a virus scanner, an indexer or an editor has a file open. */
const HELD_CODES = ["EPERM", "EBUSY", "EACCES"];
const PAUSES_MILLISECONDS = [10, 20, 50, 100, 200, 400, 800, 1500];

export function isHeld(error: unknown): boolean {
  return HELD_CODES.includes((error as NodeJS.ErrnoException).code ?? "");
}

/** Tries again for three seconds while another program holds the file. On every system, since any can mount such a disk. */
export async function whenFree<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (const pause of PAUSES_MILLISECONDS) {
    try {
      return await attempt();
    } catch (error) {
      if (!isHeld(error)) throw error;
      await setTimeout(pause);
    }
  }
  return attempt();
}
