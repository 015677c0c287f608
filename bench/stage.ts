import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Site } from "../src/platform/site.ts";
import type { Target } from "../src/targets/target.ts";
import { type CorpusEntry, fetchPackage } from "./corpus.ts";

/** Frames enough for each key and three clicks, with nothing explored. */
export const REPLAY = { frames: 100, patience: 180 };

export function hostScript(target: Target, code: string): Site {
  return target.hostSource({ code, kind: "script", hot: [] });
}

/** A site with what its input needs in order to run: an engine or a stub before it, and assets beside it. */
export function staged(site: Site, { stage, package: pinned }: CorpusEntry): Site {
  if (!stage) return site;
  const folder = fetchPackage(pinned);
  const scripts = [
    ...(stage.engine ? [join(folder, stage.engine)] : []),
    ...(stage.script ? [join(import.meta.dirname, "stages", stage.script)] : []),
  ];
  const assets = (stage.assets ?? []).map((path) => [
    basename(path),
    { bytes: readFileSync(join(folder, path)) },
  ]);
  return {
    // WebGL may not read an image from disk.
    via: assets.length > 0 ? "http" : site.via,
    files: { ...site.files, ...Object.fromEntries(assets) },
    prelude: scripts.map((path) => readFileSync(path, "utf8")).join(";\n"),
  };
}
