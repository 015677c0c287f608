import { dirname } from "pathe";
import type { Files } from "../platform/platform.ts";
import type { Program, Source } from "../program/program.ts";
import { extensionOf } from "../source/esbuild.ts";
import { listed } from "../source/html/finder.ts";
import { ServedFolder } from "../source/served-folder.ts";
import { InputError } from "../text/input-error.ts";
import type { Project } from "./project.ts";

/** The last net for a name that no reading of the code gave away: the replay asked for it, and the author has that file. */
export async function refuseLeftOutFiles(
  { entry, target, lockPath }: Project,
  { page }: Program,
  missing: string[],
  files: Files,
): Promise<void> {
  // In a host page, it may be the shim that asks.
  if (!target.takesPages) return;
  if (extensionOf(entry) === ".zip" && missing.length > 0)
    throw new InputError(`The game loads ${missing.join(", ")} by a name that the result would lack.`);
  const [folder, project] = await Promise.all(
    [entry, lockPath ?? entry].map((path) => files.realPath(dirname(path))),
  );
  const served = new ServedFolder(folder, project, files);
  const found = await Promise.all(missing.map((name) => served.find(name)));
  const names = missing.filter((_, index) => found[index]);
  if (names.length === 0) return;
  const listing = page && target.name === "js13k" ? ', or list it under "assets" in bytekiln.json' : "";
  const advice = `Write each name out as one string${listing}.`;
  throw new InputError(`The demo loads ${names.join(", ")}, which the result would lack. ${advice}`);
}

/** A guess may have taken files that the page never wants. */
export function guessedFiles({ guessed = [] }: Source): string[] {
  if (guessed.length === 0) return [];
  const advice = 'Write the name out, or set "assets" in bytekiln.json, where [] means no others.';
  return [`The code loads a name that can't be worked out, so the result has ${listed(guessed)}. ${advice}`];
}
