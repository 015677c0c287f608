import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Site } from "../../src/platform/site.ts";
import { buildOurs, outputPath, targetNamed } from "../ours.ts";
import { golfedCandidates } from "../rivals.ts";
import type { Row, Section, Tools } from "../section.ts";
import { hostScript } from "../stage.ts";
import { compare } from "../trial.ts";

const SUFFIX = "_src.js";

/** Entries lie in a folder for each year, and the shim changed after 2013. */
async function measure(path: string, { verifier }: Tools): Promise<Row> {
  const code = readFileSync(path, "utf8");
  const year = Number.parseInt(basename(dirname(path)), 10);
  const target = targetNamed(year <= 2013 ? "js1k-2013" : code.includes("gl_Frag") ? "js1k-webgl" : "js1k");
  const out = outputPath("golfed", basename(path));
  const ours = await buildOurs({ entry: path, target: target.name, allow: ["hash", "with"], out });
  const trial = { verifier, target, source: hostScript(target, code), stage: (site: Site) => site };
  return compare(trial, ours, await golfedCandidates(code));
}

export const golfedSection: Section = {
  name: "golfed",
  title: "Entries that experts golfed, with `--allow hash,with`",
  optIn: true,
  measurements(folder) {
    if (!folder) throw new Error("The golfed section needs --folder.");
    return readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(SUFFIX))
      .sort()
      .map((path) => ({
        input: basename(path, SUFFIX),
        label: path.slice(0, -SUFFIX.length),
        measure: (tools) => measure(join(folder, path), tools),
      }));
  },
};
