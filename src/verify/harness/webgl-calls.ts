// Traces WebGL's calls, and leaves out its draws in the frames that nobody pictures. A program that is too slow for the time
// allowed draws only a part of its pixels, which moves from frame to frame.
import type { Gauge, Setup } from "../replay.ts";
import { clock } from "./clock.ts";
import { membersOf, wrapMethod } from "./patch.ts";
import { DRAW_METHODS, type Gl, readScreen } from "./pictures.ts";
import { realNow } from "./real-time.ts";
import { digests, frame, mix, mixText, mixValues, significant, trace, untraced } from "./trace.ts";

/** They change nothing, or take a shader's text or names, which a build rewrites. */
const UNTRACED = /^(get|is|check|shaderSource|bindAttribLocation|transformFeedbackVaryings)/;

/** The shares of the pixels that a program is tried on. The first pays for compiling it, and the second for its vertices. */
const TRIAL_SHARES = [0, 0, 1 / 1024, 1 / 128, 1 / 16, 1 / 2];

/** Real milliseconds of a trial that tell enough. */
const LONG_TRIAL = 80;

/** A draw in an ordinary frame may take this share of what one may that is looked at. */
const USUAL_SHARE = 1 / 40;

/** Quicker draws are never cut down, since a busy machine can add as much to any. */
const QUICK_DRAW = 40;

export const gauges: Gauge[] = [];

const gaugeOfProgram = new WeakMap<object, Gauge>();
const programs = new WeakMap<Gl, object>();
const readFrom = new WeakSet<Gl>();

/** Draws inside a rectangle with this share of the viewport's area. */
function drawPart(gl: Gl, share: number, draw: () => void): void {
  const viewport: Int32Array = gl.getParameter(gl.VIEWPORT);
  const before: Int32Array = gl.getParameter(gl.SCISSOR_BOX);
  const wasScissored = gl.isEnabled(gl.SCISSOR_TEST);
  const [left, bottom, fullWidth, fullHeight] = wasScissored ? before : viewport;
  const [width, height] = [fullWidth, fullHeight].map((size) =>
    Math.min(size, Math.ceil(size * share ** 0.5) || 1),
  );
  // From the centre, in steps that cover the picture evenly.
  const [across, up] = [0.7549, 0.5698].map((step) => (0.5 + step * clock.frame) % 1);
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(left + (fullWidth - width) * across, bottom + (fullHeight - height) * up, width, height);
  draw();
  gl.scissor(before[0], before[1], before[2], before[3]);
  if (!wasScissored) gl.disable(gl.SCISSOR_TEST);
}

function timeTrial(gl: Gl, share: number, draw: () => void): number {
  const start = realNow();
  drawPart(gl, share, draw);
  readScreen(gl, 1, 1);
  return realNow() - start;
}

function measure(gl: Gl, draw: () => void, longestDraw: number): Gauge {
  const times: number[] = [];
  const spent = (): number => (times.length > 2 ? times[times.length - 1] - times[1] : 0);
  while (times.length < TRIAL_SHARES.length && spent() < LONG_TRIAL)
    times.push(timeTrial(gl, TRIAL_SHARES[times.length], draw));
  const whole = spent() / TRIAL_SHARES[times.length - 1];
  const within = (time: number): number => (whole < QUICK_DRAW ? 1 : Math.min(1, time / whole));
  return { trials: times.length, usual: within(longestDraw * USUAL_SHARE), looked: within(longestDraw) };
}

function drawGauged(
  gl: Gl,
  draw: () => void,
  { longestDraw, gauges: given }: NonNullable<Setup["tracing"]>,
): void {
  const program = programs.get(gl) ?? gl;
  let gauge = gaugeOfProgram.get(program);
  if (!gauge) {
    const known = given?.[gauges.length];
    if (known) for (const share of TRIAL_SHARES.slice(0, known.trials)) drawPart(gl, share, draw);
    gauge = known ?? measure(gl, draw, longestDraw);
    gaugeOfProgram.set(program, gauge);
    gauges.push(gauge);
  }
  const share = frame.isLooked ? gauge.looked : gauge.usual;
  if (share < 1) drawPart(gl, share, draw);
  else draw();
}

/** `hasDrawn`: some frame has tried to. */
export const webgl = { hasDrawn: false };

export function traceWebgl(tracing: NonNullable<Setup["tracing"]>): void {
  function traceMethod(owner: object, name: string, contextOf: (self: object) => Gl): void {
    const call = mixText(0, name);
    const draws = DRAW_METHODS.test(name);
    const runsShaders = draws && name.startsWith("draw");
    wrapMethod(owner, name, (self, args, original) => {
      if (trace.isPaused) return original(...args);
      const gl = contextOf(self);
      if (name === "useProgram") programs.set(gl, (args[0] as object | null) ?? gl);
      if (name === "readPixels") readFrom.add(gl);
      else trace.drawing = mixValues(mix(trace.drawing, call), significant(args));
      if (!draws) return labelled(original(...args));
      webgl.hasDrawn = true;
      digests.set(gl.canvas, trace.drawing);
      if (!frame.isPainted && !readFrom.has(gl)) return undefined;
      return untraced(() =>
        runsShaders ? drawGauged(gl, () => original(...args), tracing) : original(...args),
      );
    });
  }

  const extensions = new WeakSet<object>();
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const name of membersOf(prototype).methods) {
      if (!UNTRACED.test(name)) traceMethod(prototype, name, (gl) => gl as Gl);
    }
    wrapMethod(prototype as Gl, "getUniformLocation", (_gl, args, original) => {
      const location = original(...args) as object | null;
      if (location) digests.set(location, uniformNumber(String(args[1])));
      return location;
    });
    wrapMethod(prototype as Gl, "getExtension", (gl, args, original) => {
      const extension = original(...args) as object | null;
      if (!extension || extensions.has(extension)) return extension;
      extensions.add(extension);
      for (const name of membersOf(Object.getPrototypeOf(extension)).methods) {
        if (!UNTRACED.test(name)) traceMethod(extension, name, () => gl);
      }
      return extension;
    });
  }
}

let made = 0;

/** A buffer, a texture or the like is known by when it was made. */
function labelled(result: unknown): unknown {
  if (typeof result === "object" && result !== null) digests.set(result, ++made);
  return result;
}

const uniformNames = new Map<string, number>();

/** A uniform is known by when its name first came up, since a build shortens the name. */
function uniformNumber(name: string): number {
  if (!uniformNames.has(name)) uniformNames.set(name, uniformNames.size);
  return uniformNames.get(name) ?? 0;
}
