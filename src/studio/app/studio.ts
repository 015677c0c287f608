import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Site } from "../../platform/site.ts";
import type { Advice, Span } from "../../report/heat-types.ts";
import type {
  Abilities,
  Backend,
  Build,
  Connect,
  Measure,
  Preview,
  Problem,
  Search,
  Version,
  Workspace,
} from "../backend.ts";
import { recordingText } from "./captures.ts";
import type { Side } from "./demo-frame.ts";
import { isScript } from "./editor/languages.ts";
import { OpenFiles, shortName } from "./files.ts";
import { Player } from "./player.ts";

/** Joins keystrokes that come in a burst. */
const TYPING_MILLISECONDS = 25;

export type View = Side | "both";
export type Stretch = Span & { path: string };

/** The state of the app. Views read its signals. */
export class Studio {
  readonly backend: Backend;
  readonly player = new Player();
  readonly files = new OpenFiles((...given) => this.backend.save(...given));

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

  readonly view = signal<View>("source");
  readonly showsHeat = signal(true);
  readonly comparesFiles = signal(false);
  readonly selection = signal<Stretch & { line: number; column: number }>({
    path: "",
    start: 0,
    end: 0,
    line: 1,
    column: 1,
  });
  /** A request to the editor. */
  readonly revealed = signal<(Stretch & { takesFocus: boolean }) | undefined>(undefined);
  /** One that is "done" soon goes. The "outcome" of long work stays until an edit, since its reader may have looked away. */
  readonly notice = signal<{ text: string; kind: "busy" | "done" | "outcome" | "failed" } | undefined>(
    undefined,
  );
  private readonly chosenPath = signal<string | undefined>(undefined);

  /** The file in the editor. One of the kit or of a package has only the text that was compiled. */
  readonly active = computed(() => {
    const open = this.files.all.value;
    const entry = this.workspace.value?.entry;
    // A page is mostly a way to its script.
    const script = /\.html?$/i.test(entry ?? "") ? [...open.keys()].find(isScript) : undefined;
    for (const path of [this.chosenPath.value, script, entry, ...open.keys()]) {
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
          if (this.notice.peek()?.kind === "outcome") this.notice.value = undefined;
          this.advice.value = { items: [], isComplete: false };
        }),
      onMeasure: (measure) => {
        this.player.release();
        this.measure.value = measure;
      },
      onBuild: (build) => {
        batch(() => {
          this.build.value = build;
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
      onCapture: (format, percent) => {
        if (this.notice.peek()?.kind === "busy")
          this.notice.value = { text: recordingText(format, percent), kind: "busy" };
      },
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
    return shortName(this.workspace.peek()?.root ?? "/", path);
  }

  choose(path: string): void {
    this.revealed.value = undefined;
    this.chosenPath.value = path;
  }

  reveal(stretch: Stretch, takesFocus = true): void {
    this.choose(stretch.path);
    this.revealed.value = { ...stretch, takesFocus };
  }

  /** Shows what is being done, and then the work's last word or its failure. */
  async attempt(work: () => Promise<unknown>, doing?: string): Promise<void> {
    if (doing) this.notice.value = { text: doing, kind: "busy" };
    try {
      const text = await work();
      if (typeof text === "string") this.notice.value = { text, kind: doing ? "outcome" : "done" };
      else if (doing) this.notice.value = undefined;
    } catch (error) {
      this.notice.value = { text: error instanceof Error ? error.message : String(error), kind: "failed" };
    }
  }

  save(): Promise<void> {
    return this.attempt(async () => {
      const [path] = await this.files.saveAll();
      if (!path) return;
      this.choose(path);
      throw new Error(`${this.nameOf(path)} is not saved. Choose which version to keep.`);
    });
  }

  private compileEdits(): void {
    const drafts = computed(() => JSON.stringify(this.files.drafts.value));
    effect(() => {
      if (!drafts.value || !this.abilities.value) return undefined;
      // With no connection, the edits go with the next `open`.
      const compile = (): Promise<void> => this.backend.compile(this.files.drafts.peek()).catch(() => {});
      this.player.hold();
      const timer = setTimeout(compile, TYPING_MILLISECONDS);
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
        old && packed && old.revision !== packed.revision && !isSameSite(old.site, packed.site);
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
      const { place, side, isEndless } = fault;
      const message =
        side === "packed" && !isEndless ? `In the packed file: ${fault.message}` : fault.message;
      const located = place ? this.backend.locate(preview.revision, place).catch(() => undefined) : undefined;
      void Promise.resolve(located).then((position) => {
        if (this.player.fault.peek() === fault) this.fault.value = { message, position, isEndless };
      });
    });
  }
}

function isSameSite(first: Site, second: Site): boolean {
  const names = Object.keys({ ...first.files, ...second.files });
  return names.every((name) => {
    const [one, other] = [first.files[name]?.bytes, second.files[name]?.bytes];
    return one?.length === other?.length && one.every((byte, index) => byte === other[index]);
  });
}
