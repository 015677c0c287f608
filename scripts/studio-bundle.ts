import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { normalize } from "pathe";
import { THEME } from "../src/report/page/theme.ts";
import { templateIn, workIn } from "../src/site/examples.ts";
import { bundleForPage } from "./generators/harness.ts";
import { writeManual } from "./write-manual.ts";

const SETTINGS: BuildOptions = {
  bundle: true,
  minify: true,
  target: "es2023",
  legalComments: "eof",
  metafile: true,
  logLevel: "error",
};

/** A demo may run any code, but can reach nothing beyond its own frame. */
const FRAME_POLICY = "default-src data: blob: 'unsafe-inline' 'unsafe-eval'; form-action 'none'";

/** Builds the studio's app into a folder. `entry` is the module that mounts it on a backend, and `works` are folders of the gallery. */
export async function bundleStudio({
  outdir,
  entry,
  works,
}: {
  outdir: string;
  entry: string;
  works: string[];
}): Promise<void> {
  mkdirSync(outdir, { recursive: true });
  const write = (name: string, text: string): void => writeFileSync(join(outdir, name), text);
  const [frame, ...bundles] = await Promise.all([
    bundleForPage("src/studio/frame/main.ts"),
    build({ ...SETTINGS, entryPoints: { main: entry }, format: "esm", outdir }),
    build({ ...SETTINGS, entryPoints: { typescript: "src/studio/language/worker.ts" }, outdir }),
  ]);
  const script = frame.replace(/<(?=\/script|!--)/gi, "\\x3c");
  write(
    "frame.html",
    `<!doctype html><meta charset="utf-8"><meta http-equiv="content-security-policy" content="${FRAME_POLICY}"><script>${script}</script>`,
  );
  write("licences.txt", licences(bundles.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}))));
  const templates = readdirSync("templates").map((name) => templateIn(`templates/${name}`));
  write("examples.json", JSON.stringify([...templates, ...works.map(workIn)]));
  writeManual(join(outdir, "manual"));
  write("theme.css", THEME);
  write("declarations.json", JSON.stringify(declarations()));
  for (const name of ["index.html", "icon.svg"])
    copyFileSync(join("src/studio/app", name), join(outdir, name));
}

/** The types that completion knows: the targets' with p5's, and TypeScript's own with all that they refer to. */
function declarations(): Record<string, string> {
  const texts: Record<string, string> = {};
  for (const name of readdirSync("types"))
    texts[`/types/${name}`] = readFileSync(join("types", name), "utf8");
  const p5 = "node_modules/@types/p5";
  for (const name of readdirSync(p5, { recursive: true, encoding: "utf8" }))
    if (name.endsWith(".d.ts")) texts[`/${p5}/${normalize(name)}`] = readFileSync(join(p5, name), "utf8");
  const libraries = new Set(["es2023.full"]);
  for (const library of libraries) {
    const text = readFileSync(`node_modules/typescript-api/lib/lib.${library}.d.ts`, "utf8");
    texts[`/lib/lib.${library}.d.ts`] = text;
    for (const [, other] of text.matchAll(/<reference lib="(.+?)"/g)) libraries.add(other);
  }
  return texts;
}

/** The licence of each package that has code in the bundles. */
function licences(inputs: string[]): string {
  const folders = new Set(
    inputs.flatMap((path) => /^[^:]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
  );
  return [...folders]
    .sort()
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map(
          (name) => `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, name), "utf8")}`,
        ),
    )
    .join("\n\n");
}
