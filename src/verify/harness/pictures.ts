import type { Ending, Picture } from "../../replay/protocol.ts";
import { clock } from "./clock.ts";
import { hashWords, toBase64 } from "./encoding.ts";
import { membersOf, wrapMethod } from "./patch.ts";
import { untraced } from "./trace.ts";
import { lacksWebgpu } from "./webgpu.ts";
import { present } from "./webgpu-canvas.ts";

export type Gl = WebGLRenderingContext;
export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

interface GlState {
  /** The program did not ask for `preserveDrawingBuffer`, and so counts on a clear buffer each frame. */
  clearsItself: boolean;
  lastDrawn?: number;
}

export const DRAW_METHODS = /^(clear$|clearBuffer|draw(Arrays|Elements|Range)|blitFramebuffer)/;

/** The side of the squares whose means stand for a shaded picture. Their sums just fit in 16 bits. */
const SQUARE = 16;

const OPAQUE_BLACK = 0xff << 24;

const contexts = new WeakMap<Canvas, object>();
const glStates = new WeakMap<object, GlState>();

const webglAnswers = new Set<boolean>();

/** What the program has asked for and never got. One that falls back on WebGL can do without WebGPU. */
export function lacking(): Ending["lacks"] {
  if (webglAnswers.has(true)) return undefined;
  if (lacksWebgpu()) return "WebGPU";
  return webglAnswers.size > 0 ? "WebGL" : undefined;
}

/** `onCanvas` is told of each that gets a context. */
export function installPictures(onCanvas?: (canvas: Canvas) => void): void {
  for (const owner of [window.HTMLCanvasElement, OffscreenCanvas]) {
    wrapMethod<Canvas>(owner?.prototype, "getContext", (canvas, args, original) => {
      const isWebgl = String(args[0]).includes("webgl");
      const options: WebGLContextAttributes = Object(args[1]);
      // Otherwise the browser wipes the picture whenever it happens to paint.
      const context = isWebgl
        ? original(args[0], { ...options, preserveDrawingBuffer: true })
        : original(...args);
      if (isWebgl && !contexts.has(canvas)) webglAnswers.add(Boolean(context));
      if (context && !contexts.has(canvas)) {
        contexts.set(canvas, context);
        if (isWebgl) glStates.set(context, { clearsItself: !options.preserveDrawingBuffer });
        onCanvas?.(canvas);
      }
      return context;
    });
  }

  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const name of membersOf(prototype).methods.filter((method) => DRAW_METHODS.test(method))) {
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
    else if (context && glStates.get(context)?.lastDrawn === clock.frame) readScreen(context as Gl, 1, 1);
  }
}

/** Whichever framebuffer the program has bound. */
export function readScreen(gl: Gl, width: number, height: number): Uint8Array {
  const bytes = new Uint8Array(4 * width * height);
  const [target, binding] =
    gl instanceof WebGL2RenderingContext
      ? [gl.READ_FRAMEBUFFER, gl.READ_FRAMEBUFFER_BINDING]
      : [gl.FRAMEBUFFER, gl.FRAMEBUFFER_BINDING];
  untraced(() => {
    const bound = gl.getParameter(binding);
    gl.bindFramebuffer(target, null);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    gl.bindFramebuffer(target, bound);
  });
  return bytes;
}

/** Makes a canvas readable by the browser's own means, for the rest of this task. */
export function refresh(canvas: Canvas): void {
  present(contexts.get(canvas) ?? canvas);
}

/** Undefined for an image that is tainted, empty or too large to read. */
export function pixelsOf(image: Canvas | HTMLImageElement | ImageBitmap): Uint8ClampedArray | undefined {
  const [width, height] =
    "naturalWidth" in image ? [image.naturalWidth, image.naturalHeight] : [image.width, image.height];
  if (width * height === 0) return undefined;
  return untraced(() => {
    const own = contexts.get(image as Canvas);
    if (own && "getImageData" in own) return readPixels(own as Context, width, height);
    refresh(image as Canvas);
    const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    copy?.drawImage(image, 0, 0);
    return copy ? readPixels(copy, width, height) : undefined;
  });
}

/** Unless `inFull`, a shaded picture keeps only the means of its squares. */
export function takePicture(canvas: Canvas, inFull: boolean): Picture {
  const context = contexts.get(canvas);
  // One that a worker draws on shows what it last got round to sending. The worker pictures it instead.
  if (!context || canvas.width * canvas.height === 0) return { hash: "", content: "blank" };
  const api = glStates.has(context) ? "WebGL" : "getCurrentTexture" in context ? "WebGPU" : undefined;
  const bytes = api && !inFull ? meansOf(canvas, context) : pixelsOf(canvas);
  if (!bytes) return { hash: "", content: "unreadable" };
  const words = new Int32Array(bytes.buffer);
  // Black is all that a shader which failed to compile leaves.
  const isBlank = words.every((word) => word === 0 || (api && word === OPAQUE_BLACK));
  // A build may ask for a 2D context only once it draws.
  if (isBlank && !api) return { hash: "", content: "blank" };
  if (api && inFull) premultiply(bytes);
  return {
    hash: hashWords(words),
    content: isBlank ? "blank" : "drawn",
    api,
    pixels: api && toBase64(bytes),
  };
}

function meansOf(canvas: Canvas, context: object): Uint8ClampedArray | undefined {
  if (glStates.has(context)) {
    const { drawingBufferWidth: width, drawingBufferHeight: height } = context as Gl;
    return meansOfSquares(readScreen(context as Gl, width, height), width, height);
  }
  const bytes = pixelsOf(canvas);
  if (bytes) premultiply(bytes);
  return bytes && meansOfSquares(bytes, canvas.width, canvas.height);
}

function meansOfSquares({ buffer }: ArrayBufferView, width: number, height: number): Uint8ClampedArray {
  const words = new Int32Array(buffer);
  const means = new Uint8ClampedArray(4 * Math.ceil(width / SQUARE) * Math.ceil(height / SQUARE));
  let at = 0;
  for (let top = 0; top < height; top += SQUARE) {
    for (let left = 0; left < width; left += SQUARE) {
      const [right, bottom] = [Math.min(width, left + SQUARE), Math.min(height, top + SQUARE)];
      // Two channels to a sum.
      let redBlue = 0;
      let greenAlpha = 0;
      for (let y = top; y < bottom; y++) {
        for (let index = y * width + left, end = y * width + right; index < end; index++) {
          redBlue = (redBlue + (words[index] & 0xff00ff)) | 0;
          greenAlpha = (greenAlpha + ((words[index] >> 8) & 0xff00ff)) | 0;
        }
      }
      for (const sum of [redBlue & 0xffff, greenAlpha & 0xffff, redBlue >>> 16, greenAlpha >>> 16])
        means[at++] = sum / ((right - left) * (bottom - top));
    }
  }
  return means;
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
