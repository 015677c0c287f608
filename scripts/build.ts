// Builds the package into dist/: bundles that start quickly, and type declarations.
import { execSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { build } from "esbuild";
import { workFolders } from "../src/site/examples.ts";
import { tryToRemove } from "../src/verify/browsers/watchdog.ts";
import { bundleStudio } from "./studio-bundle.ts";

const { metafile } = await build({
  entryPoints: {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    vite: "src/vite/plugin.ts",
    worker: "src/runtimes/node/worker-main.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  metafile: true,
});
// Cleared afterwards, so that a failed build leaves a working command.
for (const name of readdirSync("dist")) {
  if (!metafile.outputs[`dist/${name}`]) tryToRemove(`dist/${name}`);
}
await bundleStudio({ outdir: "dist/studio", entry: "src/studio/app/main.ts", works: workFolders("gallery") });
execSync("npx tsc -p tsconfig.build.json", { stdio: "inherit" });
// The kit as plain modules, for editors and other bundlers.
execSync("npx tsc -p tsconfig.kit.json", { stdio: "inherit" });
cpSync("src/kit", "dist/kit", { recursive: true, filter: (path) => !path.endsWith(".ts") });
