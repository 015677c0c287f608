import type { Workers } from "../../platform/platform.ts";
import { type Reply, resultOf } from "../result-of.ts";

/** Web workers that run `worker-main.ts`, one task at a time each. They start as tasks call for them. */
export class Pool implements Workers {
  private readonly script: URL;
  private readonly all = new Set<Worker>();
  private readonly idle: Worker[] = [];
  private readonly waiting: (() => void)[] = [];
  private vacancies: number;

  constructor(script: URL, jobs: number) {
    this.script = script;
    this.vacancies = jobs;
  }

  async run(task: unknown, signal?: AbortSignal): Promise<unknown> {
    if (this.vacancies-- <= 0) await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      signal?.throwIfAborted();
      return resultOf(await this.ask(task, signal));
    } finally {
      this.vacancies++;
      this.waiting.shift()?.();
    }
  }

  close(): void {
    for (const worker of this.all) worker.terminate();
  }

  private async ask(task: unknown, signal: AbortSignal | undefined): Promise<Reply> {
    const worker = this.idle.pop() ?? new Worker(this.script, { type: "module" });
    this.all.add(worker);
    const done = new AbortController();
    try {
      const reply = await new Promise<Reply>((resolve, reject) => {
        signal?.addEventListener("abort", () => reject(signal.reason), { signal: done.signal });
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = (event) => {
          event.preventDefault();
          reject(new Error(event.message ?? "A worker could not be loaded"));
        };
        worker.postMessage(task);
      });
      this.idle.push(worker);
      return reply;
    } catch (error) {
      worker.terminate();
      this.all.delete(worker);
      throw error;
    } finally {
      done.abort();
    }
  }
}
