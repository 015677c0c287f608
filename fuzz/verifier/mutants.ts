// Gives the verifier a source beside itself with one token changed, in code that the replay ran.

import { readInputs } from "../../src/compile/inputs.ts";
import { referenceSite } from "../../src/compile/reference.ts";
import { fromUtf8, toUtf8 } from "../../src/packers/bytes.ts";
import type { Site } from "../../src/platform/site.ts";
import type { ScriptRun } from "../../src/platform/verdict.ts";
import { Coverage, withLineFeeds } from "../../src/report/coverage.ts";
import { nodePlatform } from "../../src/runtimes/node/index.ts";
import { Random } from "../../src/search/random.ts";
import { openVerifier } from "../../src/verify/verifier.ts";
import { mutated, mutationsOf, tellingUse } from "./mutations.ts";

/** Characters round a mutation that are shown. */
const CONTEXT = 120;

interface Subject {
  site: Site;
  /** The scripts that can be changed, each with the site that has another text in its place. */
  scriptsOf(runs: ScriptRun[]): { code: string; siteWith(code: string): Site }[];
}

async function open(entry: string): Promise<Subject> {
  const given = { entry, ...(entry.endsWith(".html") && { target: "js13k" }) };
  const { project, source } = await readInputs(given, nodePlatform());
  const { target } = project;
  if (!source.page) {
    const { code, kind } = source;
    const siteWith = (text: string): Site => target.hostSource({ code: text, kind, hot: [] });
    return { site: siteWith(code), scriptsOf: () => [{ code, siteWith }] };
  }
  const site = referenceSite(target, source);
  const texts = Object.entries(site.files).map(([path, file]) => ({
    path,
    file,
    text: withLineFeeds(fromUtf8(file.bytes)),
  }));
  const scriptsOf: Subject["scriptsOf"] = (runs) =>
    runs.flatMap(({ text: ran, isFromString }) => {
      const code = withLineFeeds(ran);
      const home = texts.find(({ text }) => text.includes(code));
      if (!home || isFromString) return [];
      const fileWith = (other: string): Site["files"][string] => ({
        ...home.file,
        bytes: toUtf8(home.text.replace(code, () => other)),
      });
      return {
        code,
        siteWith: (other: string) => ({ ...site, files: { ...site.files, [home.path]: fileWith(other) } }),
      };
    });
  return { site, scriptsOf };
}

/** Prints each mutant with what became of it. Those that are not caught are for someone to read. */
export async function tryMutants(entries: string[], count: number, seed: number): Promise<void> {
  const verifier = openVerifier({ browsers: ["chromium"] });
  let [caught, unused] = [0, 0];
  for (const entry of entries) {
    const { site, scriptsOf } = await open(entry);
    const { scripts: runs, notes } = await verifier.verify(site, site);
    if (!runs) throw new Error(`${entry} does not pass as it is. ${notes.join(" ")}`);
    const [random, coverage] = [new Random(seed), new Coverage(runs)];
    const candidates = scriptsOf(runs).flatMap((script) =>
      mutationsOf(script.code, (offset) => coverage.ran(script.code, offset), random).map((mutation) => ({
        ...script,
        mutation,
      })),
    );
    let left = count;
    for (const { code, mutation, siteWith } of random.shuffled(candidates)) {
      const wrong = mutated(code, mutation);
      if (!wrong) continue;
      const { difference, notes } = await verifier.verify(site, siteWith(wrong));
      const { start, end, text } = mutation;
      const change = `${code.slice(Math.max(0, start - CONTEXT), start)}«${code.slice(start, end)} → ${text.trim()}»${code.slice(end, end + CONTEXT)}`;
      const probe = difference ? undefined : tellingUse(code, mutation);
      const probed = probe && mutated(code, probe);
      const isUnused = probed && !(await verifier.verify(site, siteWith(probed))).difference;
      const outcome = difference ? "caught" : isUnused ? "UNUSED DATA" : "NOT CAUGHT";
      console.log(
        `${outcome} ${entry}: ${change.replace(/\s+/g, " ")}\n  ${difference?.message ?? notes.join(" ")}`,
      );
      if (isUnused) {
        unused++;
        continue;
      }
      if (difference) caught++;
      if (--left === 0) break;
    }
    if (left > 0) throw new Error(`${entry} has fewer than ${count} tokens to change.`);
  }
  await verifier.close();
  console.log(
    `${caught} of ${count * entries.length} mutants were caught. ${unused} more lay in data that the replay never used.`,
  );
}
