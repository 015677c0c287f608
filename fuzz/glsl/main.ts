// npm run fuzz:glsl -- [--count 2000] [--first 0] [--browser chromium|firefox] [--parser]
import { parseArgs } from "node:util";
import { openSession } from "../../src/verify/session.ts";
import { type Finding, fuzzParser, fuzzRewrites } from "./fuzz.ts";

const BATCH = 100;

const { values } = parseArgs({
  options: {
    count: { type: "string", default: "2000" },
    first: { type: "string", default: "0" },
    browser: { type: "string", default: "chromium" },
    parser: { type: "boolean", default: false },
  },
});
const seeds = Array.from({ length: Number(values.count) }, (_, index) => Number(values.first) + index);
let found = 0;

function report({ seed, fault, source, result }: Finding): void {
  found++;
  console.log(`seed ${seed}: ${fault}\n${source}\n${result ?? ""}\n`);
}

if (values.parser) {
  for (const seed of seeds) {
    const finding = fuzzParser(seed);
    if (finding) report(finding);
  }
} else {
  const session = await openSession(values.browser === "firefox" ? "firefox" : "chromium");
  try {
    for (let start = 0; start < seeds.length; start += BATCH) {
      const { findings, flat } = await fuzzRewrites(session, seeds.slice(start, start + BATCH));
      findings.forEach(report);
      console.error(
        `to seed ${seeds[Math.min(start + BATCH, seeds.length) - 1]}: ${findings.length} faults, ${flat} flat pictures`,
      );
    }
  } finally {
    await session.close();
  }
}
console.log(`${seeds.length} shaders, ${found} faults`);
process.exitCode = found ? 1 : 0;
