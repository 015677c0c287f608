import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "pathe";
import { build } from "../compile/build.ts";
import { CONFIG_NAME } from "../compile/config.ts";
import { readInputs } from "../compile/inputs.ts";
import { LOCK_NAME } from "../compile/lock.ts";
import type { Platform } from "../platform/platform.ts";
import type { Site } from "../platform/site.ts";
import { heatMap } from "../report/heat-map.ts";
import type { HeatMap } from "../report/heat-types.ts";
import type { BuildResult, Built } from "../report/result.ts";
import { findTarget } from "../targets/index.ts";
import type { Target } from "../targets/target.ts";
import { type Blurb, blurbOf } from "./blurb.ts";
import type { SharedFiles } from "./share-link.ts";

/** A folder of the gallery, built. */
export interface Work extends Blurb {
  name: string;
  folder: string;
  entry: string;
  result: BuildResult;
  file: Uint8Array;
  map: HeatMap;
  hasShaders: boolean;
  /** The packed file in its host. */
  site: Site;
  /** A WebP. */
  picture: Uint8Array | undefined;
  companion: { title: string; site: Site } | undefined;
  /** What the studio needs to build the same. */
  project: SharedFiles;
}

/** The folders in a gallery that hold a project, by name. */
export function workFolders(gallery: string): string[] {
  return readdirSync(gallery)
    .sort()
    .map((name) => join(gallery, name))
    .filter((folder) => existsSync(join(folder, CONFIG_NAME)));
}

/** Builds a work from its lock, which writes its own `out` folder too. */
export async function buildWork(folder: string, platform: Platform, verify: boolean): Promise<Work> {
  const { entry, source, optimised, result } = await new Promise<Built>((resolve, reject) => {
    build({ entry: folder, frozen: true, jobs: 1, verify }, platform, { onBuilt: resolve }).catch(reject);
  });
  const read = (name: string): Buffer | undefined =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name)) : undefined;
  const name = basename(folder);
  const own = source
    .texts()
    .map(({ path, text }) => [relative(folder, path), text])
    .filter(([path]) => !/^\.\.|node_modules\//.test(path));
  const settings = [CONFIG_NAME, LOCK_NAME]
    .map((path) => [path, read(path)?.toString()])
    .filter(([, text]) => text);
  return {
    ...blurbOf(read("README.md")?.toString() ?? "", name),
    name,
    folder,
    entry,
    result,
    file: optimised.packed.file,
    map: heatMap(source, optimised),
    hasShaders: source.embedded !== undefined && source.embedded.length > 0,
    site: (findTarget(result.target) as Target).hostFile(optimised.packed.file),
    picture: read("picture.webp"),
    companion: await companionOf(join(folder, "companion/index.html"), platform),
    project: Object.fromEntries([...own, ...settings]),
  };
}

/** A companion has no budget, so it is only bundled: into a page that opens from disk too. */
async function companionOf(entry: string, platform: Platform): Promise<Work["companion"]> {
  if (!existsSync(entry)) return undefined;
  const { project, source } = await readInputs({ entry, target: "html" }, platform);
  const title = /<title>([^<]+)/i.exec(readFileSync(entry, "utf8"))?.[1] ?? "Companion page";
  return { title, site: project.target.hostSource({ ...source, original: undefined }) };
}
