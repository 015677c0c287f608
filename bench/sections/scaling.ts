import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { type CorpusEntry, corpus, materialise } from "../corpus.ts";
import { outputPath, PACKAGE_URL, PLAIN_BUILD } from "../ours.ts";
import { type Row, type Section, timed } from "../section.ts";

/** Each step adds a program to those before it, and about doubles the code. */
const STEPS: CorpusEntry[] = [
  ...["kontra", "tinysynth", "littlejs-platformer"].flatMap((name) =>
    corpus.filter((entry) => entry.name === name),
  ),
  {
    name: "littlejs-engine",
    class: "64k",
    package: "littlejsengine@1.14.28",
    module: "dist/littlejs.esm.min.js",
    imports: "* as engine",
    driver: "window.engine=engine",
  },
];

/** In a process of its own, so that the peak memory is this build's. */
const BUILD = `const { build } = await import(process.argv[1]);
await build(JSON.parse(process.argv[2]));
console.log(process.resourceUsage().maxRSS);`;

async function measure(entries: CorpusEntry[]): Promise<Row> {
  const parts = [];
  for (const entry of entries) parts.push(readFileSync((await materialise(entry)).minifiedPath, "utf8"));
  const code = parts.map((part) => `(()=>{${part}})();`).join("");
  const entry = outputPath("scaling", "input.js");
  writeFileSync(entry, code);

  const options = {
    ...PLAIN_BUILD,
    entry,
    target: "intro",
    effort: "quick",
    out: outputPath("scaling", "output"),
  };
  const args = ["--input-type=module", "--eval", BUILD, PACKAGE_URL, JSON.stringify(options)];
  const { result, seconds } = await timed(async () =>
    execFileSync(process.execPath, args, { encoding: "utf8" }),
  );
  const kilobytes = Buffer.byteLength(code) / 1024;
  return {
    "minified KB": Math.round(kilobytes),
    seconds,
    "seconds per 100 KB": Number(((100 * seconds) / kilobytes).toFixed(1)),
    "peak MB": Math.round(Number(result) / 1024),
  };
}

export const scalingSection: Section = {
  name: "scaling",
  title: "Quick `intro` builds of ever more code",
  measurements: () =>
    STEPS.map(({ name }, index) => ({
      input: name,
      label: index === 0 ? name : `and ${name}`,
      measure: () => measure(STEPS.slice(0, index + 1)),
    })),
};
