import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { applyEdits, modify, parse } from "jsonc-parser";
import type { Settings, Workspace } from "../backend.ts";
import { isEdited, type OpenFiles } from "./files.ts";

/** A config's text with these keys set, or removed where they are undefined. Its comments stay. */
export function withSettings(text: string, change: object): string {
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  return Object.entries(change).reduce(
    (now, [key, value]) => applyEdits(now, modify(now, [key], value, { formattingOptions })),
    text.trim() ? text : "{}\n",
  );
}

/** As far as it can be read. Nothing in it has been checked. */
export const settingsIn = (config: string): Settings => Object(parse(config));

/** What the controls read and write: the config, or for a lone file settings that last as long as the window. */
export class ProjectSettings {
  readonly lone = signal<Settings>({});
  readonly all = computed((): Settings => {
    const { config } = this.workspace.value ?? {};
    return config ? settingsIn(this.files.all.value.get(config)?.text ?? "") : this.lone.value;
  });
  readonly allowed = computed((): string[] => [this.all.value.allow ?? []].flat());
  private readonly files: OpenFiles;
  private readonly workspace: ReadonlySignal<Workspace | undefined>;

  constructor(files: OpenFiles, workspace: ProjectSettings["workspace"]) {
    this.files = files;
    this.workspace = workspace;
  }

  /** As an unsaved edit. */
  edit(change: Settings): void {
    const { config } = this.workspace.peek() ?? {};
    if (config) this.files.edit(config, withSettings(this.files.all.peek().get(config)?.text ?? "", change));
    else this.lone.value = { ...this.lone.peek(), ...change };
  }

  /** Saves the config too, unless that would save other edits of it. */
  async set(change: Settings): Promise<void> {
    const { config } = this.workspace.peek() ?? {};
    const file = config === undefined ? undefined : this.files.all.peek().get(config);
    this.edit(change);
    if (file && !isEdited(file)) await this.files.saveAll(config);
  }
}
