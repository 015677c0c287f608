import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Site } from "../../platform/site.ts";
import { kitFileName } from "../../program/kit-paths.ts";
import type { Advice, Span } from "../../report/heat-types.ts";
import { offsetIn } from "../../text/text-file.ts";
import type {
  Abilities,
  Backend,
  Build,
  Connect,
  FitProgress,
  Measure,
  Preview,
  Problem,
  Search,
  Version,
  Workspace,
} from "../backend.ts";
import { isPage, isScript } from "../file-kinds.ts";
import { passesIn } from "../passes.ts";
import { hear, look } from "./camera.ts";
import { recordingText } from "./captures.ts";
import type { Side } from "./demo-frame.ts";
import { estimateSize } from "./estimate.ts";
import { OpenFiles, shortName } from "./files.ts";
import { type Notice, Notices } from "./notices.ts";
import { Player } from "./player.ts";
import { ProjectSettings } from "./settings.ts";

/** Joins keystrokes that come in a burst. */
const TYPING_MILLISECONDS = 25;

export type View = Side | "both";
export type Stretch = Span & { path: string };

/** The state of the app. Views read its signals. */
export class Studio {
  readonly backend: Backend;
  readonly player = new Player();
  readonly files = new OpenFiles({
    save: (...given) => this.backend.save(...given),
    setAside: (...given) => this.backend.setAside(...given),
  });

  readonly abilities = signal<Abilities | undefined>(undefined);
  readonly workspace = signal<Workspace | undefined>(undefined);
  readonly preview = signal<Preview | undefined>(undefined);
  readonly measure = signal<Measure | undefined>(undefined);
  readonly build = signal<Build | undefined>(undefined);
  readonly problem = signal<Problem | undefined>(undefined);
  /** What went wrong as the demo ran. */
  readonly fault = signal<(Problem & { isEndless: boolean }) | undefined>(undefined);
  readonly search = signal<Search>({ state: "waiting", points: [] });
  readonly advice = signal<{ items: Advice[]; isComplete: boolean }>({ items: [], isComplete: false });
  readonly history = signal<Version[]>([]);
  readonly isConnected = signal(true);
  readonly isSaving = signal(false);
  /** Undefined unless constants are being adjusted. */
  readonly fitting = signal<FitProgress | undefined>(undefined);
  readonly settings = new ProjectSettings(this.files, this.workspace);

  readonly view = signal<View>("source");
  readonly showsHeat = signal(true);
  readonly comparesFiles = signal(false);
  readonly showsStart = signal(false);
  /** A request to the panels. */
  readonly wantedPanel = signal<{ name: string } | undefined>(undefined);
  readonly selection = signal<Stretch & { line: number; column: number }>({
    path: "",
    start: 0,
    end: 0,
    line: 1,
    column: 1,
  });
  /** A request to the editor. */
  readonly revealed = signal<(Stretch & { takesFocus: boolean }) | undefined>(undefined);
  /** Differs whenever any text does, before the backend has heard of it. */
  readonly texts = computed(() => JSON.stringify([...this.files.all.value.values()].map(({ text }) => text)));
  readonly notices = new Notices(() =>
    JSON.stringify([
      this.texts.value,
      Object.keys(this.files.drafts.value),
      this.problem.value?.message,
      this.isConnected.value,
      this.player.shown.value !== undefined && !this.player.fault.value?.isEndless,
    ]),
  );
  private readonly chosenPath = signal<string | undefined>(undefined);

  /** Those of the entry, if it is a container of shaders. */
  readonly passes = computed(() => {
    const path = this.workspace.value?.entry ?? "";
    const text = /\.json$/i.test(path) ? this.files.all.value.get(path)?.text : undefined;
    return new Map((text ? passesIn({ path, text }) : []).map((pass) => [pass.path, pass]));
  });

