// Builds finished games as they are, and sees what the verifier makes of each: a false alarm, no answer, or how much it reached.
import { join } from "node:path";
import { build, InputError, nodePlatform, type Platform, verify } from "../../src/index.ts";
import type { BrowserName } from "../../src/platform/verdict.ts";
import { openVerifier } from "../../src/verify/verifier.ts";

const OUT = ".cache/games";

const median = (values: number[]): number => {
  const sorted = values.toSorted((one, other) => one - other);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
};

/** Each game is a folder with an `index.html`. Says whether none differed. */
export async function tryGames(games: string[], browser: BrowserName, verifyTime?: number): Promise<boolean> {
  // With no cache, so that each time is that of a first verification.
  const platform: Platform = { ...nodePlatform(), openVerifier: async (options) => openVerifier(options) };
  const rows: { outcome: string; reach: number; seconds: number }[] = [];
  for (const [index, game] of games.entries()) {
    const given = { entry: join(game, "index.html"), target: "js13k" };
    const out = join(OUT, `${process.pid}-${index}.zip`);
    try {
      await build({ ...given, out, effort: "quick", verify: false }, {}, platform);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      console.log(`${game}: refused. ${error.message}`);
      continue;
    }
    const start = performance.now();
    const { verified, difference, notes, timings, reach } = await verify(
      { ...given, built: out, browsers: [browser], verifyTime },
      platform,
    );
    const outcome = difference ? "different" : verified.length > 0 ? "same" : "no answer";
    const row = {
      outcome,
      reach: reach ? (100 * reach.reached) / reach.tokens : 0,
      seconds: (performance.now() - start) / 1000,
    };
    rows.push(row);
    const figures = `${row.reach.toFixed(0)}% reached, ${timings[0]?.frames ?? 0} frames, ${row.seconds.toFixed(1)} s`;
    console.log([`${game}: ${outcome}, ${figures}.`, difference?.message ?? [], notes].flat().join("\n  "));
  }
  await platform.close();
  const count = (outcome: string): number => rows.filter((row) => row.outcome === outcome).length;
  console.log(
    `Of ${rows.length} games that built, ${count("same")} are the same, ${count("different")} differ and ${count("no answer")} got no answer.`,
    `Medians: ${median(rows.map(({ reach }) => reach)).toFixed(1)}% reached, ${median(rows.map(({ seconds }) => seconds)).toFixed(1)} s.`,
  );
  return count("different") === 0;
}
