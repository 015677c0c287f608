import { resolve } from "pathe";
import * as z from "zod";
import { FORMATS, type Footage, type Recipe } from "../platform/film.ts";
import type { Platform } from "../platform/platform.ts";
import type { Site } from "../platform/site.ts";
import { Reader } from "../source/reader.ts";
import { InputError } from "../text/input-error.ts";
import { realClock } from "../tolerances/real-clock.ts";
import { builtSite } from "./built-site.ts";
import { openJob, readInputs } from "./inputs.ts";
import { oneOf } from "./options.ts";
import { type BuildOptions, parseFlags } from "./project.ts";
import { referenceSite } from "./reference.ts";
import { searchFrom } from "./search.ts";

export interface CaptureOptions extends BuildOptions, Recipe {
  /** Takes the source, and not the packed file that the lock gives. */
  source?: boolean;
  /** Takes this finished file: its path, or its bytes. */
  built?: string | Uint8Array;
}

export interface CaptureControls {
  /** Told each file that the capture depends on, before any browser starts. */
  onInputs?(paths: string[]): void | Promise<void>;
  /** From 0 to 1. */
  onProgress?(done: number): void;
  signal?: AbortSignal;
}

const LATEST_MOMENT = 3600;

/** Sound is rendered in one piece from the start of the run. */
const LONGEST_SOUND = 600;

function between(least: number, most: number, what = "a number"): z.ZodNumber {
  const error = `Expected ${what} from ${least} to ${most}.`;
  return z.number({ error }).min(least, { error }).max(most, { error });
}

const side = between(16, 4096, "WIDTHxHEIGHT, each").transform(Math.round);

const recipeSchema = z.object({
  format: oneOf("format", FORMATS),
  at: z
    .array(between(0, LATEST_MOMENT, "seconds"))
    .min(1)
    .max(100)
    .optional(),
  length: between(0.01, LONGEST_SOUND, "seconds").optional(),
  rate: between(0.1, 60).optional(),
  size: z.object({ width: side, height: side }).optional(),
  scale: between(0.1, 2).optional(),
  leap: z.boolean().optional(),
});

/** Runs a demo on the virtual clock, and gives its pictures, its film or its sound. Writes nothing. */
export async function capture(
  { format, at, length, rate, size, scale, leap, source: unpacked, built, ...given }: CaptureOptions,
  platform: Platform,
  { onInputs, onProgress, signal }: CaptureControls = {},
): Promise<Footage> {
  const recipe = checkRecipe({ format, at, length, rate, size, scale, leap });
  if (unpacked && built) throw new InputError("--source and --built exclude each other.");
  if (!platform.openCamera)
    throw new InputError("Capture needs a browser to drive, so it only works in Node.");

  const { project, source } = await readInputs(given, platform);
  const { target, options, lockPath } = project;
  const builtPath = typeof built === "string" ? [resolve(built)] : [];
  await onInputs?.([...source.files, ...project.files, ...builtPath]);

  const clock = recipe.leap ? realClock(source) : {};
  async function findSite(): Promise<{ site: Site; notice?: string }> {
    if (unpacked) return { site: referenceSite(target, source, clock) };
    if (built instanceof Uint8Array) return { site: builtSite(target, built, "The built file") };
    if (built)
      return { site: builtSite(target, await new Reader(platform.files).bytes(builtPath[0]), built) };
    const frozen = { ...project, options: { ...options, frozen: true, jobs: 1 } };
    const { job, lock } = await openJob(frozen, source, platform);
    const { result, notice } = await searchFrom(lock, job, { signal });
    if (Object.keys(clock).some((at) => !result.values?.[Number(at)])) {
      throw new InputError(
        "In the packed file the kit's loop counts frames, so a leap would show its start. Add --source, or leave out --leap.",
      );
    }
    return { site: target.hostFile(result.packed.file), notice: lockPath && notice };
  }

  const { site, notice } = await findSite();
  const camera = await platform.openCamera(signal);
  try {
    const { files, notices } = await camera.record(site, { ...recipe, input: options.input }, onProgress);
    return { files, notices: notice ? [notice, ...notices] : notices };
  } finally {
    await camera.close();
  }
}

function checkRecipe(given: Recipe): Recipe {
  const recipe = parseFlags(recipeSchema, given);
  const { format, at = [0], length, rate } = recipe;
  if (format === "png" && (length ?? rate) !== undefined) {
    throw new InputError("A PNG has no --length or --rate. For several, give their moments: --at 1,2,3");
  }
  if (format === "wav" && rate !== undefined)
    throw new InputError("--rate counts pictures, and a WAV has none.");
  if (format !== "png" && at.length > 1) throw new InputError(`--at: A ${format} has just one start.`);
  if ((format === "wav" || format === "webm") && at[0] + (length ?? 0) > LONGEST_SOUND) {
    throw new InputError(`Sound is kept for the first ${LONGEST_SOUND} seconds only.`);
  }
  return recipe;
}
