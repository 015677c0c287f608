import { basename, extname, resolve } from "pathe";
import { readInputs } from "../../compile/inputs.ts";
import type { Options } from "../../compile/options.ts";
import { type BuildOptions, openProject } from "../../compile/project.ts";
import type { Platform, Workers } from "../../platform/platform.ts";
import { kitFileName } from "../../program/kit-paths.ts";
import type { Optimised } from "../../program/optimised.ts";
import type { AwaitedFiles } from "../../source/reader.ts";
import { targets } from "../../targets/index.ts";
import { InputError, type Position } from "../../text/input-error.ts";
import type {
  Abilities,
  Backend,
  CaptureFormat,
  CodePlace,
  Contents,
  Download,
  Drafts,
  FitOutcome,
  Intake,
  Listener,
  SaveOutcome,
  Settings,
  Verification,
} from "../backend.ts";
import { takeFiles, takeText } from "../intake/intake.ts";
import { coalesced } from "../turns.ts";
import { Background } from "./background.ts";
import { contestOf } from "./contests.ts";
import type { Delivery } from "./deliver.ts";
import { Orders } from "./orders.ts";
import { ProjectStore } from "./project-store.ts";
import { Revision } from "./revision.ts";
import { Solutions } from "./solutions.ts";
import { inStudioWords } from "./wording.ts";

/** Flags that win over the config. */
export type StudioFlags = Pick<Options, "target" | "define" | "external">;

export interface EngineOptions extends StudioFlags {
  /** Edits are built on its `workers(1)`. */
  platform: Platform;
  /** The real path of a source file, or of a folder that holds `bytekiln.json`. */
  entry: string;
  /** The project's, where it is not its folder's. */
  name?: string;
  /** For the search and the advice. With threads of their own, an edit never waits for them. */
  searchWorkers?: Workers;
  /** Files outside the project that it may import. */
  imported?: string[];
  /** Told the files that a build read, and the lock. Call `refresh` when one changes. */
  onInputs?(paths: string[], awaited?: AwaitedFiles[]): void;
}

/** The frames on show may be a few revisions behind. */
const RECENT_REVISIONS = 8;
/** Edits closer together than this count as one, so that a typed word or a drag shows its whole change. */
const RUN_MILLISECONDS = 1500;

/** A demo that starts anew takes the processor from the size, so it waits for that, but no longer than this. */
const PREVIEW_WAIT_MILLISECONDS = 350;

/** The studio's backend, for one window onto one project, on any platform. It turns edits into revisions. */
export class Engine implements Backend {
  private readonly options: EngineOptions;
  private readonly listener: Listener;
  private readonly background: Background;
  private readonly orders: Orders;
  private readonly solutions = new Solutions();
  private readonly workers: Workers;
  private readonly closing = new AbortController();
  /** From `open` on. */
  private store!: ProjectStore;
  private drafts: Drafts = {};
  private settings: Settings = {};
  /** How many pastes and drops are being read. */
  private intakes = 0;
  private recent: Revision[] = [];
  /** Runs while the latest revision's preview waits for its size. */
  private previewTimer: ReturnType<typeof setTimeout> | undefined;
  /** Undefined while the source does not build. */
  private current: Revision | undefined;
  private readonly lastEdit: { time: number; sizeBefore?: number } = { time: 0 };

  constructor(options: EngineOptions, listener: Listener) {
    this.options = options;
    this.listener = listener;
    this.workers = options.searchWorkers ?? options.platform.workers();
    this.background = new Background(this.workers, listener, async (revision, result) => {
      if (revision.rests) return;
      // The lock is looked at now, so that its new record isn't taken for news after the next edit.
      await this.accept(revision, result).then(this.followLock);
    });
    this.orders = new Orders(listener, {
      settled: () => this.settled(),
      accept: (revision, result) => this.accept(revision, result),
      pause: () => this.background.stop(),
      resume: () => this.resume(),
    });
  }

  async open(drafts: Drafts, settings?: Settings): Promise<Abilities> {
    const { platform, entry } = this.options;
    this.store = await ProjectStore.open(platform.files, entry, this.listener, this.options);
    void this.compile(drafts, settings);
    const hasBrowsers = platform.openCamera !== undefined;
    return {
      verify: hasBrowsers,
      capture: hasBrowsers ? ["gif", "webm", "wav"] : [],
      contests: targets.map(contestOf),
    };
  }

  compile(drafts: Drafts, settings: Settings = {}): Promise<void> {
    this.drafts = drafts;
    this.settings = settings;
    return this.build();
  }

  /** Reads the files again, and builds if they or the lock have changed. */
  refresh(): Promise<void> {
    // A change may come before the window has opened the project.
    if (!this.store) return Promise.resolve();
    this.store.forgetListing();
    return this.build();
  }

