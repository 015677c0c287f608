import { listen } from "../../verify/harness/patch.ts";
import { realNow } from "../../verify/harness/real-time.ts";
import { LOOP_GUARD, SOURCE_NAME } from "./names.ts";
import { type Fault, SLOW_ALLOWANCE } from "./protocol.ts";

/** The clock is read on one turn in this many. */
const TURNS_PER_LOOK = 64;
/** Real milliseconds for which an overdue demo is watched, to tell its endless loop from those inside it. */
const WATCH = 250;

/** Fewer turns than these may be honest work on a slow or busy machine, and get more time. */
const FEW_TURNS = 30_000_000;

const PLACE = new RegExp(`${SOURCE_NAME.replace(".", "\\.")}:(\\d+):(\\d+)`, "g");

export function reportErrors(report: (fault: Fault) => void): void {
  const tell = (thrown: unknown, fallback = ""): void => {
    const found = [...`${Object(thrown).stack} ${fallback}`.matchAll(PLACE)];
    const places = found.map(([, line, column]) => ({ line: Number(line), column: Number(column) }));
    report({ message: String(thrown), places, isEndless: false });
  };
  listen("error", (event) => {
    if (!(event instanceof ErrorEvent)) return;
    tell(event.error ?? event.message, `${event.filename}:${event.lineno}:${event.colno}`);
  });
  listen("unhandledrejection", (event) => tell((event as PromiseRejectionEvent).reason));
}

/** Ends a demo whose loops leave the page no time for anything else. */
export function guardLoops(patience: number, report: (fault: Fault) => void): void {
  // A message gets through as soon as the page is free, which promises alone don't make it.
  const { port1, port2 } = new MessageChannel();
  let busySince: number | undefined;
  let turns = 0;
  /** The turns of each loop while watching. A loop that is entered again has ended, so it counts as very many. */
  let watched: Map<number, number> | undefined;
  let watchedFor = 0;
  let lastBusy = 0;
  let isEnded = false;
  port1.onmessage = () => {
    busySince = watched = undefined;
    turns = 0;
  };

  function guard(loop: number): void {
    if (isEnded) throw new Error("The demo was stopped.");
    watched?.set(Math.abs(loop), (watched.get(Math.abs(loop)) ?? 0) + (loop < 0 ? 2 ** 32 : 1));
    if (++turns % TURNS_PER_LOOK !== 0) return;
    if (busySince === undefined) port2.postMessage(0);
    busySince ??= realNow();
    const busy = realNow() - busySince;
    // A long gap may be the system's doing, in which no loop has turned.
    watchedFor += Math.min(busy - lastBusy, WATCH / 2);
    lastBusy = busy;
    if (!watched && busy > patience + (turns < FEW_TURNS ? SLOW_ALLOWANCE : 0))
      [watched, watchedFor] = [new Map(), 0];
    if (!watched?.size || watchedFor < WATCH) return;
    const [[culprit]] = [...watched].sort(([, first], [, second]) => first - second);
    isEnded = true;
    const message = `This loop was still running after ${Math.floor(busy / 1000)} s, so the demo was stopped.`;
    report({ message, places: [{ loop: culprit }], isEndless: true });
    guard(loop);
  }
  Object.defineProperty(window, LOOP_GUARD, { value: guard });
}
