// Winding to a time is mostly drawing that nobody sees, so that can be left out.
import { isDrawnAlways } from "../../verify/harness/gauges.ts";

const DRAWING = /^(fill|stroke)(Rect|Text)?$|^(clearRect|drawImage|putImageData|drawArrays|drawElements)/;
const READING = /^(getImageData|readPixels)$/;

type Context = (CanvasRenderingContext2D | WebGLRenderingContext) & { canvas: { isConnected?: boolean } };

export const drawing = { isUnseen: false };

/** A demo that reads its picture back depends on it, and is always drawn. */
let isRead = false;
const unfinished = new Set<WebGLRenderingContext>();

/** A texture that is drawn once in a while, such as a synth's, is needed long after. */
function isKept(gl: WebGLRenderingContext): boolean {
  const framebuffer: WebGLFramebuffer | null = gl.getParameter(gl.FRAMEBUFFER_BINDING);
  return framebuffer !== null && !isDrawnAlways(framebuffer);
}

export function installDrawing(): void {
  for (const kind of [CanvasRenderingContext2D, WebGLRenderingContext, WebGL2RenderingContext]) {
    const isWebgl = kind !== CanvasRenderingContext2D;
    for (const name of Object.keys(kind.prototype).filter((key) => DRAWING.test(key) || READING.test(key))) {
      const original = Reflect.get(kind.prototype, name);
      const reads = READING.test(name);
      // Not a proxy: hot loops call these, and frame times should be the demo's own.
      Reflect.set(kind.prototype, name, function (this: Context, ...args: unknown[]) {
        isRead ||= reads;
        if (
          drawing.isUnseen &&
          !isRead &&
          this.canvas.isConnected &&
          !(isWebgl && isKept(this as WebGLRenderingContext))
        )
          return undefined;
        if (isWebgl) unfinished.add(this as WebGLRenderingContext);
        return original.apply(this, args);
      });
    }
  }
}

/** Waits for the graphics card. Otherwise a slow shader's frames pile up until the whole browser stalls. */
export function finishShading(): void {
  const wasRead = isRead;
  for (const gl of [...unfinished]) {
    if (!gl.getParameter(gl.FRAMEBUFFER_BINDING))
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }
  unfinished.clear();
  isRead = wasRead;
}
