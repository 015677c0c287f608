import { copyFileSync, cpSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { dirname, join } from "pathe";
import { nodeFiles } from "../src/runtimes/node/files.ts";
import { STUDIO_PAGE } from "../src/site/gallery-page.ts";
import type { Work } from "../src/site/works.ts";
import { inlineScript, sourcePath } from "../src/site/write-gallery.ts";
import { targets } from "../src/targets/index.ts";
import { bundleStudio } from "./studio-bundle.ts";

const SANDBOX_POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; worker-src data:";

/** Writes the studio that needs no server, with the works as its examples. */
export async function writeStudio(works: Work[], out: string): Promise<void> {
  const outdir = dirname(join(out, STUDIO_PAGE));
  await bundleStudio({
    outdir,
    entry: sourcePath("browser/studio.ts"),
    works: works.map(({ folder }) => folder),
  });
  await writeCompiler(outdir);
}

/** The browser platform: its workers, their WebAssembly, and the sandbox for `comptime`. */
async function writeCompiler(outdir: string): Promise<void> {
  await build({
    entryPoints: {
      engine: sourcePath("browser/engine-main.ts"),
      tasks: sourcePath("../runtimes/browser/worker-main.ts"),
    },
    outdir,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    // The builds of some HTML libraries for a `browser` want a DOM.
    conditions: ["worker"],
  });
  const { resolve } = createRequire(import.meta.url);
  copyFileSync(resolve("esbuild-wasm/esbuild.wasm"), join(outdir, "esbuild.wasm"));
  const brotli = "brotli_wasm_bg.wasm";
  copyFileSync(join(dirname(resolve("brotli-wasm")), "pkg.web", brotli), join(outdir, brotli));
  // Each stays a whole file, with its licence, as the LGPL asks.
  for (const { file } of targets.flatMap(({ library }) => library ?? []))
    for (const path of [file, `${file.split("/")[0]}/license.txt`]) cpSync(resolve(path), join(outdir, path));

  const script = await inlineScript("../runtimes/browser/sandbox-main.ts");
  const policy = `<meta http-equiv="Content-Security-Policy" content="${SANDBOX_POLICY}">`;
  await nodeFiles.write(join(outdir, "sandbox.html"), `<!doctype html>${policy}<script>${script}</script>`);
}
