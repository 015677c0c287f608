import { readFileSync } from "node:fs";
import type { Site } from "../../src/platform/site.ts";
import type { Verifier } from "../../src/platform/verdict.ts";
import { type CorpusEntry, corpusOf, materialise } from "../corpus.ts";
import { buildOurs, outputPath, targetNamed } from "../ours.ts";
import { candidatesFor, closure, rolled, zipped } from "../rivals.ts";
import { type Row, ratio, type Section, timed } from "../section.ts";
import { hostScript, staged } from "../stage.ts";
import { compare, passes, type Trial } from "../trial.ts";

/** Closure Compiler is the rival where its result is smaller and still works. */
async function withClosure(trial: Trial, code: string, row: Row): Promise<Row> {
  const compiled = await closure(code);
  if (compiled === undefined || !(await passes(trial, compiled))) return row;
  const { bytes } = zipped("Closure", await rolled(compiled));
  if (bytes >= Number(row.rival)) return row;
  const tools = "Closure, Roadroller -O2, advzip";
  return { ...row, rival: bytes, ratio: row.ratio && ratio(Number(row.ours), bytes), "rival's tools": tools };
}

/** With `rewrite` off, ours packs the very text that the rival packers get. */
function sizeSection(
  name: string,
  title: string,
  targetName: string,
  classes: string[],
  rewrite: boolean,
): Section {
  async function measure(entry: CorpusEntry, verifier: Verifier): Promise<Row> {
    const target = targetNamed(targetName);
    const { code, path, minifiedPath, keep } = await materialise(entry);
    const out = outputPath(name, entry.name);
    const options = { entry: rewrite ? path : minifiedPath, target: targetName, keep, rewrite, out };
    const { result, seconds } = await timed(() => buildOurs(options));

    const source = hostScript(target, rewrite ? code : readFileSync(minifiedPath, "utf8"));
    const trial = { verifier, target, source, stage: (site: Site) => staged(site, entry) };
    const row = { ...(await compare(trial, result, await candidatesFor(targetName, code, keep))), seconds };
    return rewrite && targetName === "js13k" ? withClosure(trial, code, row) : row;
  }
  return {
    name,
    title,
    measurements: () =>
      corpusOf(classes).map((entry) => ({
        input: entry.name,
        measure: ({ verifier }) => measure(entry, verifier),
      })),
  };
}

export const sizeSections: Section[] = [
  sizeSection("js1024", "`js1024` on the 1k class", "js1024", ["1k"], true),
  sizeSection("intro", "`intro` on the 1k and 4k classes", "intro", ["1k", "4k"], true),
  sizeSection("js13k", "`js13k` on the 13k class", "js13k", ["13k"], true),
];

export const packerSections: Section[] = [
  sizeSection("packers-js1024", "Packers alone: `js1024` on the 1k class", "js1024", ["1k"], false),
  sizeSection("packers-intro", "Packers alone: `intro` on the 4k class", "intro", ["4k"], false),
  sizeSection("packers-js13k", "Packers alone: `js13k` on the 13k class", "js13k", ["13k"], false),
];
