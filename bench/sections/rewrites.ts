import { fragileNames, rewriteNames } from "../../src/js/rewrites/index.ts";
import { corpusOf } from "../corpus.ts";
import { geometricMean } from "../ledger.ts";
import { buildQuickly } from "../ours.ts";
import type { Row, Section } from "../section.ts";

async function sizesWithout(disable: string[]): Promise<number[]> {
  const sizes = [];
  for (const entry of corpusOf(["1k"]))
    sizes.push((await buildQuickly(entry, "js1024", disable)).result.bytes);
  return sizes;
}

let baseline: Promise<number[]> | undefined;

async function measure(name: string): Promise<Row> {
  baseline ??= sizesWithout([]);
  const [full, without] = [await baseline, await sizesWithout([name])];
  const losses = without.map((bytes, index) => bytes - full[index]);
  return {
    "bytes lost in all": losses.reduce((sum, loss) => sum + loss),
    "most on one input": Math.max(...losses),
    "size without it": geometricMean(without.map((bytes, index) => bytes / full[index])),
  };
}

export const rewritesSection: Section = {
  name: "rewrites",
  title: "What each rewrite is worth: quick `js1024` builds of the 1k class without it",
  optIn: true,
  measurements: () =>
    rewriteNames
      .filter((name) => !fragileNames.includes(name))
      .map((name) => ({ input: name, measure: () => measure(name) })),
};
