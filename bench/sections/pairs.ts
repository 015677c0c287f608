import { nodePlatform } from "../../src/runtimes/node/index.ts";
import { loadSource } from "../../src/source/load.ts";
import { buildOurs, outputPath, targetNamed } from "../ours.ts";
import { ALLOWANCE, type Pair, readPairs, writePair } from "../pairs.ts";
import type { Row, Section, Tools } from "../section.ts";

async function measure(pair: Pair, { verifier }: Tools): Promise<Row> {
  const { target } = pair;
  const entries = writePair(pair, outputPath("pairs", ""));
  const sizes: number[] = [];
  const sites = [];
  for (const entry of entries) {
    sizes.push((await buildOurs({ entry, target, emitMin: `${entry}.min.js` })).bytes);
    sites.push(targetNamed(target).hostSource(await loadSource(entry, nodePlatform(), { target })));
  }
  // A pair proves nothing unless its two sources do the same.
  const { verified, difference } = await verifier.verify(sites[0], sites[1], ["chromium"]);
  const [kit, inPlace] = sizes;
  if (difference || kit - inPlace > ALLOWANCE) process.exitCode = 1;
  return {
    target,
    kit,
    "in place": inPlace,
    difference: kit - inPlace,
    "behave alike": difference ? "NO" : verified.length > 0 ? "yes" : "no answer",
  };
}

export const pairsSection: Section = {
  name: "pairs",
  title: "Each part of the kit against the same code written in place",
  measurements: () =>
    readPairs().map((pair) => ({ input: pair.name, measure: (tools) => measure(pair, tools) })),
};