  close(): void {
    clearTimeout(this.previewTimer);
    this.closing.abort();
    this.background.stop();
  }

  async save(path: string, text: string, base: string | undefined): Promise<SaveOutcome> {
    const outcome = await this.worded(() => this.store.save(path, text, base));
    void this.build();
    return outcome;
  }

  setAside(path: string, text: string, note: string): Promise<void> {
    return this.worded(() => this.store.setAside(path, text, note));
  }

  add(files: Contents): Promise<void> {
    return this.worded(() => this.store.add(files).then(() => this.reload()));
  }

  rename(from: string, to: string): Promise<void> {
    return this.worded(() => this.store.rename(from, to).then(() => this.reload()));
  }

  remove(path: string): Promise<void> {
    return this.worded(() => this.store.remove(path).then(() => this.reload()));
  }

  contents(): Promise<Contents> {
    return this.store.contents();
  }

  takeText(text: string, contest?: string): Promise<Intake> {
    return this.beforeSearch(() => takeText(text, contest, this.options.platform));
  }

  takeFiles(files: Contents): Promise<Intake | undefined> {
    return this.beforeSearch(() => takeFiles(files, this.options.platform));
  }

  async setSearching(isOn: boolean): Promise<void> {
    this.background.searches = isOn;
    if (this.current) {
      this.current.rounds.fruitless = 0;
      this.current.rests = false;
    }
    this.resume();
  }

  async setAdvising(isOn: boolean): Promise<void> {
    if (isOn === this.background.advises) return;
    this.background.advises = isOn;
    if (!this.current?.advice) this.resume();
  }

  async locate(revision: number, places: CodePlace[]): Promise<Position | undefined> {
    const preview = this.recent.find(({ number }) => number === revision)?.preview;
    const positions = places.flatMap((place) => preview?.locate(place) ?? []);
    return positions.find(({ file }) => !kitFileName(file) && this.store.files.owns(file)) ?? positions[0];
  }

  recall(time: number): Promise<Drafts> {
    return this.store.recall(time);
  }

  download(): Promise<Download> {
    return this.worded(() => this.orders.download());
  }

  async verify(): Promise<Verification> {
    const verification = await this.worded(() => this.orders.verify());
    return { ...verification, notes: verification.notes.map((note) => this.inWords(note)) };
  }

  capture(format: CaptureFormat): Promise<Download> {
    return this.worded(() => this.orders.capture(format));
  }

  async fit(): Promise<FitOutcome> {
    const { similarity, notice } = await this.worded(() => this.orders.fit());
    return { similarity, notice: notice && this.inWords(notice) };
  }

  async stopFit(): Promise<void> {
    this.orders.stopFit();
  }

  switchFitEdit(key: string, isOn: boolean): Promise<void> {
    return this.worded(() => this.orders.switchFitEdit(key, isOn));
  }

  private async build(): Promise<void> {
    await this.load();
    await this.measure();
    await this.followLock();
  }

  /** Resolves once the app has been told of the files, which is long before their size. */
  private async reload(): Promise<void> {
    await this.load();
    void this.build();
  }

  /** The flags, over a lone file's settings. */
  private get given(): BuildOptions {
    const { entry, target, define, external } = this.options;
    const { root } = this.store.files;
    const own = this.store.config ? {} : this.settings;
    return {
      ...own,
      entry: own.entry ? resolve(root, own.entry) : entry,
      assets: own.assets?.map((path) => resolve(root, path)),
      target: target ?? own.target,
      external: external ?? own.external,
      define,
    };
  }

  /** Reading is quick and packing may not be, so each goes at its own pace. */
  private readonly load = coalesced(async () => {
    const { platform, target, onInputs } = this.options;
    const { given } = this;
    let used: string[] = [];
    const { drafts, store } = this;
    const texts = new Map<string, string>();
    const files = store.files.withDrafts(drafts, texts);
    const follow = (paths: string[], awaited?: AwaitedFiles[]): void => {
      used = paths;
      for (const path of paths) if (store.files.owns(path)) store.known.add(path);
      onInputs?.([...paths, ...store.known], awaited);
    };
    try {
      const inputs = await readInputs(given, { ...platform, files }, { onInputs: follow });
      if (inputs.project.lockPath) onInputs?.([inputs.project.lockPath]);
      await store.tellWorkspace(inputs.project, used, target);
      if (this.current?.isOf(given, texts)) return await this.keep(this.current);
      this.noteEdit();
      const number = (this.recent.at(-1)?.number ?? 0) + 1;
      this.current = new Revision(number, given, { ...inputs, texts }, (more) => ({
        ...platform,
        files: store.files.withDrafts({ ...drafts, ...more }),
      }));
      this.current.before = this.lastEdit.sizeBefore;
      this.recent = [...this.recent, this.current].slice(-RECENT_REVISIONS);
      clearTimeout(this.previewTimer);
      this.previewTimer = setTimeout(() => this.showPreview(), PREVIEW_WAIT_MILLISECONDS);
    } catch (error) {
      const project = await openProject(given, files).catch(() => undefined);
      await store.tellWorkspace(project, used, target);
      this.fail(error);
    }
  });