  /** The file in the editor. One of the kit or of a package has only the text that was compiled. */
  readonly active = computed(() => {
    const open = this.files.all.value;
    const entry = this.workspace.value?.entry;
    // A page is mostly a way to its script.
    const script = isPage(entry ?? "")
      ? [...open.keys()].find((path) => isScript(path) && this.isUsed(path))
      : undefined;
    const image = [...this.passes.value.values()].find(({ isImage }) => isImage);
    // A finished entry's code is only in the build.
    const read = (this.build.value?.heat.files ?? [])
      .map(({ path }) => path)
      .filter((path) => !kitFileName(path));
    for (const path of [this.chosenPath.value, script, image?.path, entry, ...read, ...open.keys()]) {
      const pass = this.passes.value.get(path ?? "");
      if (pass) return { path: pass.path, text: pass.text, isReadOnly: false, theirs: undefined };
      const file = path === undefined ? undefined : open.get(path);
      const text = file?.text ?? this.build.value?.heat.files.find((heat) => heat.path === path)?.text;
      if (path && text !== undefined) return { path, text, isReadOnly: !file, theirs: file?.theirs };
    }
    return undefined;
  });

  /** Whether the build is that of the source as it now stands. */
  readonly isFresh = computed(
    () => !this.problem.value && this.build.value?.revision === this.preview.value?.revision,
  );

  /** Stands in for the size from a small edit until the backend has measured that. */
  readonly estimate = computed(() => {
    const build = this.build.value;
    const isLatest = build && build.revision === this.measure.value?.revision && !this.problem.value;
    return isLatest ? estimateSize(build.heat, (path) => this.textOf(path)) : undefined;
  });

  readonly isOverBudget = computed(
    () => (this.measure.value?.size ?? 0) > (this.workspace.value?.target?.budget ?? Infinity),
  );

  constructor(connect: Connect) {
    this.backend = connect({
      onWorkspace: (workspace) =>
        batch(() => {
          this.workspace.value = workspace;
          this.files.takeIn(workspace.files);
        }),
      onPreview: (preview) =>
        batch(() => {
          this.preview.value = preview;
          this.problem.value = undefined;
          this.advice.value = { items: [], isComplete: false };
        }),
      onMeasure: (measure) => {
        this.player.release();
        this.measure.value = measure;
      },
      onBuild: (build) => {
        batch(() => {
          this.build.value = build;
          this.advice.value = { ...this.advice.peek(), isComplete: false };
          this.measure.value = build;
        });
      },
      onProblem: (problem) => {
        this.player.release();
        this.problem.value = problem;
      },
      onSearch: (search) => {
        this.search.value = search;
      },
      onAdvice: (items, isComplete) => {
        this.advice.value = { items, isComplete };
      },
      onHistory: (versions) => {
        this.history.value = versions;
      },
      onCapture: (format, percent) => this.notices.progress(recordingText(format, percent)),
      onFit: (progress) => {
        if (this.fitting.peek()) this.fitting.value = progress;
      },
      look,
      hear,
    });
    this.files.onMerge = (path) =>
      this.notices.show({
        text: `${this.nameOf(path)} was saved elsewhere. That is merged with your edits.`,
        kind: "done",
      });
    this.compileEdits();
    this.runPreviews();
    this.locateFaults();
  }

  /** Also after a lost connection, with the edits made meanwhile. */
  async open(): Promise<void> {
    batch(() => {
      this.isConnected.value = true;
      // A new engine numbers its revisions afresh, so the old one's would pass for its own.
      for (const stale of [this.abilities, this.preview, this.measure, this.build]) stale.value = undefined;
    });
    this.abilities.value = await this.backend.open(this.files.drafts.peek());
  }

  nameOf(path: string): string {
    return this.passes.peek().get(path)?.label ?? shortName(this.workspace.peek()?.root ?? "/", path);
  }

  /** Of a file, or of a pass inside an export. */
  textOf(path: string): string | undefined {
    return (this.passes.value.get(path) ?? this.files.all.value.get(path))?.text;
  }

  edit(path: string, text: string): void {
    const [pass, entry] = [this.passes.peek().get(path), this.workspace.peek()?.entry];
    if (!pass || !entry) this.files.edit(path, text);
    else if (pass.text !== text) this.files.edit(entry, pass.exportWith(text));
  }

  isUsed(path: string): boolean {
    return !this.workspace.value?.listing.some((file) => file.path === path && !file.isUsed);
  }

  /** Undefined goes back to the entry. */
  choose(path: string | undefined): void {
    this.revealed.value = undefined;
    this.chosenPath.value = path;
  }

  reveal(stretch: Stretch, takesFocus = true): void {
    this.choose(stretch.path);
    this.revealed.value = { ...stretch, takesFocus };
  }

