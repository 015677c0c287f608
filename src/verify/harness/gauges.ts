// A shader that is too slow for the time allowed does only a part of its work. WebGL and WebGPU share the measuring.
import type { Gauge, Setup } from "../../replay/protocol.ts";
import { clock } from "./clock.ts";
import { realNow } from "./real-time.ts";
import { frame, LONGEST_STREAK } from "./trace.ts";

export type Tracing = NonNullable<Setup["tracing"]>;

export type Rectangle = [left: number, top: number, width: number, height: number];

/** The shares of the pixels that a program is tried on. The first pays for compiling it, and the second for its vertices. */
const TRIAL_SHARES = [0, 0, 1 / 1024, 1 / 128, 1 / 16, 1 / 2];

/** Real milliseconds of a trial that tell enough. */
const LONG_TRIAL = 80;

/** A draw in an ordinary frame may take this share of what one may that is looked at. */
const USUAL_SHARE = 1 / 40;

/** Quicker draws are never cut down, since a busy machine can add as much to any. */
const QUICK_DRAW = 40;

/** By the order in which the programs were first used. */
export const gauges: (Gauge | null)[] = [];

/** `hasDrawn`: some frame has tried to. `hasUnseenProgram`: the last one left out a program that has never been drawn. */
export const shading = { hasDrawn: false, hasUnseenProgram: false };

const programNumbers = new WeakMap<object, number>();

/** A program's or a pipeline's place in `gauges`. */
export function numberOf(program: object): number {
  if (!programNumbers.has(program)) programNumbers.set(program, gauges.push(null) - 1);
  return programNumbers.get(program) ?? 0;
}

const streaks = new WeakMap<object, { lastDrawn: number; streak: number }>();

/** Notes a draw by or into `owner`. What is drawn once in a while is shown for long after, and can't be left out. */
export function isDrawnAlways(owner: object): boolean {
  const { lastDrawn = -2, streak: before = 0 } = streaks.get(owner) ?? {};
  const streak = lastDrawn === clock.frame ? before : lastDrawn === clock.frame - 1 ? before + 1 : 0;
  streaks.set(owner, { lastDrawn: clock.frame, streak });
  return streak > LONGEST_STREAK;
}

const firstReads = new WeakMap<object, number>();
const readAgain = new WeakSet<object>();

/** Notes that the program reads back what a context or a device has made. */
export function noteRead(owner: object): void {
  if (!firstReads.has(owner)) firstReads.set(owner, clock.frame);
  if (firstReads.get(owner) !== clock.frame) readAgain.add(owner);
}

/** Then every frame has to be drawn. Reads in just one frame are those of a synth or a table. */
export function keepsReading(owner: object): boolean {
  return readAgain.has(owner) || firstReads.get(owner) === clock.frame;
}

/** A rectangle with this share of the area. From frame to frame it leaves the centre, in steps that cover the picture evenly. */
export function partOf([left, top, fullWidth, fullHeight]: Iterable<number>, share: number): Rectangle {
  const [width, height] = [fullWidth, fullHeight].map((size) =>
    Math.min(size, Math.ceil(size * share ** 0.5) || 1),
  );
  const [across, down] = [0.7549, 0.5698].map((step) => (0.5 + step * clock.frame) % 1);
  return [
    Math.trunc(left + (fullWidth - width) * across),
    Math.trunc(top + (fullHeight - height) * down),
    width,
    height,
  ];
}

export interface Trial {
  /** Does this share of the work. */
  run(share: number): void;
  /** Returns once it is done. */
  wait(): void;
}

function measure({ run, wait }: Trial, longestDraw: number): Gauge {
  const times: number[] = [];
  const spent = (): number => (times.length > 2 ? times[times.length - 1] - times[1] : 0);
  while (times.length < TRIAL_SHARES.length && spent() < LONG_TRIAL) {
    const start = realNow();
    run(TRIAL_SHARES[times.length]);
    wait();
    times.push(realNow() - start);
  }
  const whole = spent() / TRIAL_SHARES[times.length - 1];
  const within = (time: number): number => (whole < QUICK_DRAW ? 1 : Math.min(1, time / whole));
  return { trials: times.length, usual: within(longestDraw * USUAL_SHARE), looked: within(longestDraw) };
}

/** The share of its work that a program may do in this frame. It is tried out when it is first used. */
export function shareFor(program: number, trial: Trial, { longestDraw, gauges: given }: Tracing): number {
  let gauge = gauges[program];
  if (!gauge) {
    const known = given?.[program];
    if (known) for (const share of TRIAL_SHARES.slice(0, known.trials)) trial.run(share);
    gauge = known ?? measure(trial, longestDraw);
    gauges[program] = gauge;
  }
  return frame.isLooked ? gauge.looked : gauge.usual;
}
