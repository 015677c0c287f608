// Builds the package into dist/: bundles that start quickly, and type declarations.
import { execSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts", worker: "src/platform/node/worker-main.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
});
execSync("npx tsc -p tsconfig.build.json", { stdio: "inherit" });
