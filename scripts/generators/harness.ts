import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const SETTINGS = { bundle: true, format: "iife", target: "es2023", write: false } as const;

/** Bundles the code that verification and capture run inside a page, as strings for the browser to be given. */
export async function generateHarness(): Promise<void> {
  // First, since the page's harness carries them.
  writeScripts("scopes", {
    worker: await bundleForScope("src/verify/harness/worker-main.ts"),
    worklet: await bundleForScope("src/verify/harness/worklet-main.ts"),
  });
  writeScripts("harness", { harness: await bundleForPage("src/verify/harness/main.ts") });

  const encoder = await build({
    ...SETTINGS,
    entryPoints: ["src/verify/harness/encoder.ts"],
    globalName: "encoder",
    minify: true,
    legalComments: "eof",
  });
  writeScripts("encoder", { encoder: encoder.outputFiles[0].text });
}

/** A script that can share a page with any program. */
export async function bundleForPage(entry: string): Promise<string> {
  const { outputFiles } = await build({ ...SETTINGS, entryPoints: [entry] });
  const bundle = outputFiles[0].text;
  // A program may declare its own `Node` or `Text`, so the script takes the browser's before it can.
  const constructors = [...new Set(bundle.match(/\b[A-Z]\w*/g))].join(", ");
  return `{\nconst { ${constructors} } = window;\n${bundle}}`;
}

/** The same for a worker or a worklet, where the harness's code knows the global object as `window` too. */
async function bundleForScope(entry: string): Promise<string> {
  return `{\nconst window = globalThis;\n${await bundleForPage(entry)}}`;
}

function writeScripts(file: string, scripts: Record<string, string>): void {
  const lines = Object.entries(scripts).map(
    ([name, script]) => `export const ${name}Script: string = ${JSON.stringify(script)};\n`,
  );
  mkdirSync("src/verify/generated", { recursive: true });
  writeFileSync(`src/verify/generated/${file}.ts`, lines.join(""));
}
