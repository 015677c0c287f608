import { advise } from "../../compile/advice/advice.ts";
import type { Job } from "../../compile/job.ts";
import type { Workers } from "../../platform/platform.ts";
import type { Optimised } from "../../program/optimised.ts";
import type { Listener, Search } from "../backend.ts";
import type { Revision } from "./revision.ts";
import { searchOn } from "./search-on.ts";

/** The calm after an edit that the background work waits for. */
const CALM_MILLISECONDS = 700;

/** The work that nobody waits for: the search, and after each gain the advice while it is looked at. Any edit ends it. */
export class Background {
  searches = true;
  advises = false;
  private readonly workers: Workers;
  private readonly listener: Listener;
  private readonly onResult: (revision: Revision, result: Optimised) => Promise<void>;
  private running = new AbortController();

  constructor(workers: Workers, listener: Listener, onResult: Background["onResult"]) {
    this.workers = workers;
    this.listener = listener;
    this.onResult = onResult;
  }

  stop(): void {
    this.running.abort();
  }

  start(revision: Revision): void {
    this.stop();
    this.running = new AbortController();
    const { signal } = this.running;
    const tell = (change: Partial<Search> = {}): void => {
      if (!signal.aborted) {
        Object.assign(revision.search, change);
        this.listener.onSearch(revision.searchNews);
      }
    };
    const { frozen } = revision.inputs.project.options;
    const searches = this.searches && !frozen && !revision.rests;
    if (frozen) revision.search.notice = 'The config says "frozen".';
    tell({ state: searches ? "waiting" : "off" });

    const workers: Workers = {
      run: async (task) => {
        signal.throwIfAborted();
        return this.workers.run(task, signal);
      },
    };
    const work = async (): Promise<void> => {
      // Against a size that no search has seen, a change's saving is mostly noise.
      const advise = (): Promise<void> => this.advise(revision, workers, signal);
      if (revision.isSearched || !searches) await advise();
      if (!searches) return;
      tell({ state: "running" });
      await searchOn(revision, workers, {
        onResult: (result) => this.onResult(revision, result),
        onTick: tell,
        onRound: advise,
      });
      tell({ state: "finished" });
    };
    const timer = setTimeout(() => {
      work().catch((error: Error) =>
        tell({ state: "finished", notice: `The search failed: ${error.message}` }),
      );
    }, CALM_MILLISECONDS);
    signal.addEventListener("abort", () => clearTimeout(timer));
  }

  private async advise(revision: Revision, workers: Workers, signal: AbortSignal): Promise<void> {
    const { best, inputs } = revision;
    if (!best || !this.advises) return;
    const jobWith = (path: string, text: string): Promise<Job> => revision.jobWith(path, text, workers);
    const advice =
      revision.advice ??
      (await advise(
        { job: revision.job(workers), source: inputs.source, optimised: best, jobWith },
        { signal, onAdvice: (advice) => this.listener.onAdvice(advice, false) },
      ));
    if (revision.best === best) revision.advice = advice;
    this.listener.onAdvice(advice, true);
  }
}
