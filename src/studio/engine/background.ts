import { advise } from "../../compile/advice/advice.ts";
import type { Job } from "../../compile/job.ts";
import type { Workers } from "../../platform/platform.ts";
import type { Optimised } from "../../program/optimised.ts";
import type { Listener, Search } from "../backend.ts";
import type { Revision } from "./revision.ts";
import { searchOn } from "./search-on.ts";

/** The calm after an edit that the background work waits for. */
const CALM_MILLISECONDS = 700;

/** The work that nobody waits for: advice while it is looked at, and then the search. Any edit ends it. */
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
      if (!signal.aborted) this.listener.onSearch(Object.assign(revision.search, change));
    };
    const { frozen } = revision.inputs.project.options;
    const searches = this.searches && !frozen;
    if (frozen) revision.search.notice = 'The config says "frozen".';
    tell({ state: searches ? "waiting" : "off" });

    const workers: Workers = {
      run: async (task) => {
        signal.throwIfAborted();
        return this.workers.run(task, signal);
      },
    };
    const work = async (): Promise<void> => {
      if (this.advises) await this.advise(revision, workers, signal);
      if (!searches) return;
      tell({ state: "running" });
      await searchOn(revision, workers, {
        onResult: (result) => this.onResult(revision, result),
        onTick: tell,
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
    if (!best) return;
    const jobWith = (path: string, text: string): Promise<Job> => revision.jobWith(path, text, workers);
    revision.advice ??= await advise(
      { job: revision.job(workers), source: inputs.source, optimised: best, jobWith },
      { signal, onAdvice: (advice) => this.listener.onAdvice(advice, false) },
    );
    this.listener.onAdvice(revision.advice, true);
  }
}
