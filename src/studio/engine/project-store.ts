import { basename, dirname, join } from "pathe";
import { CONFIG_NAME } from "../../compile/config.ts";
import type { Project } from "../../compile/project.ts";
import type { Files } from "../../platform/platform.ts";
import { InputError } from "../../text/input-error.ts";
import type { Drafts, Listener, SaveOutcome, Version, Workspace } from "../backend.ts";
import { queue } from "../turns.ts";
import { History } from "./history.ts";
import { ProjectFiles } from "./project-files.ts";
import { offerToLock, savedTexts } from "./record.ts";
import type { Revision } from "./revision.ts";

/**
 * What is saved of a project: its files, its history and its lock. One thing is done to them at a time, so the app
 * is never told of an older file than a save has written.
 */
export class ProjectStore {
  readonly files: ProjectFiles;
  /** The author's files that any build has read. */
  readonly known = new Set<string>();
  private readonly name: string;
  private readonly history: History;
  private readonly listener: Listener;
  private readonly inTurn = queue();
  /** The workspace as the app has it. */
  private told: string | undefined;

  /** `entry` is a real path. `imported` are files outside the project that may be read. */
  static async open(
    files: Files,
    entry: string,
    listener: Listener,
    imported?: string[],
  ): Promise<ProjectStore> {
    const isFolder = (await files.stat(entry))?.kind === "folder";
    const confined = new ProjectFiles(files, isFolder ? entry : dirname(entry), imported);
    const store = new ProjectStore(confined, entry, listener);
    store.tellHistory((await store.history.read().catch(() => undefined)) ?? []);
    return store;
  }

  private constructor(files: ProjectFiles, entry: string, listener: Listener) {
    const isFolder = entry === files.root;
    this.files = files;
    this.listener = listener;
    this.name = basename(entry);
    this.known.add(isFolder ? join(entry, CONFIG_NAME) : entry);
    const historyName = isFolder ? "history.json" : `${this.name}.history.json`;
    this.history = new History(files.confined, join(files.root, "out", historyName));
  }

  save(path: string, text: string, base: string | undefined): Promise<SaveOutcome> {
    return this.inTurn(async () => {
      const outcome = await this.files.save(path, text, base);
      this.known.add(path);
      // A formatter may put the old text back at once, which is then news.
      this.told = undefined;
      return outcome;
    });
  }

  async recall(time: number): Promise<Drafts> {
    const files = (await this.history.read())?.find((version) => version.time === time)?.files;
    if (!files) throw new InputError("Only the size of that version is kept.");
    return Object.fromEntries(
      Object.entries(files).map(([path, text]) => [join(this.files.root, path), text]),
    );
  }

  /** Puts a revision's best into the history and the lock, if its source is the saved one. */
  keep(revision: Revision): Promise<void> {
    return this.inTurn(async () => {
      const texts = revision.best && (await savedTexts(revision, this.files));
      if (!texts) return;
      try {
        this.tellHistory(await this.history.record(texts, revision.size));
      } finally {
        // A fault in either costs the other nothing.
        await offerToLock(revision);
      }
    });
  }

  /** `project` is undefined while the config is faulty. */
  tellWorkspace(project: Project | undefined): Promise<void> {
    return this.inTurn(async () => {
      const opened = await Promise.allSettled([...this.known].map((path) => this.files.open(path)));
      const workspace: Workspace = {
        name: this.name,
        root: this.files.root,
        entry: project && (await this.files.confined.realPath(project.entry)),
        target: project && targetOf(project),
        files: opened.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : [])),
      };
      const text = JSON.stringify(workspace);
      if (text !== this.told) this.listener.onWorkspace(workspace);
      this.told = text;
    });
  }

  private tellHistory(versions: Version[]): void {
    this.listener.onHistory(versions.map(({ time, size }) => ({ time, size })));
  }
}

function targetOf({ target: { name, unit, budget, globals }, options }: Project): Workspace["target"] {
  return { name, unit, budget: options.budget ?? budget, globals, hasShim: options.shim !== undefined };
}
