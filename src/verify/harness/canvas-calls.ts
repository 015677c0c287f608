// Traces what is drawn on 2D canvases. A canvas that is drawn anew in every frame is left alone in the frames that nobody
// pictures, which makes them many times quicker.
import { clock } from "./clock.ts";
import { noteShape, passSpots, spotting } from "./drawn-spots.ts";
import { isOnItsWay, traceImages } from "./images.ts";
import { membersOf, wrapAccessor, wrapConstructor, wrapMethod } from "./patch.ts";
import type { Canvas, Context } from "./pictures.ts";
import { spelledPath } from "./spelling.ts";
import {
  digesters,
  digests,
  frame,
  LONGEST_STREAK,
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
  /** A hash of all that has been drawn on it. */
  content: number;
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
const MOST_SPELLINGS = 10_000;

/** Where the angles stand among the arguments. */
const ANGLES: Record<string, number | undefined> = { arc: 3, ellipse: 5 };

const surfaces = new WeakMap<object, Surface>();

/** The canvases that others are drawn from. A sprite on one may not be shown until long after the replay. */
export const sheets = new Set<Canvas>();
const MOST_SHEETS = 100;

function blank(): Pick<Surface, "settings" | "saved" | "path"> {
  return { settings: { values: [], transform: 0, clip: 0 }, saved: [], path: 0 };
}

const sizeOf = ({ width, height }: Canvas): number => mix(mix(0, width), height);

function surfaceOf(context: Context): Surface {
  let surface = surfaces.get(context);
  if (!surface) {
    const { canvas } = context;
    surface = { ...blank(), canvas, content: sizeOf(canvas), lastDrawn: -2, streak: 0, isRead: false };
    surfaces.set(context, surface).set(canvas, surface);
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
  if (!at) return args;
  const [start, end] = args.slice(at) as number[];
  const isWhole =
    !args[at + 2] && typeof start === "number" && typeof end === "number" && end >= start + 2 * Math.PI;
  return isWhole ? [...args.slice(0, at + 1), "whole"] : significant(args, at + 2);
}

/** What a method adds to the trace, before it is carried out. It says whether the method can be left out. */
type Painter = (context: Context, args: unknown[]) => boolean;

function painterOf(name: string): Painter {
  const call = mixText(0, name);
  const usesPath = name === "fill" || name === "stroke";
  const isText = name.endsWith("Text");
  const isImage = name === "drawImage";
  return (context, args) => {
    if (isImage && isOnItsWay(args[0])) return true;
    const surface = surfaceOf(context);
    let hash = mixSettings(usesPath ? mix(call, surface.path) : call, surface.settings);
    if (isText && args.length > 0) {
      args[0] = `${args[0]}`;
      hash = mixText(hash, args[0] as string);
    }
    hash = mixValues(hash, args);
    if (name === "clearRect" && coversCanvas(surface, args)) erase(surface.canvas);
    else {
      trace.drawing = mix(trace.drawing, hash);
      surface.content = mix(surface.content, hash);
    }

    if (surface.lastDrawn !== clock.frame) {
      surface.streak = surface.lastDrawn === clock.frame - 1 ? surface.streak + 1 : 0;
      surface.lastDrawn = clock.frame;
    }
    if (isSpotting(surface)) noteShape(context, name, args);
    if (isImage && !noteImage(context, surface, args)) return false;
    return (
      !frame.isPainted && !surface.isRead && surface.streak > LONGEST_STREAK && (usesPath || args.length >= 3)
    );
  };
}

function coversCanvas({ canvas, settings }: Surface, args: unknown[]): boolean {
  if (settings.transform !== 0 || settings.clip !== 0 || !args.every(Number.isFinite)) return false;
  const [left, top, width, height] = args as number[];
  return left <= 0 && top <= 0 && left + width >= canvas.width && top + height >= canvas.height;
}

/** A canvas that is drawn seldom may not be drawn again before somebody asks. */
function isSpotting({ streak }: Surface): boolean {
  return spotting.isOn || streak === 0;
}

/** False for a call that may throw, which it then has to. */
function noteImage(context: Context, surface: Surface, args: unknown[]): boolean {
  const image = args[0] as HTMLImageElement | undefined;
  if (!image?.width || !image.height || image.naturalWidth === 0 || ![3, 5, 9].includes(args.length))
    return false;
  if (surface.isRead) markRead(image);
  if (spotting.isOn && surfaces.has(image)) passSpots(context, args);
  return true;
}

function markRead(canvas: object): void {
  const surface = surfaces.get(canvas);
  if (surface) surface.isRead = true;
}

/** What any other method changes, once it has been carried out. */
type Change = (surface: Surface, args: unknown[], result: unknown, context: Context) => void;

const CHANGES: Record<string, Change | undefined> = {
  save: ({ saved, settings }) => void saved.push({ ...settings, values: settings.values.slice() }),
  restore(surface) {
    surface.settings = surface.saved.pop() ?? surface.settings;
  },
  beginPath(surface) {
    surface.path = 0;
  },
  reset: ({ canvas }) => clear(canvas),
  clip({ settings, path }, args) {
    settings.clip = mixValues(mix(mix(settings.clip, path), settings.transform), args);
  },
  setLineDash({ settings }, args) {
    settings.values[0] = mixValues(0, args);
  },
};

function changeOf(name: string): Change {
  const call = mixText(0, name);
  if (name.startsWith("create")) {
    return (_surface, args, result) => {
      if (result instanceof CanvasGradient || result instanceof CanvasPattern)
        digests.set(result, mixValues(call, args));
    };
  }
  if (TRANSFORMS.includes(name)) {
    const startsAfresh = name.includes("setTransform");
    return ({ settings }, args) => {
      settings.transform = mixValues(startsAfresh ? call : mix(settings.transform, call), args);
    };
  }
  const addToPath: Change = (surface, args, _result, context) => {
    surface.path = mixValues(
      mix(mix(surface.path, call), surface.settings.transform),
      withWholeTurn(name, args),
    );
    if (isSpotting(surface)) noteShape(context, name, args);
  };
  return CHANGES[name] ?? addToPath;
}

/** Every way to an empty canvas leaves the same trace, since a build may swap one for another. */
function erase(canvas: Canvas): void {
  const content = sizeOf(canvas);
  Object.assign(surfaces.get(canvas) ?? {}, { content });
  trace.drawing = mix(trace.drawing, content);
}

function clear(canvas: Canvas): void {
  Object.assign(surfaces.get(canvas) ?? {}, blank());
  erase(canvas);
}

function hashOfSetting(value: unknown): number | object {
  return typeof value === "object" && value !== null ? value : mixValue(0, value);
}

/** With plain functions, where the rest of the harness has proxies: a game calls these thousands of times a frame. */
function traceContexts(prototype: Context): void {
  const { methods, settings } = membersOf(prototype);
  for (const name of methods.filter((method) => !QUESTIONS.test(method))) {
    const original: (...args: unknown[]) => unknown = Reflect.get(prototype, name);
    const [paint, change] = PAINTING.includes(name) ? [painterOf(name)] : [undefined, changeOf(name)];
    Reflect.set(prototype, name, function (this: Context, ...args: unknown[]): unknown {
      if (trace.isPaused) return original.apply(this, args);
      if (paint?.(this, args)) return undefined;
      const result = original.apply(this, args);
      change?.(surfaceOf(this), args, result, this);
      return result;
    });
  }
  for (const [index, name] of settings.entries()) {
    const { get, set } = Object.getOwnPropertyDescriptor(prototype, name) ?? {};
    const hashes = new Map<unknown, number | object>();
    Object.defineProperty(prototype, name, {
      set(this: Context, value: unknown) {
        set?.call(this, value);
        const { values } = surfaceOf(this).settings;
        // Read back, since the browser has one spelling for each colour and font, and ignores a faulty one.
        const hash = hashes.get(value) ?? hashOfSetting(get?.call(this));
        const hasTaken = values[index + 1] !== undefined && hash !== values[index + 1];
        if (hasTaken && typeof value === "string" && hashes.size < MOST_SPELLINGS) hashes.set(value, hash);
        values[index + 1] = hash;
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
    digests.set(path, mixValues(0, typeof args[0] === "string" ? [spelledPath(args[0])] : args));
    return path;
  });
}

function digestOf(value: object): number | undefined {
  if (value instanceof HTMLCanvasElement || value instanceof OffscreenCanvas) {
    if (surfaces.has(value) && sheets.size < MOST_SHEETS) sheets.add(value);
    return surfaces.get(value)?.content ?? 0;
  }
  if (value instanceof ImageData) return mixBytes(value.width, value.data);
  return value instanceof DOMMatrixReadOnly ? mixBytes(0, value.toFloat32Array()) : undefined;
}

export function traceCanvases(): void {
  traceParts();
  digesters.push(digestOf);
  traceImages();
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
