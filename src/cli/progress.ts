import type { BuildEvent } from "../compile/build.ts";

const REDRAW_MILLISECONDS = 100;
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
  if (!event.progress) return "Searching…";
  const { best, packer, done } = event.progress;
  const left = done > 0 ? `, ${Math.ceil((seconds * Math.max(0, 1 - done)) / done)} s left` : "";
  return `${progressBar(done)} ${Math.ceil(best)} of ${event.budget} ${event.unit} (${packer})${left}. Ctrl-C keeps this.`;
}

export interface ProgressLine {
  show(event: BuildEvent): void;
  clear(): void;
}

/** One line on standard error that is redrawn in place. Off a terminal there is none. */
export async function openLine(): Promise<{ (text: string): void; clear(): void } | undefined> {
  if (!process.stderr.isTTY) return undefined;
  const { createLogUpdate } = await import("log-update");
  // Hiding the cursor would install signal handlers, and Ctrl-C is ours.
  return createLogUpdate(process.stderr, { showCursor: true });
}

export async function openProgressLine(): Promise<ProgressLine | undefined> {
  const draw = await openLine();
  if (!draw) return undefined;
  // Unpacking a finished entry, or a page with a whole library in it, takes a while before the first event.
  draw("Reading the source…");
  let start = performance.now();
  let drawn = { at: 0, phase: "" };
  return {
    show(event) {
      const now = performance.now();
      if (event.phase === drawn.phase && now - drawn.at < REDRAW_MILLISECONDS) return;
      // A search may follow another, after a difference.
      if (event.phase !== drawn.phase) start = now;
      drawn = { at: now, phase: event.phase };
      draw(progressText(event, (now - start) / 1000));
    },
    clear: () => draw.clear(),
  };
}
