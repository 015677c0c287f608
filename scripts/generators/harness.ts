import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/** Bundles the code that verification runs inside a page, as a string for the browser to be given. */
export async function generateHarness(): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: ["src/verify/harness/main.ts"],
    bundle: true,
    format: "iife",
    target: "es2023",
    write: false,
  });
  const bundle = outputFiles[0].text;
  // A program may declare its own `Node` or `Text`, so the harness takes the browser's before it can.
  const constructors = [...new Set(bundle.match(/\b[A-Z]\w*/g))].join(", ");
  const script = `{\nconst { ${constructors} } = window;\n${bundle}}`;
  mkdirSync("src/verify/generated", { recursive: true });
  writeFileSync(
    "src/verify/generated/harness.ts",
    `export const harnessScript: string = ${JSON.stringify(script)};\n`,
  );
}
