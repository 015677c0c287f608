// npm run fuzz -- [--from SEED] [--count N] [--failures N] [--thorough]
import { parseArgs } from "node:util";
import { describeFailure, minimise } from "./compare.ts";
import { fuzzSeed } from "./fuzz.ts";

const { values } = parseArgs({
  options: {
    from: { type: "string", default: "0" },
    count: { type: "string", default: "50000" },
    failures: { type: "string", default: "5" },
    thorough: { type: "boolean", default: false },
  },
});

// A wrong or shrunken program may leave a promise rejected. The comparison has seen its effects already.
process.on("unhandledRejection", () => {});

const tally = { same: 0, void: 0, failed: 0 };
const end = Number(values.from) + Number(values.count);
for (let seed = Number(values.from); seed < end && tally.failed < Number(values.failures); seed++) {
  const outcome = fuzzSeed(seed, values.thorough);
  if (typeof outcome !== "string") {
    console.log(`== seed ${seed}: ${outcome.difference}`);
    console.log(`${describeFailure(minimise(outcome))}\n`);
  }
  tally[typeof outcome === "string" ? outcome : "failed"]++;
  if (seed % 1000 === 999) console.error(`up to seed ${seed}: ${JSON.stringify(tally)}`);
  // Lets Node forget the contexts and promises of this seed.
  await new Promise(setImmediate);
}
console.log(`${tally.same} programs behaved the same, ${tally.failed} did not, and ${tally.void} were void.`);
process.exitCode = tally.failed > 0 ? 1 : 0;
