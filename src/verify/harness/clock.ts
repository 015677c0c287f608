import { EPOCH, installDate } from "./date.ts";
import { wrapAccessor, wrapMethod } from "./patch.ts";
import { settle } from "./pending.ts";
import { realNow } from "./real-time.ts";

const HEAP = { usedJSHeapSize: 2 ** 24, totalJSHeapSize: 2 ** 25, jsHeapSizeLimit: 2 ** 31 };

/** As HTML has it: past five timers that set each other, one waits at least 4 ms. */
const FREE_DEPTH = 5;
const SHORTEST_WAIT = 4;

/** A step of more milliseconds than this is a leap. */
const LONGEST_FRAME = 100;

/** In a leap, a timer's second run falls in these last milliseconds, so that it draws the time that was leapt to. */
const LAST_ROUND = 17;

/** A callback that reads the clock more often than this is taken to wait for it, and sees it creep on. */
const FREE_READS = 2000;
const READS_PER_MILLISECOND = 100;

interface Timer {
  due: number;
  period?: number;
  run(): void;
  /** How many timers led to it: in all, and within the frame that is being played. */
  depth: number;
  round: number;
}

const { reportError, eval: evaluate } = window;
const timers = new Map<number, Timer>();
const frameCallbacks = new Map<number, FrameRequestCallback>();
let lastTimer = 0;
let lastFrameCallback = 0;
let lastOwnTimer = 0;
let running: Timer | undefined;
let reads = 0;
let creep = 0;

/** `now` is in virtual milliseconds. `busy` counts the real ones that the program's callbacks took. */
export const clock: { now: number; frame: number; busy: number; afterTask?(): void } = {
  now: 0,
  frame: 0,
  busy: 0,
};

/** The time as the program sees it. */
function readClock(): number {
  if (++reads > FREE_READS) creep += 1 / READS_PER_MILLISECOND;
  return clock.now + creep;
}

/** A timer of the harness. Its id is negative, so that the program can't clear it by chance. */
export function schedule(delay: number, run: () => void, period?: number): void {
  timers.set(--lastOwnTimer, { due: clock.now + delay, period, run, depth: 0, round: 0 });
}

/** Runs a callback of the program as a task of its own. */
export async function runTask(run: () => void): Promise<void> {
  const start = realNow();
  reads = 0;
  try {
    run();
  } catch (error) {
    reportError(error);
  }
  clock.busy += realNow() - start;
  await settle();
  clock.afterTask?.();
}

/**
 * Runs one frame: the timers that are due by `time`, and then the frame callbacks. In a leap, or unless `inFull`, a timer
 * runs at most twice, as a browser too runs short ones only as fast as it can.
 */
export async function advanceTo(time: number, inFull = false): Promise<void> {
  const rounds = inFull && time - clock.now < LONGEST_FRAME ? Number.POSITIVE_INFINITY : 2;
  const timeOf = ({ due, round }: Timer): number =>
    round === rounds - 1 ? Math.max(due, time - LAST_ROUND) : due;
  for (const timer of timers.values()) timer.round = 0;
  while (true) {
    let next: [number, Timer] | undefined;
    for (const entry of timers) {
      const [, timer] = entry;
      if (timer.due <= time && timer.round < rounds && (!next || timeOf(timer) < timeOf(next[1])))
        next = entry;
    }
    if (!next) break;
    clock.now = Math.max(clock.now, timeOf(next[1]));
    running = { ...next[1] };
    await fire(...next);
    running = undefined;
  }
  clock.now = time;
  await runFrameCallbacks();
}

/** When a timer is due that is set now. */
function timing(wait: number): Pick<Timer, "due" | "depth" | "round"> {
  const { depth = 0, round = -1 } = running ?? {};
  const due = clock.now + (depth > FREE_DEPTH ? Math.max(wait, SHORTEST_WAIT) : wait);
  return { due, depth: depth + 1, round: round + 1 };
}

export function hasLoneTurn(): boolean {
  return timers.size + frameCallbacks.size === 1 && [...timers.values()][0]?.period === undefined;
}

/** Runs the one timer or frame callback that is waiting, in no time. */
export async function runLoneTurn(): Promise<void> {
  const [timer] = timers;
  await (timer ? fire(...timer) : runFrameCallbacks());
}

function fire(id: number, timer: Timer): Promise<void> {
  if (timer.period === undefined) timers.delete(id);
  else Object.assign(timer, timing(timer.period));
  return runTask(timer.run);
}

async function runFrameCallbacks(): Promise<void> {
  for (const [id, callback] of [...frameCallbacks]) {
    if (frameCallbacks.delete(id)) await runTask(() => callback(clock.now + creep));
  }
}

function addTimer([handler, delay, ...args]: unknown[], repeats: boolean): number {
  const wait = Math.max(Number(delay) | 0, 0);
  const run =
    typeof handler === "function" ? () => Reflect.apply(handler, window, args) : scriptRunner(`${handler}`);
  timers.set(++lastTimer, { ...timing(wait), period: repeats ? wait : undefined, run });
  return lastTimer;
}

/** A timer's string is a script of its own: unlike under `eval`, its top-level `const` outlives it. */
function scriptRunner(text: string): () => void {
  // A worker has no script elements.
  if (!window.document) return () => evaluate(text);
  return () => {
    const script = Object.assign(document.createElement("script"), { text });
    (document.head ?? document.documentElement ?? document).appendChild(script).remove();
  };
}

export function installClock(): void {
  wrapMethod(window, "setTimeout", (_self, args) => addTimer(args, false));
  wrapMethod(window, "setInterval", (_self, args) => addTimer(args, true));
  wrapMethod(window, "requestIdleCallback", (_self, [callback]) =>
    addTimer([callback, 0, { didTimeout: false, timeRemaining: () => 0 }], false),
  );
  for (const name of ["clearTimeout", "clearInterval", "cancelIdleCallback"]) {
    wrapMethod(window, name, (_self, [id]) => void timers.delete(Math.max(Number(id) | 0, 0)));
  }
  wrapMethod(window, "requestAnimationFrame", (_self, [callback], original) => {
    // The browser's own function throws the right error.
    if (typeof callback !== "function") return original(callback);
    frameCallbacks.set(++lastFrameCallback, callback as FrameRequestCallback);
    return lastFrameCallback;
  });
  wrapMethod(window, "cancelAnimationFrame", (_self, [id]) => void frameCallbacks.delete(Number(id)));

  installDate(readClock);
  wrapMethod(Performance.prototype, "now", readClock);
  wrapAccessor(Performance.prototype, "timeOrigin", { get: () => EPOCH });
  // A decoder's tables would show in it.
  wrapAccessor(Performance.prototype, "memory", { get: () => HEAP });
  wrapAccessor(Event.prototype, "timeStamp", { get: readClock });
  wrapAccessor(window.AnimationTimeline?.prototype, "currentTime", { get: readClock });
}
