import { readdirSync } from "node:fs";
import { isBuiltin } from "node:module";
import { build } from "esbuild";
import { expect, test } from "vitest";

// From the bottom up: a file may load files of its own layer and of those below. Imports of types don't count, which
// is how a lower layer names the interface that a higher one fills. The longest prefix decides a file's layer.

/** Runs in a worker and in a browser alike. `tsconfig.core.json` keeps the globals of Node and the DOM from it. */
const CORE = [
  within("source", "input-error text-file syntax nesting edit reader kit generated/"),
  ["search/"],
  ["packers/"],
  ["js/"],
  ["glsl/"],
  ["targets/"],
  ["bend/"],
  ["source/"],
  within("verify", "verdict replay.ts input-script keys timeline film.ts"),
  ["report/"],
  ["build/"],
  ["report/advice"],
  ["platform/"],
];

const EDGE = [
  ["platform/browser/"],
  within("platform/node", "browsers tether watchdog"),
  ["verify/"],
  ["platform/node/"],
  ["kit/"],
  ["index.ts"],
  ["studio/"],
  ["site/"],
  ["cli/"],
  ["vite/"],
];

const NODE_PACKAGES =
  /^(puppeteer-core|@puppeteer\/|tinypool|signal-exit|commander|log-update|esbuild$|vite$)/;

function within(folder: string, names: string): string[] {
  return names.split(" ").map((name) => `${folder}/${name}`);
}

/** -1 for a file that has none. */
function layerOf(path: string): number {
  const prefixes = [...CORE, ...EDGE].flatMap((names, layer) => names.map((name) => ({ name, layer })));
  const matches = prefixes.filter(({ name }) => path.startsWith(`src/${name}`));
  return matches.sort((one, other) => other.name.length - one.name.length)[0]?.layer ?? -1;
}

const files = readdirSync("src", { recursive: true, encoding: "utf8" })
  .map((name) => `src/${name.replaceAll("\\", "/")}`)
  .filter((path) => /\.tsx?$/.test(path) && !/\.(test|d)\.tsx?$|\/assembly\//.test(path));

const { metafile } = await build({
  entryPoints: files,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  packages: "external",
  external: ["*.css", "*.json"],
  outdir: "unused",
  write: false,
  metafile: true,
  logLevel: "silent",
});
const imports = files.flatMap((from) =>
  metafile.inputs[from].imports.map(({ path }) => ({ from, to: path })),
);
const named = (found: typeof imports): string[] => found.map(({ from, to }) => `${from} imports ${to}`);

test("every file has a layer", () => {
  expect(files.filter((path) => layerOf(path) < 0)).toEqual([]);
});

test("imports run one way", () => {
  expect(imports).toContainEqual({ from: "src/cli/main.ts", to: "src/platform/node/index.ts" });
  expect(named(imports.filter(({ from, to }) => layerOf(to) > layerOf(from)))).toEqual([]);
});

test("the core loads nothing of Node's", () => {
  const ofNode = imports.filter(({ to }) => isBuiltin(to) || NODE_PACKAGES.test(to));
  expect(ofNode).toContainEqual({ from: "src/platform/node/files.ts", to: "node:fs/promises" });
  expect(named(ofNode.filter(({ from }) => layerOf(from) < CORE.length))).toEqual([]);
});

test("the kit stands alone", () => {
  expect(
    named(imports.filter(({ from, to }) => from.startsWith("src/kit/") && !to.startsWith("src/kit/"))),
  ).toEqual([]);
});
