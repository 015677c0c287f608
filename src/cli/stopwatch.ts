// Shows the time passing while the main thread is too busy to run a timer.
import { Worker } from "node:worker_threads";

/** It writes the seconds between `before` and `after`. Those have to be ASCII, for a Windows console's sake. */
export interface Ticks {
  descriptor: number;
  milliseconds: number;
  /** By `Date.now`. */
  since: number;
  before: string;
  after: string;
}

// A worker's own `process.stderr` goes through the main thread.
const THREAD = `const { stop, descriptor, milliseconds, since, before, after } = require("node:worker_threads").workerData;
while (Atomics.wait(stop, 0, 0, milliseconds) === "timed-out")
  require("node:fs").writeSync(descriptor, before + Math.round((Date.now() - since) / 1000) + after);`;

/** Gives the function that stops it. */
export function startStopwatch(ticks: Ticks): () => void {
  const stop = new Int32Array(new SharedArrayBuffer(4));
  // A stream that can't be written is no reason to end a build.
  new Worker(THREAD, { eval: true, execArgv: [], workerData: { ...ticks, stop } })
    .on("error", () => {})
    .unref();
  return () => {
    Atomics.store(stop, 0, 1);
    Atomics.notify(stop, 0);
  };
}