  private readonly measure = coalesced(async () => {
    const revision = this.current;
    if (!revision || revision.best) return;
    const tellSize = (size: number): void => {
      this.listener.onMeasure({ revision: revision.number, size, before: revision.before });
      if (revision !== this.current) throw new InputError("The source has changed since.");
      this.showPreview();
    };
    try {
      const result = await revision
        .first(await this.solutions.startsFor(revision), tellSize)
        .catch((error) => {
          if (error instanceof InputError) throw error;
          // Decisions from a lock may be anything.
          return revision.replay([]);
        });
      revision.offer(result);
      if (revision === this.current) this.showPreview();
      this.listener.onBuild(revision.describe(result));
      if (revision === this.current) this.resume();
      await this.keep(revision);
    } catch (error) {
      if (revision === this.current) this.fail(error);
    }
  });

  private readonly followLock = coalesced(async () => {
    const revision = this.current;
    const news = revision?.best && (await this.solutions.newsFor(revision));
    if (!revision || !news) return;
    // Decisions from a lock may be anything.
    const result = await revision.replay(news.starts).catch(() => undefined);
    // Not sooner, or the record would pass for one that no longer gives its size, and be replaced.
    revision.lockedSize = revision.search.locked = news.size;
    if (!result || !(revision.isBeatenBy(result) || revision.isWarnedBy(result.solution)))
      return this.keep(revision);
    // Only a build verifies, so the lock's word on what to go without stands, whatever that costs.
    revision.best = revision.fitEdits = undefined;
    await this.accept(revision, result);
    revision.rounds.fruitless = 0;
    if (revision === this.current) this.resume();
  });

  private showPreview(): void {
    if (this.previewTimer === undefined) return;
    clearTimeout(this.previewTimer);
    this.previewTimer = undefined;
    const latest = this.recent.at(-1) as Revision;
    this.listener.onPreview({ revision: latest.number, site: latest.preview.site });
  }

  /** A decoder needs the search's threads, and someone waits for it. */
  private async beforeSearch<Result>(work: () => Promise<Result>): Promise<Result> {
    this.intakes++;
    this.background.stop();
    try {
      return await work();
    } finally {
      this.intakes--;
      this.resume();
    }
  }

  private resume(): void {
    if (this.intakes > 0) return;
    if (this.current?.best && !this.closing.signal.aborted) this.background.start(this.current);
  }

  private noteEdit(): void {
    this.background.stop();
    const { lastEdit, current } = this;
    current?.superseded.abort(new InputError("The source has changed since, so that was called off."));
    const isNewRun =
      performance.now() - lastEdit.time > RUN_MILLISECONDS || lastEdit.sizeBefore === undefined;
    if (isNewRun && current?.best) lastEdit.sizeBefore = current.size;
    lastEdit.time = performance.now();
  }

  private fail(error: unknown): void {
    this.showPreview();
    this.noteEdit();
    this.current = undefined;
    const isInput = error instanceof InputError;
    const message = isInput ? this.inWords(error.message) : `A fault in bytekiln: ${error}`;
    this.listener.onProblem({ message, position: isInput ? error.position : undefined });
  }

  private async accept(revision: Revision, result: Optimised): Promise<void> {
    if (revision.offer(result) && revision === this.current) this.listener.onBuild(revision.describe(result));
    if (revision.best) await this.solutions.remember(revision, revision.best.solution);
    await this.keep(revision);
  }

  private async keep(revision: Revision): Promise<void> {
    await this.store.keep(revision).catch((error: Error) => {
      revision.search.notice = error.message;
    });
    if (revision === this.current) this.listener.onSearch(revision.searchNews);
  }

  private async settled(): Promise<Delivery> {
    // An edit that comes meanwhile makes a revision that is not packed yet.
    do await this.build();
    while (this.current && !this.current.best);
    const revision = this.current;
    if (!revision?.best) throw new InputError("The source does not build.");
    const { entry, name = this.store.config ? basename(entry) : basename(entry, extname(entry)) } =
      this.options;
    return { revision, best: revision.best, name, workers: this.workers, signal: this.closing.signal };
  }

  private inWords(message: string): string {
    return inStudioWords(message, this.store.files.root);
  }

  private worded<Result>(work: () => Promise<Result>): Promise<Result> {
    return work().catch((error: Error) => {
      throw new InputError(this.inWords(error.message));
    });
  }
}
