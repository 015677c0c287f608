import type { Picture } from "../replay.ts";
import { clock } from "./clock.ts";
import { hashWords, toBase64 } from "./encoding.ts";
import { wrapMethod } from "./patch.ts";

type Gl = WebGLRenderingContext;

interface GlState {
  /** The program did not ask for `preserveDrawingBuffer`, and so counts on a clear buffer each frame. */
  clearsItself: boolean;
  lastDrawn?: number;
}

const DRAW_METHODS = [
  "clear",
  "drawArrays",
  "drawElements",
  "drawArraysInstanced",
  "drawElementsInstanced",
  "drawRangeElements",
  "blitFramebuffer",
];

const OPAQUE_BLACK = 0xff << 24;

const contexts = new WeakMap<HTMLCanvasElement, object>();
const glStates = new WeakMap<object, GlState>();

/** Base64 RGBA of the WebGL pictures taken so far, by hash. */
export const pixels: Record<string, string> = {};

export function installPictures(): void {
  wrapMethod(HTMLCanvasElement.prototype, "getContext", (canvas, args, original) => {
    const isWebgl = String(args[0]).includes("webgl");
    const options: WebGLContextAttributes = Object(args[1]);
    // Otherwise the browser wipes the picture whenever it happens to paint.
    const context = isWebgl
      ? original(args[0], { ...options, preserveDrawingBuffer: true })
      : original(...args);
    if (context && !contexts.has(canvas)) {
      contexts.set(canvas, context);
      if (isWebgl) glStates.set(context, { clearsItself: !options.preserveDrawingBuffer });
    }
    return context;
  });

  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const name of DRAW_METHODS) {
      wrapMethod(prototype as Gl, name, (gl, args, original) => {
        beforeDrawing(gl);
        return original(...args);
      });
    }
  }
}

function beforeDrawing(gl: Gl): void {
  const state = glStates.get(gl);
  if (!state || state.lastDrawn === clock.frame || gl.getParameter(gl.FRAMEBUFFER_BINDING)) return;
  state.lastDrawn = clock.frame;
  if (state.clearsItself) wipe(gl);
}

/** Clears as the browser would have between frames, and leaves the program's settings as they were. */
function wipe(gl: Gl): void {
  const settings: [method: keyof Gl, parameter: number, neutral: unknown[]][] = [
    ["clearColor", gl.COLOR_CLEAR_VALUE, [0, 0, 0, 0]],
    ["colorMask", gl.COLOR_WRITEMASK, [true, true, true, true]],
    ["clearDepth", gl.DEPTH_CLEAR_VALUE, [1]],
    ["depthMask", gl.DEPTH_WRITEMASK, [true]],
    ["clearStencil", gl.STENCIL_CLEAR_VALUE, [0]],
  ];
  const apply = (method: keyof Gl, values: unknown[]) => Reflect.apply(gl[method] as () => void, gl, values);
  const saved = settings.map(([, parameter]) => gl.getParameter(parameter));
  const scissored = gl.isEnabled(gl.SCISSOR_TEST);
  for (const [method, , neutral] of settings) apply(method, neutral);
  gl.disable(gl.SCISSOR_TEST);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
  if (scissored) gl.enable(gl.SCISSOR_TEST);
  for (const [index, [method, , neutral]] of settings.entries()) {
    apply(method, neutral.length > 1 ? [...saved[index]] : [saved[index]]);
  }
}

/** Browsers put drawing off. Reading a pixel makes them do it, so that it counts towards its own frame. */
export function finishDrawing(): void {
  for (const canvas of document.querySelectorAll("canvas")) {
    const context = contexts.get(canvas);
    if (context instanceof CanvasRenderingContext2D) readPixels(context, 1, 1);
    else if (context && glStates.get(context)?.lastDrawn === clock.frame) {
      const gl = context as Gl;
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    }
  }
}

export function takePicture(canvas: HTMLCanvasElement): Picture {
  const { width, height } = canvas;
  const webgl = glStates.has(contexts.get(canvas) ?? canvas);
  if (width === 0 || height === 0) return { hash: "", content: "blank" };

  const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  copy?.drawImage(canvas, 0, 0);
  const bytes = copy && readPixels(copy, width, height);
  if (!bytes) return { hash: "", content: "unreadable" };
  const words = new Int32Array(bytes.buffer);
  if (webgl) premultiply(bytes);
  const hash = hashWords(words);
  if (webgl) pixels[hash] ??= toBase64(bytes);
  // Black is all that a shader which failed to compile leaves.
  const isBlank = words.every((word) => word === 0 || (webgl && word === OPAQUE_BLACK));
  return { hash, content: isBlank ? "blank" : "drawn" };
}

/** Reading divides by alpha, which would blow a difference of 1 in a faint pixel up past the tolerance. */
function premultiply(bytes: Uint8ClampedArray): void {
  for (let alpha = 3; alpha < bytes.length; alpha += 4) {
    if (bytes[alpha] === 255) continue;
    for (let channel = alpha - 3; channel < alpha; channel++) bytes[channel] *= bytes[alpha] / 255;
  }
}

/** Undefined for a canvas that is tainted or too large to read. */
function readPixels(context: CanvasImageData, width: number, height: number): Uint8ClampedArray | undefined {
  try {
    return context.getImageData(0, 0, width, height).data;
  } catch {
    return undefined;
  }
}
