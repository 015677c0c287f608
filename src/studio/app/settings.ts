import { computed, type ReadonlySignal } from "@preact/signals";
import { applyEdits, modify, parse } from "jsonc-parser";
import { relative } from "pathe";
import type { Settings, Workspace } from "../backend.ts";
import { isEdited, type OpenFiles } from "./files.ts";

/** A config's text with these keys set, or removed where they are undefined. Its comments stay. */
function withSettings(text: string, change: object): string {
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  return Object.entries(change).reduce(
    (now, [key, value]) => applyEdits(now, modify(now, [key], value, { formattingOptions })),
    text.trim() ? text : "{}\n",
  );
}

/** As far as it can be read. Nothing in it has been checked. */
export const settingsIn = (config: string): Settings => Object(parse(config));

/** What the controls read and write: the config. */
export class ProjectSettings {
  readonly all = computed(
    (): Settings => settingsIn(this.files.all.value.get(this.workspace.value?.config ?? "")?.text ?? ""),
  );
  readonly allowed = computed((): string[] => [this.all.value.allow ?? []].flat());
  private readonly files: OpenFiles;
  private readonly workspace: ReadonlySignal<Workspace | undefined>;

  constructor(files: OpenFiles, workspace: ProjectSettings["workspace"]) {
    this.files = files;
    this.workspace = workspace;
  }

  /** As an unsaved edit. A lone file gets its config here. */
  edit(change: Settings): void {
    const workspace = this.workspace.peek();
    if (!workspace) return;
    const { config, root, entry } = workspace;
    const text =
      this.files.all.peek().get(config)?.text ?? withSettings("", { entry: entry && relative(root, entry) });
    this.files.edit(config, withSettings(text, change));
  }

  /** Saves the config too, unless that would save other edits of it. */
  async set(change: Settings): Promise<void> {
    const { config = "", entry } = this.workspace.peek() ?? {};
    const file = this.files.all.peek().get(config);
    this.edit(change);
    if (file ? !isEdited(file) : entry) await this.files.saveAll(config);
  }
}
