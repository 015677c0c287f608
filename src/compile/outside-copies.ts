// The local copies that stand in for outside scripts in a replay.
import { dirname, join } from "pathe";
import type { Files } from "../platform/platform.ts";
import type { Site } from "../platform/site.ts";
import type { Source } from "../program/program.ts";
import { extensionOf } from "../source/esbuild.ts";
import { decodePercents, pathOf } from "../source/html/page-file.ts";
import { pathUnder, splitExternal } from "../source/outside.ts";
import { InputError } from "../text/input-error.ts";
import type { Project } from "./project.ts";
import type { GivenSource } from "./reference.ts";

/** Where the copy of an address would lie. */
function copyOf(external: string[], address: string): string | undefined {
  for (const { address: allowed, copy } of external.map(splitExternal)) {
    const path = pathUnder(allowed, address);
    if (!copy || path === undefined) continue;
    // Joined to "/" first, so that no path leads out of the folder.
    return path ? join(copy, join("/", decodePercents(path.split(/[?#]/)[0]))) : copy;
  }
  return undefined;
}

/** Has every replay of the project given the copies. */
export async function withCopies(
  project: Project,
  source: GivenSource,
  files: Files,
): Promise<{ project: Project; source: GivenSource }> {
  const { target, options } = project;
  const isFile = async (path: string): Promise<boolean> => (await files.stat(path))?.kind === "file";
  const external = [...(options.external ?? [])];
  for (const { address, copy } of external.map(splitExternal)) {
    const kind = address.endsWith("/") ? "folder" : "file";
    if (copy && (await files.stat(copy))?.kind !== kind)
      throw new InputError(`--external: the copy of ${address} has to be a ${kind}, and ${copy} is none.`);
  }
  // The author's own server gives a file that lies at such a path, as `/2025/webxr/three.js`. A zip has no such server.
  for (const address of extensionOf(project.entry) === ".zip" ? [] : (source.outside ?? [])) {
    const path = pathOf(address, dirname(project.entry));
    if (path && (await isFile(path))) external.push(`${address}=${path}`);
  }
  if (!external.some((text) => splitExternal(text).copy)) return { project, source };

  const outside: Site["outside"] = async (address) => {
    const path = copyOf(external, address);
    return path && (await isFile(path)) ? files.read(path) : undefined;
  };
  const { given } = source;
  return {
    project: {
      ...project,
      options: { ...options, external },
      target: {
        ...target,
        hostFile: (file) => ({ ...target.hostFile(file), outside }),
        hostSource: (program) => ({ ...target.hostSource(program), outside }),
      },
    },
    source: { ...source, given: given && (() => ({ ...given(), outside })) },
  };
}

/** A line for each outside script that a replay has to do without. */
export function missingCopies({ options }: Project, { outside = [] }: Source): string[] {
  return outside
    .filter((address) => !copyOf(options.external ?? [], address))
    .map((address) => `The replay had to do without ${address}. Give it a copy: --external ${address}=FILE`);
}
