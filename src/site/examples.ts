// The templates and works that the studio offers to start from.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { basename, join, normalize } from "pathe";
import type { Example } from "../studio/app/extras.ts";
import { CONFIG, isForeign, isSource, LOCK } from "../studio/file-kinds.ts";
import { defaultTarget } from "../targets/index.ts";
import { blurbOf } from "./blurb.ts";

const TEMPLATES: Record<string, [title: string, about: string] | undefined> = {
  canvas: ["Canvas", "A 2D demo with the kit"],
  shader: ["Shader", "As on Shadertoy"],
  dweet: ["Dweet", "140 characters a frame"],
  music: ["Music", "A tune in three voices"],
  p5: ["p5.js", "With setup and draw"],
  intro: ["Intro", "Shadertoy passes and sound"],
  webgpu: ["WebGPU", "An intro in WGSL"],
  game: ["Game", "A page for js13k"],
};

/** A folder's sources, config and lock by their paths in it, without its tests and its companion page. */
export function sourcesIn(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map(normalize)
    .filter(
      (path) =>
        (isSource(path) || path === LOCK) && !isForeign(path) && !/^companion\/|\.test\.ts$/.test(path),
    );
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

export function templateIn(folder: string): Example {
  const name = basename(folder);
  const [title, about] = TEMPLATES[name] ?? [name, ""];
  return { kind: "template", name, title, about, files: sourcesIn(folder) };
}

export function workIn(folder: string): Example {
  const name = basename(folder);
  const read = (path: string): Buffer | undefined =>
    existsSync(join(folder, path)) ? readFileSync(join(folder, path)) : undefined;
  const files = sourcesIn(folder);
  const picture = read("picture.webp");
  return {
    kind: "work",
    name,
    title: blurbOf(read("README.md")?.toString() ?? "", name).title,
    about: parse(files[CONFIG]).target ?? defaultTarget.name,
    picture: picture && `data:image/webp;base64,${picture.toString("base64")}`,
    files,
  };
}

/** The folders in a gallery that hold a project, by name. */
export function workFolders(gallery: string): string[] {
  return readdirSync(gallery)
    .sort()
    .map((name) => join(gallery, name))
    .filter((folder) => existsSync(join(folder, CONFIG)));
}
