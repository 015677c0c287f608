import { type Action, type Cue, type Key, VIEWPORT } from "./protocol.ts";

/** Long enough for a game that looks at its keys once a frame, or less often. */
export const PRESS_FRAMES = 6;

export type Point = [x: number, y: number];

export const CENTRE: Point = [VIEWPORT.width / 2, VIEWPORT.height / 2];

/** Cues that are written one after another. */
export class Timeline {
  readonly cues: Cue[] = [];
  frame: number;

  constructor(frame: number) {
    this.frame = frame;
  }

  add(...actions: Action[]): void {
    for (const action of actions) this.cues.push({ frame: this.frame, ...action });
  }

  wait(frames: number): void {
    this.frame += frames;
  }

  moveTo([x, y]: Point): void {
    this.add({ action: "move", x, y });
  }

  keys(action: "keydown" | "keyup", keys: Key[]): void {
    for (const key of keys) this.add({ action, key });
  }

  hold(keys: Key[], frames: number): void {
    this.keys("keydown", keys);
    this.wait(frames);
    this.keys("keyup", keys);
    this.wait(2);
  }

  drag(from: Point, to: Point, frames: number, byTouch = false): void {
    for (let step = 0; step <= frames; step++, this.frame++) {
      const [x, y] = from.map((start, axis) => start + ((to[axis] - start) * step) / frames);
      this.add({ action: !byTouch ? "move" : step === 0 ? "touchstart" : "touchmove", x, y });
      if (step === 0 && !byTouch) this.add({ action: "down" });
      if (step === frames) this.add(byTouch ? { action: "touchend", x, y } : { action: "up" });
    }
  }
}
