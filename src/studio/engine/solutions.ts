import type { Solution } from "../../program/optimised.ts";
import type { Revision } from "./revision.ts";

const MOST_KEPT = 50;

/** The decisions that searches have found, so that an edit starts from the last and an undo gets its size back. */
export class Solutions {
  private readonly found = new Map<string, Solution>();
  private latest: Solution | undefined;
  /** The lock's decisions when they were last looked at, as JSON. */
  private seenInLock: string | undefined;

  /** For this very program, or else the last under these settings, or else the lock's. */
  async startsFor(revision: Revision): Promise<Solution[]> {
    const { settings, program, lock } = await revision.identify();
    const exact = this.found.get(program);
    revision.isSearched = revision.hasOwnDecisions = exact !== undefined;
    if (exact) return [exact];
    const locked = await lock?.load();
    revision.search.notice = locked?.starts.length === 0 ? locked.notice : undefined;
    revision.lockedSize = locked?.size;
    this.seenInLock ??= JSON.stringify(locked?.starts);
    revision.isSearched = locked?.size !== undefined;
    if (locked?.size !== undefined) return locked.starts;
    const near = this.found.get(settings);
    revision.hasOwnDecisions = near !== undefined;
    if (near) return [near];
    return locked?.starts.length ? locked.starts : this.latest ? [this.latest] : [];
  }

  /** What another build has left in the lock, if that may be smaller or safer than the revision's best. */
  async newsFor(revision: Revision): Promise<{ starts: Solution[]; size?: number } | undefined> {
    const locked = await (await revision.identify()).lock?.load();
    if (!locked?.starts.length) return undefined;
    const { starts, size } = locked;
    const [seen, now] = [this.seenInLock, JSON.stringify(starts)];
    this.seenInLock = now;
    // A record of another version of the source doesn't tell what it gives here, so it is tried once.
    const isPromising =
      size === undefined ? now !== seen : size < revision.size && size !== revision.lockedSize;
    return isPromising || starts.some((start) => revision.isWarnedBy(start)) ? locked : undefined;
  }

  async remember(revision: Revision, solution: Solution): Promise<void> {
    const { settings, program } = await revision.identify();
    revision.isSearched = revision.hasOwnDecisions = true;
    this.latest = solution;
    for (const key of [program, settings]) {
      this.found.delete(key);
      this.found.set(key, solution);
    }
    for (const key of [...this.found.keys()].slice(0, -MOST_KEPT)) this.found.delete(key);
  }
}
