// A browser takes a WebGPU canvas's texture away whenever it happens to paint, and the picture can't be read after that. So the
// program draws on a stand-in, which lasts for one frame of the virtual clock and is copied to the canvas.
import { wrapMethod } from "./patch.ts";
import { frame, untraced } from "./trace.ts";

/** Of `GPUTextureUsage`. */
const [COPY_SRC, COPY_DST, RENDER_ATTACHMENT] = [1, 2, 16];

interface Screen {
  configuration: GPUCanvasConfiguration & { usage: number };
  /** What the program draws on in this frame. */
  standIn?: GPUTexture;
  /** The last frame's picture. */
  kept?: GPUTexture;
}

const getCurrentTexture = window.GPUCanvasContext?.prototype.getCurrentTexture;
const submit = window.GPUQueue?.prototype.submit;

const screens = new WeakMap<object, Screen>();
const drawnOn = new Map<GPUCanvasContext, Screen>();

function fits(texture: GPUTexture | undefined, { canvas }: GPUCanvasContext): texture is GPUTexture {
  return texture?.width === canvas.width && texture.height === canvas.height;
}

function textureFor({ canvas }: GPUCanvasContext, { configuration }: Screen, usage: number): GPUTexture {
  const { device, format, viewFormats } = configuration;
  return device.createTexture({ size: [canvas.width, canvas.height], format, viewFormats, usage });
}

function copy({ configuration: { device } }: Screen, from: GPUTexture, to: GPUTexture): void {
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToTexture({ texture: from }, { texture: to }, [from.width, from.height]);
  submit.call(device.queue, [encoder.finish()]);
}

/** Puts its newest picture on a canvas, where it can be read until the task ends. Any other kind of context is left alone. */
export function present(context: object): void {
  const screen = screens.get(context);
  const picture = screen?.standIn ?? screen?.kept;
  if (screen && fits(picture, context as GPUCanvasContext))
    untraced(() => copy(screen, picture, getCurrentTexture.call(context)));
}

export function endCanvasFrames(): void {
  for (const [context, screen] of drawnOn) {
    const { standIn } = screen;
    screen.standIn = undefined;
    if (fits(standIn, context)) {
      if (!fits(screen.kept, context)) screen.kept = textureFor(context, screen, COPY_SRC | COPY_DST);
      copy(screen, standIn, screen.kept);
      if (frame.isPainted) present(context);
    }
    standIn?.destroy();
  }
  drawnOn.clear();
}

export function installWebgpuCanvases(): void {
  const { prototype } = GPUCanvasContext;
  const forget = (context: GPUCanvasContext): void => {
    screens.delete(context);
    drawnOn.delete(context);
  };
  wrapMethod(prototype, "configure", (context, [given], original) => {
    const { usage = RENDER_ATTACHMENT } = given as GPUCanvasConfiguration;
    const configuration = { ...(given as GPUCanvasConfiguration), usage };
    original({ ...configuration, usage: usage | COPY_DST });
    forget(context);
    screens.set(context, { configuration });
  });
  wrapMethod(prototype, "unconfigure", (context, _args, original) => {
    original();
    forget(context);
  });
  wrapMethod(prototype, "getCurrentTexture", (context, _args, original) => {
    const screen = screens.get(context);
    // The browser's own function gives the right error.
    if (!screen || context.canvas.width * context.canvas.height === 0) return original();
    if (!fits(screen.standIn, context))
      screen.standIn = untraced(() => textureFor(context, screen, screen.configuration.usage | COPY_SRC));
    drawnOn.set(context, screen);
    return screen.standIn;
  });
  // The program may go on to draw this canvas on another.
  wrapMethod(GPUQueue.prototype, "submit", (_queue, args, original) => {
    original(...args);
    if (frame.isPainted) for (const context of drawnOn.keys()) present(context);
  });
}
