import { existsSync, type FSWatcher, watch } from "node:fs";
import { basename, dirname, isAbsolute, join } from "pathe";
import type { AwaitedFiles } from "../../source/reader.ts";
import { foldCase } from "../../text/fold-case.ts";

/** An editor's save is several events. */
const SETTLE_MILLISECONDS = 40;

/** Watches folders rather than files, since many editors save by replacing the file. */
export class Watcher {
  /** After a failed build any new file counts: it may be the import that was missing. */
  wantsNewFiles = false;
  private readonly folders = new Map<string, FSWatcher>();
  private readonly paths = new Set<string>();
  private awaited: AwaitedFiles[] = [];
  private change = new AbortController();
  private timer: NodeJS.Timeout | undefined;

  /** `awaited` takes the place of what an earlier build waited for. */
  follow(paths: string[], awaited?: AwaitedFiles[]): void {
    this.awaited = awaited ?? this.awaited;
    for (const { folder } of this.awaited)
      if (!this.folders.has(folder) && existsSync(folder)) this.watch(folder);
    for (const path of paths) {
      this.paths.add(foldCase(path));
      const folder = dirname(path);
      if (!this.folders.has(folder) && existsSync(folder)) this.watch(folder);
    }
  }

  /** Aborts when a followed file next changes. */
  nextChange(): AbortSignal {
    this.wantsNewFiles = false;
    this.change = new AbortController();
    return this.change.signal;
  }

  close(): void {
    clearTimeout(this.timer);
    for (const watcher of this.folders.values()) watcher.close();
  }

  private watch(folder: string): void {
    // The folder itself may go, as in a switch of branches. One that takes its place needs a new watch.
    const onGone = (): void => {
      watcher.close();
      this.folders.delete(folder);
      this.touch();
    };
    const watcher = watch(folder, (event, name) => {
      if (!name) return this.touch();
      // Windows tells of that by the folder's whole path, or by an error.
      if (event === "rename" && (name === basename(folder) || isAbsolute(name))) return onGone();
      const isNew = event === "rename" && !name.startsWith(".");
      const isAwaited = this.awaited.some((files) => files.folder === folder && files.isWanted(name));
      if (this.paths.has(foldCase(join(folder, name))) || (isNew && (this.wantsNewFiles || isAwaited)))
        this.touch();
    });
    this.folders.set(folder, watcher.on("error", onGone));
  }

  private touch(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.change.abort(), SETTLE_MILLISECONDS);
  }
}
