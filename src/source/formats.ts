import { basename } from "pathe";
import type { Translated } from "../program/program.ts";
import { InputError } from "../text/input-error.ts";
import { TEXT_IMPORTERS } from "./embedded.ts";
import type { SourceContext } from "./script.ts";
import { importShader, readExportEntry, readShaderEntry } from "./shaders/entry.ts";

/** Loaded on demand, since the HTML libraries would slow the start of every build. */
export async function readPage(path: string, context: SourceContext): Promise<Translated> {
  return (await import("./html/read-page.ts")).readPage(path, context);
}

async function refuseModule(path: string): Promise<never> {
  throw new InputError(
    `A WGSL module draws nothing without its pipelines. Build a script that has \`import code from "./${basename(path)}"\`.`,
  );
}

/** Entries that aren't JavaScript or TypeScript, by lower-case extension. */
export const ENTRY_READERS: Record<
  string,
  ((path: string, context: SourceContext) => Promise<Translated>) | undefined
> = {
  ".html": readPage,
  ".htm": readPage,
  ".glsl": readShaderEntry,
  ".frag": readShaderEntry,
  ".vert": readShaderEntry,
  ".wgsl": refuseModule,
  ".json": readExportEntry,
};

/** Imports that the bundler can't read by itself, by lower-case extension. Each gives a module's code. */
export const IMPORTERS: Record<
  string,
  ((path: string, context: SourceContext) => Promise<string>) | undefined
> = {
  ...TEXT_IMPORTERS,
  ".glsl": importShader,
  ".frag": importShader,
  ".vert": importShader,
};
