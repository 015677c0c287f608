import { computed, signal } from "@preact/signals";
import { diff3Merge } from "node-diff3";
import { basename, relative } from "pathe";
import { kitFileName } from "../../program/kit-paths.ts";
import type { Backend, Drafts, SavedFile } from "../backend.ts";
import { queue } from "../turns.ts";

interface OpenFile {
  /** What the edits here started from. */
  saved: SavedFile;
  text: string;
  /** What someone else saved while there were edits here. */
  theirs?: SavedFile;
}

export const isEdited = ({ saved, text }: OpenFile): boolean => text !== saved.text;

export function shortName(root: string, path: string): string {
  const inKit = kitFileName(path);
  return inKit ? `kit/${inKit}` : relative(root, path);
}

/** Both sides' changes, unless some touch the same or neighbouring lines. */
function merged(mine: string, base: string, theirs: string): string | undefined {
  const regions = diff3Merge(mine.split("\n"), base.split("\n"), theirs.split("\n"));
  return regions.every(({ ok }) => ok) ? regions.flatMap(({ ok = [] }) => ok).join("\n") : undefined;
}

/** How an open file takes in the state of the one on disk. Undefined closes it. */
function reconcile(file: OpenFile | undefined, now: SavedFile): OpenFile | undefined {
  const isText = now.version !== undefined && !now.isBinary;
  if (!file || !isEdited(file)) return isText ? { saved: now, text: now.text } : undefined;
  const agrees =
    now.version === file.saved.version || (isText && [file.text, file.saved.text].includes(now.text));
  if (agrees) return { saved: now, text: file.text };
  // Once the user has been asked, typing must not settle it behind their back.
  const text = isText && now.version !== file.theirs?.version && merged(file.text, file.saved.text, now.text);
  return typeof text === "string" ? { saved: now, text } : { ...file, theirs: now };
}

/** The project's files with their unsaved edits. Neither those nor another editor's are lost without a choice. */
export class OpenFiles {
  readonly all = signal(new Map<string, OpenFile>());
  readonly drafts = computed((): Drafts => {
    const edited = [...this.all.value].filter(([, file]) => isEdited(file));
    return Object.fromEntries(edited.map(([path, { text }]) => [path, text]));
  });
  /** Told of a file in which another editor's save has been merged with the edits here. */
  onMerge: ((path: string) => void) | undefined;
  private readonly backend: Pick<Backend, "save" | "setAside">;
  private readonly inTurn = queue();

  constructor(backend: OpenFiles["backend"]) {
    this.backend = backend;
  }

  /** All the files that the backend follows. Another would go stale, so it stays open only for its edits. */
  takeIn(files: SavedFile[]): void {
    const followed = new Set(files.map(({ path }) => path));
    for (const [path, file] of this.all.peek())
      if (!followed.has(path) && !isEdited(file)) this.put(path, undefined);
    for (const now of files) this.update(now);
  }

  edit(path: string, text: string): void {
    const file = this.all.peek().get(path);
    if (file?.text === text) return;
    const edited = { saved: { path, text: "", version: undefined, isBinary: false }, ...file, text };
    this.put(path, edited.theirs ? reconcile(edited, edited.theirs) : edited);
  }

  /** Forgets a file and its edits, until the backend tells of it again. */
  close(path: string): void {
    this.put(path, undefined);
  }

  /** Gives the paths that are left unsaved, because they have changed on disk too. One failure holds up no other file. */
  saveAll(only?: string): Promise<string[]> {
    return this.inTurn(async () => {
      const edited = [...this.all.peek()].filter(
        ([path, file]) => isEdited(file) && !file.theirs && (only ?? path) === path,
      );
      const writes = edited.map(([path, { text, saved }]) => this.write(path, text, saved.version));
      for (const outcome of await Promise.allSettled(writes))
        if (outcome.status === "rejected") throw outcome.reason;
      return [...this.all.peek()].filter(([, { theirs }]) => theirs).map(([path]) => path);
    });
  }

  /** A file that is there already is opened instead. */
  create(path: string): Promise<void> {
    return this.inTurn(() => this.write(path, "", undefined));
  }

  keepMine(path: string): Promise<void> {
    const { text, theirs } = this.all.peek().get(path) ?? {};
    return this.inTurn(async () => {
      if (!theirs || text === undefined) return;
      if (theirs.isBinary)
        throw new Error("The file on disk is no longer text, so it can't be kept or replaced.");
      if (theirs.version)
        await this.backend.setAside(path, theirs.text, `${basename(path)} as it was on disk`);
      await this.write(path, text, theirs.version);
    });
  }

  takeTheirs(path: string): Promise<void> {
    return this.inTurn(async () => {
      const { text, theirs } = this.all.peek().get(path) ?? {};
      if (!theirs || text === undefined) return;
      await this.backend.setAside(path, text, `${basename(path)} as it was here`);
      const now = this.all.peek().get(path);
      if (now?.text === text && now.theirs) this.put(path, reconcile(undefined, now.theirs));
    });
  }

  private async write(path: string, text: string, base: string | undefined): Promise<void> {
    const { written, file } = await this.backend.save(path, text, base);
    // The typing may have gone on meanwhile.
    if (written) this.put(path, { saved: file, text: this.all.peek().get(path)?.text ?? text });
    else {
      this.update(file);
      const now = this.all.peek().get(path);
      if (now && isEdited(now) && !now.theirs && now.saved.version !== base)
        await this.write(path, now.text, now.saved.version);
    }
  }

  private update(now: SavedFile): void {
    const before = this.all.peek().get(now.path);
    const after = reconcile(before, now);
    this.put(now.path, after);
    if (before && after && isEdited(before) && after.text !== before.text) this.onMerge?.(now.path);
  }

  private put(path: string, file: OpenFile | undefined): void {
    const all = new Map(this.all.peek());
    if (file) all.set(path, file);
    else all.delete(path);
    this.all.value = all;
  }
}
