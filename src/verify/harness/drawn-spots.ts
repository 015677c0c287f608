// Where texts and small shapes were drawn on canvases: a game's buttons are among them.
import type { Spot } from "../../replay/protocol.ts";
import { clock } from "./clock.ts";
import type { Canvas, Context } from "./pictures.ts";

const MOST_SPOTS = { text: 80, shape: 300 };

/** Smaller shapes are pixels of a font or particles. */
const SMALLEST_SHAPE = 6;

interface Drawn {
  frame: number;
  /** In the canvas's own pixels. */
  text: Spot[];
  shape: Spot[];
}

const drawn = new WeakMap<object, Drawn>();

/** Set for the frames after which somebody may ask. */
export const spotting = { isOn: false };

function add(context: Context, kind: "text" | "shape", label: string, x: number, y: number): void {
  let own = drawn.get(context.canvas);
  if (own?.frame !== clock.frame) {
    own = { frame: clock.frame, text: [], shape: [] };
    drawn.set(context.canvas, own);
  }
  if (own[kind].length >= MOST_SPOTS[kind]) return;
  const { a, b, c, d, e, f } = context.getTransform();
  own[kind].push({ kind, label, x: a * x + c * y + e, y: b * x + d * y + f });
}

const numbersOf = (args: unknown[]): number[] => args.map((value) => (typeof value === "number" ? value : 0));

/** Where `drawImage` puts its image. */
function destinationOf(args: unknown[]): number[] {
  const { width = 0, height = 0 } = (args[0] ?? {}) as Partial<Canvas>;
  return args.length === 3 ? [...numbersOf(args.slice(1)), width, height] : numbersOf(args.slice(-4));
}

export function noteShape(context: Context, name: string, args: unknown[]): void {
  if (name.endsWith("Text")) {
    const [, x, y] = numbersOf(args);
    const box = context.measureText(args[0] as string);
    const right = (box.actualBoundingBoxRight - box.actualBoundingBoxLeft) / 2;
    const down = (box.actualBoundingBoxDescent - box.actualBoundingBoxAscent) / 2;
    add(context, "text", (args[0] as string).slice(0, 60), x + right, y + down);
  } else if (name === "arc" || name === "ellipse") {
    const [x, y, radius] = numbersOf(args);
    add(context, "shape", `${name} ${Math.round(radius)}`, x, y);
  } else if (name === "drawImage" || (/rect$/i.test(name) && name !== "clearRect")) {
    const [x, y, width, height] = name === "drawImage" ? destinationOf(args) : numbersOf(args);
    if (Math.min(Math.abs(width), Math.abs(height)) < SMALLEST_SHAPE) return;
    add(
      context,
      "shape",
      `${name} ${Math.round(width)}x${Math.round(height)}`,
      x + width / 2,
      y + height / 2,
    );
  }
}

/** A game that draws on a hidden canvas, and copies that whole, has its spots where they are copied to. */
export function passSpots(context: Context, args: unknown[]): void {
  const source = args[0] as Canvas;
  const own = drawn.get(source);
  if (own?.frame !== clock.frame || source === context.canvas) return;
  const [left, top, width, height] = destinationOf(args);
  for (const { kind, label, x, y } of [...own.text, ...own.shape]) {
    const place = [left + (x * width) / source.width, top + (y * height) / source.height] as const;
    add(context, kind === "text" ? kind : "shape", label, ...place);
  }
}

/** Those of the last frame in which any were noted, in the window's pixels. */
export function spotsOn(canvas: HTMLCanvasElement): Spot[] {
  const { text = [], shape = [] } = drawn.get(canvas) ?? {};
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [...text, ...shape].map((spot) => ({
    ...spot,
    x: left + (spot.x * width) / canvas.width,
    y: top + (spot.y * height) / canvas.height,
  }));
}
