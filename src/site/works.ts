import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "pathe";
import { build } from "../compile/build.ts";
import { readInputs } from "../compile/inputs.ts";
import { toUtf8 } from "../packers/bytes.ts";
import type { Platform } from "../platform/platform.ts";
import type { Site } from "../platform/site.ts";
import { heatMap } from "../report/heat-map.ts";
import type { HeatMap } from "../report/heat-types.ts";
import type { BuildResult, Built } from "../report/result.ts";
import { findTarget } from "../targets/index.ts";
import type { Target } from "../targets/target.ts";
import { type Blurb, blurbOf } from "./blurb.ts";
import { sourcesIn } from "./examples.ts";
import type { Shared } from "./share-link.ts";

/** A folder of the gallery, built. */
export interface Work extends Blurb {
  name: string;
  folder: string;
  entry: string;
  result: BuildResult;
  file: Uint8Array;
  map: HeatMap;
  hasShaders: boolean;
  /** Browsers play no sound before a click, so such a work waits for one. */
  waits: boolean;
  /** Where its file doesn't simply open. */
  howToOpen: string | undefined;
  /** The packed file in its host. */
  site: Site;
  /** A WebP. */
  picture: Uint8Array | undefined;
  companion: { title: string; site: Site } | undefined;
  /** What the studio needs to build the same. */
  project: Shared;
}

/** Builds a work from its lock, which writes its own `out` folder too. */
export async function buildWork(folder: string, platform: Platform, verify: boolean): Promise<Work> {
  const { entry, source, optimised, result } = await new Promise<Built>((resolve, reject) => {
    build({ entry: folder, frozen: true, jobs: 1, verify }, platform, { onBuilt: resolve }).catch(reject);
  });
  const read = (name: string): Buffer | undefined =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name)) : undefined;
  const name = basename(folder);
  const target = findTarget(result.target) as Target;
  const texts = Object.entries(sourcesIn(folder));
  return {
    ...blurbOf(read("README.md")?.toString() ?? "", name),
    name,
    folder,
    entry,
    result,
    file: optimised.packed.file,
    map: heatMap(source, optimised),
    hasShaders: source.embedded !== undefined && source.embedded.length > 0,
    waits: /\bplay\b|AudioContext/.test(optimised.text),
    howToOpen: target.howToOpen,
    site: target.hostFile(optimised.packed.file),
    picture: read("picture.webp"),
    companion: await companionOf(join(folder, "companion/index.html"), platform),
    project: { name, files: Object.fromEntries(texts.map(([path, text]) => [path, toUtf8(text)])) },
  };
}

/** A companion has no budget, so it is only bundled: into a page that opens from disk too. */
async function companionOf(entry: string, platform: Platform): Promise<Work["companion"]> {
  if (!existsSync(entry)) return undefined;
  const { project, source } = await readInputs({ entry, target: "html" }, platform);
  const title = /<title>([^<]+)/i.exec(readFileSync(entry, "utf8"))?.[1] ?? "Companion page";
  return { title, site: project.target.hostSource({ ...source, original: undefined }) };
}
