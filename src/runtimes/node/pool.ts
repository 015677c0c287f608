import { Tinypool } from "tinypool";
import { MORE_MEMORY, type Workers } from "../../platform/platform.ts";
import { InputError } from "../../text/input-error.ts";
import { resultOf } from "../result-of.ts";

/** More threads than this start only when there is work for them. */
const EAGER_THREADS = 4;
const STACK_MEGABYTES = 64;
const IDLE_MILLISECONDS = 60_000;

export class Pool implements Workers {
  private readonly threads: Tinypool;
  private readonly watched = new WeakSet<object>();

  constructor(jobs: number, eager = EAGER_THREADS) {
    this.threads = new Tinypool({
      filename: new URL("./worker.js", import.meta.url).href,
      minThreads: Math.min(jobs, eager),
      maxThreads: jobs,
      idleTimeout: IDLE_MILLISECONDS,
      resourceLimits: { stackSizeMb: STACK_MEGABYTES },
      // Flags meant for the main script, such as --eval's --input-type, would stop a thread from starting.
      execArgv: [],
    });
    // A thread that dies with no task in hand is replaced, and nothing is lost.
    this.threads.on("error", () => {});
  }

  async run(task: unknown, signal?: AbortSignal): Promise<unknown> {
    const reply = this.threads.run(task, { signal });
    this.watchForExits();
    return resultOf(await reply.catch(explain));
  }

  /** The pool hears of a thread's errors but not of its end, and would wait for its task for ever. */
  private watchForExits(): void {
    for (const thread of this.threads.threads.filter((thread) => !this.watched.has(thread))) {
      this.watched.add(thread);
      thread.once("exit", (status) => {
        const isUnexpected = this.threads.threads.includes(thread);
        if (isUnexpected) thread.emit("error", new Error(`A search thread ended with status ${status}.`));
      });
    }
  }

  close(): Promise<void> {
    return this.threads.destroy();
  }
}

function explain(error: NodeJS.ErrnoException): never {
  if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
  throw new InputError(`A search thread ran out of memory. Try --effort quick, or ${MORE_MEMORY}`);
}
