import { encode } from "fast-png";
import { ssim } from "ssim.js";
import type { Camera, Pixels, Shoot } from "../../platform/film.ts";
import type { Values } from "../../program/marks.ts";
import type { Program } from "../../program/program.ts";
import type { Target } from "../../targets/target.ts";
import { ignoreInputError } from "../../text/input-error.ts";
import { withValues } from "../../tolerances/edit.ts";

/** Leaping, a look costs a few frames. Shrinking hides grain, as an eye does. */
const LOOK: Shoot = { moments: [1, 4, 12], leap: true, scale: 0.25 };
/** A shader is slow without a GPU, and draws the same in any window. */
const SHADER_LOOK: Shoot = { ...LOOK, size: { width: 200, height: 150 }, scale: 1 };
const PICTURE_SCALE = 0.5;
const GAP = 8;

/** Sees how much other values change a program's frames. */
export class Eye {
  private readonly camera: Pick<Camera, "pixels">;
  private readonly program: Program;
  private readonly target: Target;
  private readonly input: string[] | undefined;
  /** The marked numbers' values, which both sides have. */
  private readonly base: Values;
  private readonly shoot: Shoot;
  private readonly seen = new Map<string, number>();
  private before: Pixels[] | undefined;

  constructor(
    camera: Pick<Camera, "pixels">,
    program: Program,
    target: Target,
    base: Values,
    input: string[] | undefined,
  ) {
    this.camera = camera;
    this.program = program;
    this.target = target;
    this.base = base;
    this.input = input;
    this.shoot = program.embedded?.length ? SHADER_LOOK : LOOK;
  }

  /** Takes the frames to compare with. False if they differ from run to run, so that nothing can be measured. */
  async open(): Promise<boolean> {
    this.before = await this.look({}, this.shoot);
    return (await this.similarity({})) === 1;
  }

  /** From 0 to 1, where 1 is the same pixels. A program that hangs has 0. */
  async similarity(values: Values): Promise<number> {
    const key = JSON.stringify(values);
    const known = this.seen.get(key);
    if (known !== undefined) return known;
    const after = await this.look(values, this.shoot).catch(ignoreInputError);
    const similarity = after
      ? Math.min(...after.map((frame, index) => similarityOf(this.before?.[index] as Pixels, frame)))
      : 0;
    this.seen.set(key, similarity);
    return similarity;
  }

  /** A PNG with a row for each moment: before on the left, after on the right. */
  async picture(values: Values): Promise<Uint8Array> {
    const shoot = { ...LOOK, scale: PICTURE_SCALE };
    const sides = [await this.look({}, shoot), await this.look(values, shoot)];
    const [[{ width, height }]] = sides;
    const sheet = { width: 2 * width + GAP, height: sides[0].length * (height + GAP) - GAP };
    const data = new Uint8Array(sheet.width * sheet.height * 4).fill(255);
    sides.forEach((frames, side) => {
      frames.forEach((frame, moment) => {
        for (let row = 0; row < height; row++) {
          const start = (moment * (height + GAP) + row) * sheet.width + side * (width + GAP);
          data.set(frame.data.subarray(row * width * 4, (row + 1) * width * 4), start * 4);
        }
      });
    });
    return encode({ ...sheet, data });
  }

  private look(values: Values, shoot: Shoot): Promise<Pixels[]> {
    const site = this.target.hostSource(withValues(this.program, { ...this.base, ...values }));
    return this.camera.pixels(site, { ...shoot, input: this.input });
  }
}

/** SSIM, which sees shapes but is blind to colour, less the mean difference of the channels. */
function similarityOf(one: Pixels, other: Pixels): number {
  const difference = one.data.reduce((sum, sample, index) => sum + Math.abs(sample - other.data[index]), 0);
  if (difference === 0) return 1;
  return Math.max(0, Math.min(ssim(one, other).mssim, 1) - difference / (one.width * one.height * 3 * 255));
}
