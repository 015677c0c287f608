import { lstat, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join, relative, resolve } from "pathe";
import { unknownName } from "../compile/suggest.ts";
import { cannot, nodeFiles } from "../runtimes/node/files.ts";
import { InputError } from "../text/input-error.ts";
import { Status } from "./status.ts";
import { printable, shortPath } from "./terminal.ts";

/** Each is a folder of `templates/`. */
export const TEMPLATES = ["canvas", "shader", "music", "intro", "webgpu", "dweet", "game", "p5"];

const PACKAGE_FOLDER = dirname(createRequire(import.meta.url).resolve("bytekiln/package.json"));

const TYPESCRIPT_CONFIG = {
  compilerOptions: {
    strict: true,
    noEmit: true,
    target: "esnext",
    module: "preserve",
    allowImportingTsExtensions: true,
    types: [],
  },
};

/** Makes a project from a template. If any of its files is there already, nothing is written. */
export async function newCommand(given: string, template: string): Promise<number> {
  if (!TEMPLATES.includes(template)) throw new InputError(unknownName("template", template, TEMPLATES));
  const folder = resolve(given);
  const own = await templateFiles(template);
  const files = { ...own, ...(await toolFiles(folder, "main.ts" in own)) };
  const taken: string[] = [];
  for (const name of Object.keys(files)) {
    if (await lstat(join(folder, name)).catch(() => false)) taken.push(name);
  }
  if (taken.length > 0) {
    throw new InputError(
      `${shortPath(folder) || "This folder"} already has ${taken.join(", ")}, so nothing was written. Choose another folder.`,
    );
  }
  await writeAll(folder, files);

  const place = printable(shortPath(folder)) || ".";
  const word = /^[\w./][\w./-]*$/.test(place) ? place : "FOLDER";
  console.log(`Made a ${template} project in ${place}: ${Object.keys(files).join(", ")}

  npx bytekiln dev ${word}      edit it, with its picture and size beside the code
  npx bytekiln build ${word}    pack and verify it

Run npm install there to give your own editor the types.`);
  return Status.fits;
}

async function templateFiles(template: string): Promise<Record<string, string>> {
  const source = join(PACKAGE_FOLDER, "templates", template);
  const entries = await readdir(source, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isFile()).map(({ name }) => name);
  return Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await readFile(join(source, name), "utf8")])),
  );
}

/** What every project gets. It depends on the copy of bytekiln that made it. */
async function toolFiles(folder: string, isTyped: boolean): Promise<Record<string, string>> {
  const json = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;
  const manifest = {
    name: basename(folder)
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "-"),
    private: true,
    type: "module",
    scripts: { dev: "bytekiln dev", build: "bytekiln build ." },
    devDependencies: { bytekiln: `file:${relative(await nodeFiles.realPath(folder), PACKAGE_FOLDER)}` },
  };
  return {
    "package.json": json(manifest),
    ...(isTyped && { "tsconfig.json": json(TYPESCRIPT_CONFIG) }),
    ".gitignore": "node_modules/\nout/\n",
  };
}

/** All or nothing, and never over a file that has appeared meanwhile. */
async function writeAll(folder: string, files: Record<string, string>): Promise<void> {
  await mkdir(folder, { recursive: true }).catch(cannot("make", folder));
  const written: string[] = [];
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    await writeFile(path, text, { flag: "wx" }).catch(async (error) => {
      for (const own of error.code === "EEXIST" ? written : [...written, path])
        await rm(own, { force: true });
      cannot("write", path)(error);
    });
    written.push(path);
  }
}
