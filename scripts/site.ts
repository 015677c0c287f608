// Builds the gallery's works from their locks, and writes the gallery page: with the studio, as a static site.
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { join, resolve } from "pathe";
import { reportFailure } from "../src/cli/failure.ts";
import { Status } from "../src/cli/status.ts";
import { nodePlatform } from "../src/runtimes/node/index.ts";
import { workFolders } from "../src/site/examples.ts";
import { buildWork, type Work } from "../src/site/works.ts";
import { writeGallery } from "../src/site/write-gallery.ts";
import { findTarget } from "../src/targets/index.ts";
import { tryToRemove } from "../src/verify/browsers/watchdog.ts";

const { values, positionals } = parseArgs({
  options: { studio: { type: "boolean", default: false }, verify: { type: "boolean", default: false } },
  allowPositionals: true,
});
const out = resolve("out", values.studio ? "site" : "gallery");
const folders =
  positionals.length > 0 ? positionals.map((folder) => resolve(folder)) : workFolders(resolve("gallery"));

const platform = nodePlatform();
try {
  const works: Work[] = [];
  for (const folder of folders) {
    const work = await buildWork(folder, platform, values.verify);
    const { bytes, budget, unit, target, verified, notices } = work.result;
    const verdict = verified.length > 0 ? `, verified in ${verified.join(" and ")}` : "";
    console.log(
      `${work.name.padEnd(10)} ${String(bytes).padStart(5)} of ${budget} ${unit} (${target})${verdict}`,
    );
    // The gallery's page opens a work however its own file would have to be.
    for (const notice of notices) if (notice !== findTarget(target)?.howToOpen) console.error(`  ${notice}`);
    works.push(work);
  }
  tryToRemove(out);
  await writeGallery(works, out, values.studio);
  if (values.studio) {
    const { writeStudio } = await import("./write-studio.ts");
    await writeStudio(works, out);
    console.log(`\nThe site is in ${out}. Put that folder on any static web server.`);
  } else {
    console.log(`\nOpen ${pathToFileURL(join(out, "index.html"))} to see them run beside their sources.`);
  }
  if (works.some(({ result }) => result.bytes > result.budget)) process.exitCode = Status.overBudget;
} catch (error) {
  process.exitCode = reportFailure(error, false);
} finally {
  await platform.close();
}
