import { basename, dirname, extname, join, resolve } from "pathe";
import type * as z from "zod";
import type { Files } from "../platform/platform.ts";
import { TOLERANCES } from "../program/marks.ts";
import { resolveCopies } from "../source/outside.ts";
import { Reader } from "../source/reader.ts";
import { withShim } from "../targets/custom-shim.ts";
import { defaultTarget, findTarget } from "../targets/index.ts";
import type { Target } from "../targets/target.ts";
import { InputError } from "../text/input-error.ts";
import { CONFIG_NAME, parseConfig } from "./config.ts";
import { entryPath } from "./entry-path.ts";
import { LOCK_NAME } from "./lock.ts";
import { complaint, type Options, optionsSchema, PATH_OPTIONS } from "./options.ts";
import { unknownName } from "./suggest.ts";

export interface BuildOptions extends Options {
  /** A source file, or a folder that holds `bytekiln.json`. */
  entry: string;
  /** The folder for the lock and the output of a file that another tool made, in a place of its own. */
  home?: string;
}

/** What is to be built, once flags, config and defaults are put together. Paths are absolute. */
export interface Project {
  entry: string;
  target: Target;
  out: string;
  /** A folder's lock, whether or not it is used. */
  lockPath: string | undefined;
  options: Options;
  /** Sets a build with constants of its own apart from the config's, in the lock. */
  variant?: string;
  /** The config and the shim. */
  files: string[];
}

export async function openProject(
  { entry: given, home, ...flags }: BuildOptions,
  files: Files,
  reader = new Reader(files),
): Promise<Project> {
  const overrides = checkFlags(flags);
  const path = await entryPath(given, files);
  const configured = await configFolder(path, files);
  const config = configured ? parseConfig(await reader.text(join(configured, CONFIG_NAME))) : { entry: path };
  const folder = home ? resolve(home) : configured;
  // The two exclude each other, so a flag for one overrides a config's word on the other.
  if (overrides.frozen) overrides.lock ??= true;
  if (overrides.lock === false) overrides.frozen ??= false;
  const { entry, ...options } = { ...config, ...overrides };
  if ("define" in config) options.define = { ...config.define, ...overrides.define };
  if (options.fit && (options.rewrite === false || options.disable?.includes(TOLERANCES)))
    throw new InputError(
      `--fit changes constants, which --no-rewrite and --disable ${TOLERANCES} rule out. Add --no-fit.`,
    );
  if (options.frozen && options.lock === false)
    throw new InputError("--frozen replays the lock, which --no-lock rules out.");

  const target = await chooseTarget(options, reader);
  const name = folder ? basename(folder) : basename(entry, extname(entry));
  return {
    entry,
    target,
    out: options.out ?? join(folder ?? dirname(entry), "out", name + target.extension),
    lockPath: folder && join(folder, LOCK_NAME),
    options,
    variant: Object.entries(overrides.define ?? {})
      .map(([name, value]) => ` --define ${name}=${value}`)
      .sort()
      .join(""),
    files: [...reader.paths],
  };
}

/** Checks flags, or the library's options of the same names. */
export function parseFlags<Schema extends z.ZodObject>(schema: Schema, flags: unknown): z.output<Schema> {
  const checked = schema.safeParse(flags);
  if (checked.success) return checked.data;
  const { path, isKey, message } = complaint(checked.error, Object.keys(schema.shape));
  const flag = String(path[0]).replace(/[A-Z]/g, "-$&").toLowerCase();
  throw new InputError(isKey ? message : `--${flag}: ${message}`);
}

function checkFlags(flags: Options): Options {
  const options: Options = Object.fromEntries(
    Object.entries(parseFlags(optionsSchema, flags)).filter(([, value]) => value !== undefined),
  );
  for (const key of PATH_OPTIONS) if (options[key]) options[key] = resolve(options[key]);
  if (options.assets) options.assets = options.assets.map((path) => resolve(path));
  if (options.external) options.external = resolveCopies(options.external);
  return options;
}

async function configFolder(path: string, files: Files): Promise<string | undefined> {
  if (basename(path) === CONFIG_NAME) return dirname(path);
  if ((await files.stat(path))?.kind !== "folder") return undefined;
  if (await files.stat(join(path, CONFIG_NAME))) return path;
  throw new InputError(`${path} has no ${CONFIG_NAME}. Name a file, or add one: { "entry": "main.ts" }`);
}

async function chooseTarget(options: Options, reader: Reader): Promise<Target> {
  const { shim, globals } = options;
  const target = findTarget(options.target ?? "") ?? defaultTarget;
  // A finished entry may yet imply another target.
  if (options.target) checkPacker(target, options);
  if (shim) return withShim(target, (await reader.text(shim)).text, globals);
  if (globals) throw new InputError('"globals" describes a shim, and there is none.');
  return target;
}

export function checkPacker(target: Target, { packer }: Options): void {
  const packers = [...new Set(target.packers.map(({ name }) => name))];
  if (packer !== undefined && !packers.includes(packer)) {
    throw new InputError(unknownName(`${target.name} packer`, packer, packers));
  }
}