  showPanel(name: string): void {
    this.wantedPanel.value = { name };
  }

  goTo({ file, line, column = 1 }: { file: string; line: number; column?: number }): void {
    this.choose(file);
    const start = offsetIn({ path: file, text: this.active.peek()?.text ?? "" }, line, column);
    this.reveal({ path: file, start, end: start });
  }

  /** Resolves once the texts as they now stand are built. What is asked of the backend afterwards is about them. */
  compile(): Promise<void> {
    return this.backend.compile(this.files.drafts.peek());
  }

  /** Makes edits to any files as one step, and gives the notice that can undo it. */
  change(text: string, work: () => void): Notice {
    const before = this.files.all.peek();
    batch(work);
    const changed = [...this.files.all.peek()].filter(([path, file]) => file.text !== before.get(path)?.text);
    const after = this.texts.peek();
    const run = (): void =>
      batch(() => {
        for (const [path, { saved }] of changed) {
          const old = before.get(path) ?? saved;
          if (before.has(path) || saved.version) this.files.edit(path, old.text);
          else this.files.close(path);
        }
      });
    const holds = (): boolean =>
      changed.length > 0
        ? changed.every(([path, file]) => this.files.all.value.get(path)?.text === file.text)
        : this.texts.value === after;
    return { text, kind: "outcome", holds, action: { label: "Undo", run } };
  }

  save(): Promise<void> {
    return this.notices.attempt(async () => {
      this.isSaving.value = true;
      try {
        const [path] = await this.files.saveAll();
        if (path) {
          this.choose(path);
          const holds = (): boolean => this.files.all.value.get(path)?.theirs !== undefined;
          return {
            text: `${this.nameOf(path)} is not saved. Choose which version to keep.`,
            kind: "failed",
            holds,
          };
        }
        // The history and the lock follow the build of what was saved.
        await this.compile();
        return undefined;
      } finally {
        this.isSaving.value = false;
      }
    });
  }

  private compileEdits(): void {
    const drafts = computed(() => JSON.stringify(this.files.drafts.value));
    effect(() => {
      if (!drafts.value || !this.abilities.value) return undefined;
      this.player.hold();
      // With no connection, the edits go with the next `open`.
      const timer = setTimeout(() => this.compile().catch(() => {}), TYPING_MILLISECONDS);
      return () => clearTimeout(timer);
    });
  }

  private runPreviews(): void {
    let running: { site: Site; view: View; packed?: Build } | undefined;
    effect(() => {
      const [preview, build, view] = [this.preview.value, this.build.value, this.view.value];
      const packed = view === "source" ? undefined : build;
      if (!preview) running = undefined;
      if (!preview || (view !== "source" && packed?.revision !== preview.revision)) return;
      this.player.prepare({ source: preview.site, packed, hidesSource: view === "packed" });
      // Neither a new comment nor a find of the search is worth a restart.
      const old = running?.packed;
      const isRepacked =
        old &&
        packed &&
        (old.revision !== packed.revision || editsOf(old) !== editsOf(packed)) &&
        !isSameSite(old.site, packed.site);
      if (running?.view === view && isSameSite(running.site, preview.site) && !isRepacked) return;
      running = { site: preview.site, view, packed };
      untracked(() => this.player.reload());
    });
  }

  private locateFaults(): void {
    effect(() => {
      const [fault, preview] = [this.player.fault.value, this.preview.value];
      if (!fault || !preview) {
        this.fault.value = undefined;
        return;
      }
      const { places, side, isEndless } = fault;
      const message =
        side === "packed" && !isEndless ? `In the packed file: ${fault.message}` : fault.message;
      const located = this.backend.locate(preview.revision, places).catch(() => undefined);
      void located.then((position) => {
        if (this.player.fault.peek() === fault) this.fault.value = { message, position, isEndless };
      });
    });
  }
}

const editsOf = ({ fitEdits }: Build): string => JSON.stringify(fitEdits);

function isSameSite(first: Site, second: Site): boolean {
  const names = Object.keys({ ...first.files, ...second.files });
  return names.every((name) => {
    const [one, other] = [first.files[name]?.bytes, second.files[name]?.bytes];
    return one?.length === other?.length && one.every((byte, index) => byte === other[index]);
  });
}
