// Traces what is drawn on 2D canvases. A canvas that is drawn anew in every frame is left alone in the frames that nobody
// pictures, which makes them many times quicker.
import { clock } from "./clock.ts";
import { noteShape, passSpots } from "./drawn-spots.ts";
import { membersOf, wrapAccessor, wrapConstructor, wrapMethod } from "./patch.ts";
import { type Canvas, type Context, pixelsOf } from "./pictures.ts";
import {
  digesters,
  digests,
  frame,
  mix,
  mixBytes,
  mixText,
  mixValue,
  mixValues,
  significant,
  trace,
} from "./trace.ts";

/** What `save` keeps. */
interface Settings {
  /** By the setting's place in its prototype. A hash, or a gradient or pattern, which may yet change. */
  values: (number | object | undefined)[];
  transform: number;
  clip: number;
}

interface Surface {
  canvas: Canvas;
  settings: Settings;
  saved: Settings[];
  path: number;
  lastDrawn: number;
  /** For how many frames in a row. */
  streak: number;
  /** The program reads its pixels, so they have to be there. */
  isRead: boolean;
}

const PAINTING = "fill stroke fillRect strokeRect clearRect fillText strokeText drawImage putImageData".split(
  " ",
);
const TRANSFORMS = "translate rotate scale transform setTransform resetTransform".split(" ");
const QUESTIONS = /^(get|is|measure)/;
const LONGEST_STREAK = 3;

/** Where the angles stand among the arguments. */
const ANGLES: Record<string, number | undefined> = { arc: 3, ellipse: 5 };

const surfaces = new WeakMap<object, Surface>();

function blank(): Pick<Surface, "settings" | "saved" | "path"> {
  return { settings: { values: [], transform: 0, clip: 0 }, saved: [], path: 0 };
}

function surfaceOf(context: Context): Surface {
  let surface = surfaces.get(context);
  if (!surface) {
    surface = { ...blank(), canvas: context.canvas, lastDrawn: -2, streak: 0, isRead: false };
    surfaces.set(context, surface).set(context.canvas, surface);
  }
  return surface;
}

function mixSettings(hash: number, { values, transform, clip }: Settings): number {
  let mixed = mix(mix(hash, transform), clip);
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value !== undefined)
      mixed = mix(mixed + index, typeof value === "number" ? value : (digests.get(value) ?? 0));
  }
  return mixed;
}

/** Any clockwise arc of a whole turn or more is the same circle. */
function withWholeTurn(name: string, args: unknown[]): unknown[] {
  const at = ANGLES[name];
  if (!at || args[at + 2] || typeof args[at + 1] !== "number") return significant(args);
  const isWhole = (args[at + 1] as number) >= Number(args[at]) + 2 * Math.PI;
  return isWhole ? args.slice(0, at + 1) : significant(args);
}

/** Says whether the call can be left out. */
function notePainting(context: Context, name: string, call: number, args: unknown[]): boolean {
  const surface = surfaceOf(context);
  const usesPath = name === "fill" || name === "stroke";
  if (name.endsWith("Text") && args.length > 0) args[0] = `${args[0]}`;
  const given = name.endsWith("Text") ? mixText(call, args[0] as string) : call;
  const hash = mixValues(mixSettings(usesPath ? mix(given, surface.path) : given, surface.settings), args);
  trace.drawing = mix(trace.drawing, hash);
  digests.set(surface.canvas, mix(digests.get(surface.canvas) ?? 0, hash));

  if (surface.lastDrawn !== clock.frame) {
    surface.streak = surface.lastDrawn === clock.frame - 1 ? surface.streak + 1 : 0;
    surface.lastDrawn = clock.frame;
  }
  noteShape(context, name, args, surface.streak);
  if (name === "drawImage") {
    const image = args[0] as HTMLImageElement | undefined;
    // A call that would throw has to.
    if (!image?.width || !image.height || image.naturalWidth === 0 || ![3, 5, 9].includes(args.length))
      return false;
    if (surface.isRead) markRead(image);
    if (surfaces.has(image)) passSpots(context, args);
  }
  return (
    !frame.isPainted &&
    !surface.isRead &&
    surface.streak > LONGEST_STREAK &&
    args.length >= (usesPath ? 0 : 3)
  );
}

function markRead(canvas: object): void {
  const surface = surfaces.get(canvas);
  if (surface) surface.isRead = true;
}

