import { type Seeds, seedsCommand, wholeNumber } from "../seeds.ts";
import { describeFailure, minimise } from "./failure.ts";
import { fuzzSeed } from "./fuzz.ts";

const { from, count, failures, thorough } = seedsCommand("fuzz", 50_000)
  .option("--failures <number>", "stop after so many", wholeNumber, 5)
  .option("--thorough", "build each program in all four ways, with every check", false)
  .parse()
  .opts<Seeds & { failures: number; thorough: boolean }>();

// A wrong or shrunken program may leave a promise rejected. The comparison has seen its effects already.
process.on("unhandledRejection", () => {});

const tally = { same: 0, void: 0, failed: 0 };
const end = from + count;
for (let seed = from; seed < end && tally.failed < failures; seed++) {
  const outcome = fuzzSeed(seed, thorough);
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
