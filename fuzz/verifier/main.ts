import { Option, program } from "commander";
import { BROWSER_NAMES, type BrowserName } from "../../src/platform/verdict.ts";
import { wholeNumber } from "../seeds.ts";
import { tryGames } from "./games.ts";
import { tryMutants } from "./mutants.ts";

program.name("npm run fuzz:verifier --").description("Measures the verifier.");

program
  .command("games")
  .description("build finished games, and verify each against its own files")
  .argument("<folders...>", "each holds an index.html")
  .addOption(new Option("--browser <name>").choices(BROWSER_NAMES).default("chromium"))
  .option("--verify-time <seconds>", "as for a build", wholeNumber)
  .action(
    async (folders: string[], { browser, verifyTime }: { browser: BrowserName; verifyTime?: number }) => {
      if (!(await tryGames(folders, browser, verifyTime))) process.exitCode = 1;
    },
  );

program
  .command("mutants")
  .description("change one token of a source at a time, and see whether the verifier notices")
  .argument("<entries...>", "folders with a bytekiln.json, or the index.html of games")
  .option("--count <number>", "mutants of each", wholeNumber, 10)
  .option("--seed <number>", "which", wholeNumber, 0)
  .action((entries: string[], { count, seed }: { count: number; seed: number }) =>
    tryMutants(entries, count, seed),
  );

await program.parseAsync();
