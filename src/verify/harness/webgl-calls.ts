// Traces WebGL's calls, and leaves out its draws in the frames that nobody pictures. A program that is too slow for the time
// allowed draws only a part of its pixels, which moves from frame to frame.
import type { Gauge, Setup } from "../../replay/protocol.ts";
import { clock } from "./clock.ts";
import { membersOf, wrapMethod } from "./patch.ts";
import { DRAW_METHODS, type Gl, readScreen } from "./pictures.ts";
import { realNow } from "./real-time.ts";
import { digests, frame, LONGEST_STREAK, mix, mixText, mixValues, trace, untraced } from "./trace.ts";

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

/** By the order in which the programs were first used. */
export const gauges: (Gauge | null)[] = [];

/** What the harness follows of a context. */
interface Pipeline {
  /** Its place in `gauges`. */
  program: number;
  framebuffer: object | null;
  /** A hash of all the data that it has been given, which any later draw may use. */
  uploads: number;
  /** The program reads its pixels, so they have to be there. */
  isRead: boolean;
}

const pipelines = new WeakMap<Gl, Pipeline>();
const programNumbers = new WeakMap<object, number>();

/** The last frame in which each was drawn into. */
const framebuffers = new WeakMap<object, { lastDrawn: number; streak: number }>();

function pipelineOf(gl: Gl): Pipeline {
  const pipeline = pipelines.get(gl) ?? { program: 0, framebuffer: null, uploads: 0, isRead: false };
  pipelines.set(gl, pipeline);
  return pipeline;
}

function numberOf(program: object): number {
  if (!programNumbers.has(program)) programNumbers.set(program, gauges.push(null) - 1);
  return programNumbers.get(program) ?? 0;
}

/** A texture that is drawn once in a while is shown for long after. */
function isDrawnAlways(framebuffer: object): boolean {
  const { lastDrawn = -2, streak: before = 0 } = framebuffers.get(framebuffer) ?? {};
  const streak = lastDrawn === clock.frame ? before : lastDrawn === clock.frame - 1 ? before + 1 : 0;
  framebuffers.set(framebuffer, { lastDrawn: clock.frame, streak });
  return streak > LONGEST_STREAK;
}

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
  const { program } = pipelineOf(gl);
  let gauge = gauges[program];
  if (!gauge) {
    const known = given?.[program];
    if (known) for (const share of TRIAL_SHARES.slice(0, known.trials)) drawPart(gl, share, draw);
    gauge = known ?? measure(gl, draw, longestDraw);
    gauges[program] = gauge;
  }
  const share = frame.isLooked ? gauge.looked : gauge.usual;
  if (share < 1) drawPart(gl, share, draw);
  else draw();
}

/** `hasDrawn`: some frame has tried to. `hasUnseenProgram`: the last one left out a program that has never been drawn. */
export const webgl = { hasDrawn: false, hasUnseenProgram: false };

export function traceWebgl(tracing: NonNullable<Setup["tracing"]>): void {
  function traceMethod(owner: object, name: string, contextOf: (self: object) => Gl): void {
    const call = mixText(0, name);
    const draws = DRAW_METHODS.test(name);
    const runsShaders = draws && name.startsWith("draw");
    const uploads = /^(buffer|(compressedT|t)ex)(Sub)?(Data|Image)/.test(name);
    // Where a whole number or a flag is wanted, whatever is false is 0.
    const takesFloats = /^(uniform.*f|vertexAttrib\d|clearColor|blendColor)/.test(name);
    wrapMethod(owner, name, (self, args, original) => {
      if (trace.isPaused) return original(...args);
      const gl = contextOf(self);
      const pipeline = pipelineOf(gl);
      if (name === "readPixels") {
        pipeline.isRead = true;
        return original(...args);
      }
      if (name === "useProgram" && args[0]) pipeline.program = numberOf(args[0]);
      if (name === "bindFramebuffer") pipeline.framebuffer = (args[1] as object | undefined) || null;
      const hash = mixValues(
        draws ? mix(call, pipeline.uploads) : call,
        takesFloats ? args : args.map((value) => value || 0),
      );
      trace.drawing = mix(trace.drawing, hash);
      if (uploads) pipeline.uploads = mix(pipeline.uploads, hash);
      if (!draws) return labelled(original(...args));

      webgl.hasDrawn = true;
      digests.set(gl.canvas, trace.drawing);
      const isKept = pipeline.framebuffer && !isDrawnAlways(pipeline.framebuffer);
      if (!frame.isPainted && !pipeline.isRead && !isKept) {
        webgl.hasUnseenProgram ||= runsShaders && !gauges[pipeline.program];
        return undefined;
      }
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
