// Traces WebGL's calls, and leaves out its draws in the frames that nobody pictures. A program that is too slow for the time
// allowed draws only a part of its pixels, which moves from frame to frame.
import {
  gauges,
  isDrawnAlways,
  keepsReading,
  noteRead,
  numberOf,
  partOf,
  shading,
  shareFor,
  type Tracing,
} from "./gauges.ts";
import { membersOf, wrapMethod } from "./patch.ts";
import { DRAW_METHODS, type Gl, readScreen } from "./pictures.ts";
import { digests, frame, labelled, mix, mixText, mixValues, trace, untraced } from "./trace.ts";

/** They change nothing, or take a shader's text or names, which a build rewrites. */
const UNTRACED = /^(get|is|check|shaderSource|bindAttribLocation|transformFeedbackVaryings)/;

/** What the harness follows of a context. */
interface Pipeline {
  /** Its place in `gauges`. */
  program: number;
  framebuffer: object | null;
  /** A hash of all the data that it has been given, which any later draw may use. */
  uploads: number;
}

const pipelines = new WeakMap<Gl, Pipeline>();

function pipelineOf(gl: Gl): Pipeline {
  const pipeline = pipelines.get(gl) ?? { program: 0, framebuffer: null, uploads: 0 };
  pipelines.set(gl, pipeline);
  return pipeline;
}

/** Draws inside a rectangle with this share of the viewport's area. */
function drawPart(gl: Gl, share: number, draw: () => void): void {
  const viewport: Int32Array = gl.getParameter(gl.VIEWPORT);
  const before: Int32Array = gl.getParameter(gl.SCISSOR_BOX);
  const wasScissored = gl.isEnabled(gl.SCISSOR_TEST);
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(...partOf(wasScissored ? before : viewport, share));
  draw();
  gl.scissor(before[0], before[1], before[2], before[3]);
  if (!wasScissored) gl.disable(gl.SCISSOR_TEST);
}

function drawGauged(gl: Gl, draw: () => void, tracing: Tracing): void {
  const run = (share: number): void => drawPart(gl, share, draw);
  const share = shareFor(pipelineOf(gl).program, { run, wait: () => readScreen(gl, 1, 1) }, tracing);
  if (share < 1) run(share);
  else draw();
}

export function traceWebgl(tracing: Tracing): void {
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
        noteRead(gl);
        return original(...args);
      }
      if (name === "useProgram" && args[0]) pipeline.program = numberOf(args[0]);
      if (name === "bindFramebuffer") pipeline.framebuffer = (args[1] as object | undefined) || null;
      const hash = mixValues(
        draws ? mix(call, pipeline.uploads) : call,
        takesFloats ? args : args.map((value) => value || 0),
      );
      trace.webgl = mix(trace.webgl, hash);
      if (uploads) pipeline.uploads = mix(pipeline.uploads, hash);
      if (!draws) return labelled(original(...args));

      shading.hasDrawn = true;
      digests.set(gl.canvas, trace.webgl);
      const isKept = pipeline.framebuffer && !isDrawnAlways(pipeline.framebuffer);
      if (!frame.isPainted && !keepsReading(gl) && !isKept) {
        shading.hasUnseenProgram ||= runsShaders && !gauges[pipeline.program];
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

const uniformNames = new Map<string, number>();

/** A uniform is known by when its name first came up, since a build shortens the name. */
function uniformNumber(name: string): number {
  if (!uniformNames.has(name)) uniformNames.set(name, uniformNames.size);
  return uniformNames.get(name) ?? 0;
}
