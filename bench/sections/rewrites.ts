import { readInputs } from "../../src/compile/inputs.ts";
import { Job } from "../../src/compile/job.ts";
import type { BuildOptions } from "../../src/compile/project.ts";
import { fragileNames, rewriteNames } from "../../src/js/rewrites/index.ts";
import type { Optimised } from "../../src/program/optimised.ts";
import { nodePlatform } from "../../src/runtimes/node/index.ts";
import { corpusOf, materialise } from "../corpus.ts";
import type { Row, Section } from "../section.ts";
import { workFolders } from "../works.ts";

interface Searched {
  job: Job;
  result: Optimised;
}

async function searchAll(): Promise<Searched[]> {
  const builds: BuildOptions[] = workFolders().map((entry) => ({ entry }));
  for (const input of corpusOf(["1k", "4k"])) {
    const { path, keep } = await materialise(input);
    builds.push({ entry: path, keep, target: input.class === "1k" ? "js1024" : "intro" });
  }
  const platform = nodePlatform();
  const searched = [];
  for (const options of builds) {
    const { project, source } = await readInputs(options, platform);
    const job = new Job(source, project.target, project.options, platform);
    searched.push({ job, result: await job.optimise({}) });
  }
  return searched;
}

let searches: Promise<Searched[]> | undefined;

/** A second search would differ from the first by more than most rewrites are worth, so its decisions are replayed. */
async function measure(name: string): Promise<Row> {
  searches ??= searchAll();
  const losses = [];
  for (const { job, result } of await searches) {
    const without = result.rewritesUsed.includes(name)
      ? await job.replay(result, { disable: [name] })
      : result;
    losses.push(job.target.measure(without.packed.file) - job.target.measure(result.packed.file));
  }
  return {
    "inputs that lose": losses.filter((loss) => loss > 0).length,
    "bytes lost in all": losses.reduce((sum, loss) => sum + loss),
    "most on one input": Math.max(...losses),
  };
}

export const rewritesSection: Section = {
  name: "rewrites",
  title: "What each rewrite is worth: the gallery and the 1k and 4k classes without it",
  optIn: true,
  measurements: () =>
    rewriteNames
      .filter((name) => !fragileNames.includes(name))
      .map((name) => ({ input: name, measure: () => measure(name) })),
};
