import { Option } from "commander";
import { BROWSER_NAMES, type BrowserName } from "../src/platform/verdict.ts";
import { openSession, type Session } from "../src/verify/session.ts";
import { type Seeds, seedsCommand } from "./seeds.ts";
import type { Finding } from "./shaders.ts";

const BATCH = 100;

interface Fuzzer {
  fuzzParser(seed: number): Finding | undefined;
  fuzzRewrites(session: Session, seeds: number[]): Promise<{ findings: Finding[]; flat: number }>;
}

/** The command line of a shader language's fuzzer. */
export async function runFuzzer(script: string, { fuzzParser, fuzzRewrites }: Fuzzer): Promise<void> {
  const { from, count, browser, parser } = seedsCommand(script, 2000)
    .addOption(new Option("--browser <name>", "where to draw").choices(BROWSER_NAMES).default("chromium"))
    .option("--parser", "damage shaders, in place of drawing them", false)
    .parse()
    .opts<Seeds & { browser: BrowserName; parser: boolean }>();
  const seeds = Array.from({ length: count }, (_, index) => from + index);
  let found = 0;

  function report({ seed, fault, source, result }: Finding): void {
    found++;
    console.log(`seed ${seed}: ${fault}\n${source}\n${result ?? ""}\n`);
  }

  if (parser) {
    for (const seed of seeds) {
      const finding = fuzzParser(seed);
      if (finding) report(finding);
    }
  } else {
    const session = await openSession(browser);
    try {
      for (let start = 0; start < seeds.length; start += BATCH) {
        const { findings, flat } = await fuzzRewrites(session, seeds.slice(start, start + BATCH));
        findings.forEach(report);
        console.error(
          `to seed ${seeds[Math.min(start + BATCH, seeds.length) - 1]}: ${findings.length} faults, ${flat} that show too little`,
        );
      }
    } finally {
      await session.close();
    }
  }
  console.log(`${seeds.length} shaders, ${found} faults`);
  process.exitCode = found ? 1 : 0;
}
