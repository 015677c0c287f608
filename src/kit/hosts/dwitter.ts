// Dwitter gives a canvas of 1920 by 1080 and its 2D context, and calls `userFunction` with the time for each frame.
import type { Draw } from "../timers.ts";

declare let userFunction: Draw;
declare const t: number;

export { stage, webglStage } from "./canvas.ts";

/** The program is the body of that function. `draw` takes its place, so that the rest runs once and state lasts. */
export function loop(draw: Draw): void {
  // biome-ignore lint/suspicious/noAssignInExpressions: the name is too long to say twice.
  (userFunction = draw)(t);
}
