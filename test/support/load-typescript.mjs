// Lets Node import TypeScript itself. Vite's runner reads each imported name through a getter, which slows the compiler down.
import { readFile } from "node:fs/promises";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";
import { transform } from "esbuild";

const KIT = new URL("../../src/kit/index.ts", import.meta.url).href;
const OPTIONS = { sourcemap: "inline", jsx: "automatic", jsxImportSource: "preact" };

if (isMainThread) register(import.meta.url);

export const resolve = (name, context, next) => next(name === "bytekiln/kit" ? KIT : name, context);

export async function load(url, context, next) {
  const loader = /\.(tsx?)$/.exec(new URL(url).pathname)?.[1];
  if (!loader) return next(url, context);
  const { code } = await transform(await readFile(new URL(url)), { ...OPTIONS, loader, sourcefile: url });
  return { format: "module", source: code, shortCircuit: true };
}
