import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { minify } from "terser";
import programs from "./programs.json" with { type: "json" };

export const ROOT = join(import.meta.dirname, "..");
export const CACHE = join(ROOT, ".cache", "bench");

/** Either `files` joined, or a bundle of `imports` from `module`, and then the `driver`. */
export interface CorpusEntry {
  name: string;
  class: string;
  package: string;
  files?: string[];
  module?: string;
  imports?: string;
  driver?: string;
  /** Globals that an engine calls. */
  keep?: string[];
  /** For an input that does not run by itself: the package's files to run first, ours from `stages/`, and assets. */
  stage?: { engine?: string; script?: string; assets?: string[] };
}

export interface Input {
  /** A classic script. */
  code: string;
  path: string;
  /** Terser's output for it, which is what the rival packers are given. */
  minifiedPath: string;
  keep: string[];
}

export const corpus: CorpusEntry[] = programs;

export function corpusOf(classes: string[]): CorpusEntry[] {
  return corpus.filter((entry) => classes.includes(entry.class));
}

/** Unpacks a pinned npm package into the cache, without its dependencies or scripts, and returns its folder. */
export function fetchPackage(pinned: string): string {
  const folder = join(CACHE, "packages", pinned.replace("/", "+"));
  if (existsSync(folder)) return folder;
  const partial = `${folder}.partial`;
  mkdirSync(partial, { recursive: true });
  const options = { cwd: partial, encoding: "utf8" } as const;
  const archive = execFileSync("npm", ["pack", pinned, "--silent", "--ignore-scripts"], options).trim();
  execFileSync("tar", ["-xzf", archive, "--strip-components=1"], options);
  rmSync(join(partial, archive));
  renameSync(partial, folder);
  return folder;
}

/** Writes an entry as a plain script, with Terser's output beside it. */
export async function materialise(entry: CorpusEntry, folder = join(CACHE, "inputs")): Promise<Input> {
  const keep = entry.keep ?? [];
  const path = join(folder, `${entry.name}.js`);
  const minifiedPath = join(folder, `${entry.name}.min.js`);
  const code = await sourceOf(entry);
  if (!existsSync(path) || readFileSync(path, "utf8") !== code) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(minifiedPath, await terser(code, keep));
    writeFileSync(path, code);
  }
  return { code, path, minifiedPath, keep };
}

export async function terser(code: string, keep: string[]): Promise<string> {
  const result = await minify(code, {
    ecma: 2020,
    toplevel: true,
    compress: { passes: 3, top_retain: keep },
    mangle: { reserved: keep },
    format: { comments: false },
  });
  return result.code ?? "";
}

async function sourceOf({
  package: pinned,
  files = [],
  module,
  imports,
  driver,
}: CorpusEntry): Promise<string> {
  const folder = fetchPackage(pinned);
  if (module === undefined) {
    const texts = files.map((file) => readFileSync(join(folder, file), "utf8"));
    return (driver === undefined ? texts : [...texts, driver]).join(";\n");
  }
  const { outputFiles } = await build({
    stdin: { contents: `import ${imports} from "./${module}";${driver}`, resolveDir: folder },
    absWorkingDir: folder,
    bundle: true,
    format: "esm",
    charset: "utf8",
    write: false,
    logLevel: "error",
  });
  return outputFiles[0].text;
}
