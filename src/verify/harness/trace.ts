// A hash of each frame's calls. It only says where to look: other calls may well give the same pixels or sound.
import type { Trace } from "../../replay/protocol.ts";

/** `isPaused` while the harness makes calls of its own. */
export const trace = { drawing: 0, page: 0, sound: 0, webgl: 0, isPaused: false };

export function takeTrace(): Trace {
  const taken: Trace = [trace.drawing, trace.page, trace.sound, trace.webgl];
  trace.drawing = trace.page = trace.sound = trace.webgl = 0;
  return taken;
}

export function untraced<Result>(work: () => Result): Result {
  const wasPaused = trace.isPaused;
  trace.isPaused = true;
  try {
    return work();
  } finally {
    trace.isPaused = wasPaused;
  }
}

const { imul } = Math;

export function mix(hash: number, word: number): number {
  const product = imul(hash ^ word, 0x9e3779b1) + 1;
  return product ^ (product >>> 15);
}

export function mixText(hash: number, text: string): number {
  let mixed = hash;
  for (let index = 0; index < text.length; index++) mixed = mix(mixed, text.charCodeAt(index));
  return mixed;
}

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

/** As a float of 32 bits, which is what canvases and audio keep. */
function mixNumber(hash: number, number: number): number {
  single[0] = number + 0;
  return mix(hash, Number.isNaN(number) ? -1 : singleBits[0]);
}

export function mixBytes(hash: number, { buffer, byteOffset, byteLength }: ArrayBufferView): number {
  const isAligned = byteOffset % 4 === 0 && byteLength % 4 === 0;
  const words = isAligned
    ? new Int32Array(buffer, byteOffset, byteLength / 4)
    : new Uint8Array(buffer, byteOffset, byteLength);
  let mixed = hash;
  for (let index = 0; index < words.length; index++) mixed = mix(mixed, words[index]);
  return mixed;
}

/** The hashes of the browser's objects, such as a gradient's or a canvas's, which follow the calls on them. */
export const digests = new WeakMap<object, number>();

let made = 0;

/** A buffer, a texture or the like is known by when it was made. */
export function labelled(result: unknown): unknown {
  if (typeof result === "object" && result !== null) digests.set(result, ++made);
  return result;
}

/** Gives the hash of an object that has none in `digests`, if it is of a kind that it knows. */
export const digesters: ((value: object) => number | undefined)[] = [];

const DEEPEST = 3;

/** Spellings that the browser reads as one number are one. No code of the program runs. */
export function mixValue(hash: number, value: unknown, depth = 0): number {
  if (typeof value === "number") return mixNumber(hash, value);
  if (typeof value === "string")
    return Number.isNaN(Number(value)) ? mixText(hash, value) : mixNumber(hash, Number(value));
  if (typeof value !== "object" || value === null)
    return mixNumber(hash, value === undefined ? Number.NaN : Number(value === true));
  const known = digests.get(value);
  if (known !== undefined) return mix(hash, known);
  if (ArrayBuffer.isView(value)) return mixBytes(hash, value);
  if (value instanceof ArrayBuffer) return mixBytes(hash, new Uint8Array(value));
  if (depth >= DEEPEST) return hash;
  if (Array.isArray(value)) return mixValues(hash, value, depth + 1);
  for (const digester of digesters) {
    const digest = digester(value);
    if (digest !== undefined) return mix(hash, digest);
  }
  let sum = 0;
  for (const [key, member] of Object.entries(Object.getOwnPropertyDescriptors(value)))
    sum = (sum + mixValue(mixText(0, key), member.value, depth + 1)) | 0;
  return mix(hash, sum);
}

export function mixValues(hash: number, values: unknown[], depth = 0): number {
  let mixed = hash;
  for (let index = 0; index < values.length; index++) mixed = mixValue(mixed, values[index], depth);
  return mixed;
}

/** Without the optional ones at the end that say no more than leaving them out would. */
export function significant(args: unknown[], required: number): unknown[] {
  let count = args.length;
  while (count > required && !args[count - 1]) count--;
  return count === args.length ? args : args.slice(0, count);
}

/** What is drawn in more frames in a row than this is taken to be drawn anew in each. */
export const LONGEST_STREAK = 3;

/** Whether this frame's drawing is carried out, and whether the page will be looked at in it. */
export const frame = { isPainted: true, isLooked: true };
