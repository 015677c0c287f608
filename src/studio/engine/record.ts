import { relative } from "pathe";
import type { ProjectFiles } from "./project-files.ts";
import type { Revision } from "./revision.ts";

/** The author's texts by path from the root. Undefined unless the revision's source is the saved one. */
export async function savedTexts(
  { inputs: { texts } }: Revision,
  files: ProjectFiles,
): Promise<Record<string, string> | undefined> {
  const own = [...texts.keys()].filter((path) => files.owns(path)).sort();
  const saved = (await Promise.all(own.map((path) => files.open(path)))).filter(({ isBinary }) => !isBinary);
  if (saved.some(({ path, text }) => text !== texts.get(path))) return undefined;
  return Object.fromEntries(saved.map(({ path, text }) => [relative(files.root, path), text]));
}

export async function offerToLock(revision: Revision): Promise<void> {
  const { best, size, search, inputs, hasOwnDecisions } = revision;
  const { lock } = await revision.identify();
  // Decisions that were only replayed from the lock are in it already, and more of them than still fit.
  if (!best || !lock || inputs.project.options.frozen || !hasOwnDecisions || search.locked === size) return;
  // The revision has replayed that record, so one that it has not reached no longer gives its size.
  const locked = (await lock.load()).size ?? size;
  await lock.save(best.solution, size, locked === revision.lockedSize && locked < size);
  search.locked = (await lock.load()).size;
}
