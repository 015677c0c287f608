import type { BuildEvent } from "../compile/build.ts";
import { LARGE_SOURCE } from "../source/reader.ts";
import { startStopwatch } from "./stopwatch.ts";
import { printable, shortPath } from "./terminal.ts";

const REDRAW_MILLISECONDS = 100;
const LOG_MILLISECONDS = 30_000;
const ERASE_LINE = "\r\x1b[K";
const BAR_WIDTH = 20;

const ACTIVITIES = {
  verify: "Verifying in browsers… (Ctrl-C writes it unverified)",
  blame: "The result differs from its source. Looking for what to leave out…",
  hints: "Measuring what fragile tricks would save…",
};

export function progressBar(done: number): string {
  return "█".repeat(Math.round(Math.min(1, done) * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
}

export function progressText(event: BuildEvent, seconds: number): string {
  if (event.phase === "fit") {
    const { bytes, budget, unit, looks } = event;
    const step = looks ? `, comparing adjustment ${looks.done + 1} of ${looks.total}` : "";
    return `Adjusting constants to fit: ${bytes} of ${budget} ${unit}${step}… Ctrl-C keeps this.`;
  }
  if (event.phase !== "search") return ACTIVITIES[event.phase];
  if (!event.progress) return "Rewriting and packing…";
  const { best, packer, done } = event.progress;
  const left = done > 0 ? `, ${Math.ceil((seconds * Math.max(0, 1 - done)) / done)} s left` : "";
  return `${progressBar(done)} ${Math.ceil(best)} of ${event.budget} ${event.unit} (${packer})${left}. Ctrl-C keeps this.`;
}

export interface ProgressLine {
  show(event: BuildEvent): void;
  /** For a source that will keep this thread busy until the next event. */
  showLarge(path: string): void;
  clear(): void;
}

/** One line on standard error that is redrawn in place. Off a terminal there is none. */
export async function openLine(): Promise<{ (text: string): void; clear(): void } | undefined> {
  // A terminal that reports no size, as a container's may, would have every line clipped away.
  if (!process.stderr.isTTY || !process.stderr.rows) return undefined;
  const { createLogUpdate } = await import("log-update");
  // Hiding the cursor would install signal handlers, and Ctrl-C is ours.
  return createLogUpdate(process.stderr, { showCursor: true });
}

/** On a terminal it is redrawn in place. Elsewhere, as in a log, long work gets a line now and then. */
export async function openProgressLine(): Promise<ProgressLine> {
  const draw = await openLine();
  const milliseconds = draw ? 1000 : LOG_MILLISECONDS;
  const opened = Date.now();
  let phase = { name: "", start: opened };
  let drawnAt = 0;
  let text = "Reading the source…";
  let stopStopwatch: (() => void) | undefined;

  const redraw = (): void => {
    drawnAt = Date.now();
    const line = `[${Math.round((drawnAt - opened) / 1000)} s] ${text}`;
    if (draw) draw(line);
    else console.error(line);
  };
  const endWait = (): void => {
    stopStopwatch?.();
    if (stopStopwatch && draw) process.stderr.write(ERASE_LINE);
    stopStopwatch = undefined;
  };
  const timer = setInterval(() => stopStopwatch || redraw(), milliseconds).unref();
  if (draw) redraw();
  return {
    show(event) {
      const now = Date.now();
      const isNew = event.phase !== phase.name || stopStopwatch !== undefined;
      endWait();
      // A search may follow another, after a difference.
      if (isNew) phase = { name: event.phase, start: now };
      text = progressText(event, (now - phase.start) / 1000);
      if (draw && (isNew || now - drawnAt >= REDRAW_MILLISECONDS)) redraw();
    },
    showLarge(path) {
      endWait();
      text = `${printable(shortPath(path))} takes the source past ${LARGE_SOURCE / 2 ** 10} KB, so analysing it can take minutes.`;
      redraw();
      const [before, after] = [`${draw ? ERASE_LINE : ""}[`, ` s] Still analysing...${draw ? "" : "\n"}`];
      stopStopwatch = startStopwatch({ descriptor: 2, milliseconds, since: opened, before, after });
    },
    clear() {
      clearInterval(timer);
      endWait();
      draw?.clear();
    },
  };
}