function noteCall(context: Context, name: string, call: number, args: unknown[], result: unknown): void {
  const surface = surfaceOf(context);
  const { settings } = surface;
  if (name === "save") surface.saved.push({ ...settings, values: settings.values.slice() });
  else if (name === "restore") surface.settings = surface.saved.pop() ?? settings;
  else if (name === "beginPath") surface.path = 0;
  else if (name === "reset") clear(surface.canvas);
  else if (name === "clip")
    settings.clip = mixValues(mix(mix(settings.clip, surface.path), settings.transform), args);
  else if (name === "setLineDash") settings.values[0] = mixValues(call, args);
  else if (name.startsWith("create")) {
    if (result instanceof CanvasGradient || result instanceof CanvasPattern)
      digests.set(result, mixValues(call, args));
  } else if (TRANSFORMS.includes(name)) {
    settings.transform = mixValues(
      name.includes("setTransform") ? call : mix(settings.transform, call),
      args,
    );
  } else {
    surface.path = mixValues(mix(mix(surface.path, call), settings.transform), withWholeTurn(name, args));
    noteShape(context, name, args, surface.streak);
  }
}

function clear(canvas: Canvas): void {
  Object.assign(surfaces.get(canvas) ?? {}, blank());
  const size = mix(mix(0, canvas.width), canvas.height);
  digests.set(canvas, size);
  trace.drawing = mix(trace.drawing, size);
}

function traceContexts(prototype: Context): void {
  const { methods, settings } = membersOf(prototype);
  for (const name of methods.filter((method) => !QUESTIONS.test(method))) {
    const call = mixText(0, name);
    const paints = PAINTING.includes(name);
    wrapMethod(prototype, name, (context, args, original) => {
      if (trace.isPaused) return original(...args);
      if (paints) return notePainting(context, name, call, args) ? undefined : original(...args);
      const result = original(...args);
      noteCall(context, name, call, args, result);
      return result;
    });
  }
  for (const [index, name] of settings.entries()) {
    wrapAccessor(prototype, name, {
      set(context, [value], original) {
        original(value);
        if (trace.isPaused) return;
        // Read back, since the browser has one spelling for each colour and font.
        const kept = Reflect.get(context, name);
        surfaceOf(context).settings.values[index + 1] = typeof kept === "object" ? kept : mixValue(0, kept);
      },
    });
  }
  wrapMethod(prototype, "getImageData", (context, args, original) => {
    if (!trace.isPaused) surfaceOf(context).isRead = true;
    return original(...args);
  });
}

/** Gradients, patterns and paths are what was done to them. */
function traceParts(): void {
  const colours = new OffscreenCanvas(1, 1).getContext("2d") as Context;
  const { get: readColour, set: setColour } =
    Object.getOwnPropertyDescriptor(OffscreenCanvasRenderingContext2D.prototype, "fillStyle") ?? {};
  const spelled = (colour: unknown): unknown => {
    setColour?.call(colours, colour);
    return readColour?.call(colours);
  };
  for (const { prototype } of [CanvasGradient, CanvasPattern, Path2D]) {
    for (const name of membersOf(prototype).methods) {
      wrapMethod<object>(prototype, name, (part, args, original) => {
        original(...args);
        const given = name === "addColorStop" ? [args[0], spelled(args[1])] : withWholeTurn(name, args);
        digests.set(part, mixValues(mixText(digests.get(part) ?? 0, name), given));
      });
    }
  }
  wrapConstructor<Path2D>("Path2D", (args, original) => {
    const path = original(...args);
    digests.set(path, mixValues(0, args));
    return path;
  });
}

/** An image is its pixels, since a build may move it into the page. */
function digestOf(value: object): number | undefined {
  if (value instanceof ImageData) return mixBytes(value.width, value.data);
  if (value instanceof DOMMatrixReadOnly) return mixBytes(0, value.toFloat32Array());
  if (value instanceof HTMLCanvasElement || value instanceof OffscreenCanvas) return 0;
  if (!(value instanceof HTMLImageElement || value instanceof ImageBitmap)) return undefined;
  if (value instanceof HTMLImageElement && !(value.complete && value.naturalWidth)) return 0;
  const digest = mixBytes(0, pixelsOf(value) ?? new Uint8Array());
  digests.set(value, digest);
  return digest;
}

export function traceCanvases(): void {
  traceParts();
  digesters.push(digestOf);
  wrapAccessor(HTMLImageElement.prototype, "src", {
    set(image, [address], original) {
      original(address);
      digests.delete(image);
    },
  });
  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D])
    traceContexts(prototype);
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    for (const name of ["width", "height"]) {
      wrapAccessor<Canvas>(prototype, name, {
        set(canvas, [size], original) {
          original(size);
          clear(canvas);
        },
      });
    }
    for (const name of ["toDataURL", "toBlob", "convertToBlob", "transferToImageBitmap"]) {
      wrapMethod<Canvas>(prototype, name, (canvas, args, original) => {
        markRead(canvas);
        return original(...args);
      });
    }
  }
}
