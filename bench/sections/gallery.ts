import { basename } from "node:path";
import { openProject } from "../../src/compile/project.ts";
import type { Site } from "../../src/platform/site.ts";
import { BROWSER_NAMES, type BrowserName } from "../../src/platform/verdict.ts";
import type { Program } from "../../src/program/program.ts";
import { nodePlatform } from "../../src/runtimes/node/index.ts";
import { loadSource } from "../../src/source/load.ts";
import { openSession } from "../../src/verify/session.ts";
import { buildOurs, outputPath } from "../ours.ts";
import { withMinifiedShaders } from "../rival-shaders.ts";
import { candidatesFor } from "../rivals.ts";
import { type Row, ratio, type Section, type Tools } from "../section.ts";
import { rivalOf } from "../trial.ts";
import { workFolders } from "../works.ts";

const TIMED_FRAMES = 12;

async function measure(folder: string, { verifier }: Tools): Promise<Row> {
  const name = basename(folder);
  const [out, page] = [outputPath("gallery", name), outputPath("gallery", `${name}.html`)];
  // The build does its own verifying, since only it knows which values it chose within the tolerances.
  const { bytes, verified, packer, file } = await buildOurs({
    entry: folder,
    frozen: true,
    verify: true,
    out,
    page,
  });

  const platform = nodePlatform();
  const { entry, target } = await openProject({ entry: folder }, platform.files);
  const source = await loadSource(entry, platform, { target: target.name });
  const trial = { verifier, target, source: target.hostSource(source), stage: (site: Site) => site };
  const script = asOneScript(await withMinifiedShaders(source));
  const rival = await rivalOf(trial, await candidatesFor(target.name, script, []));
  await verifier.close();
  const frameRatios = [];
  for (const browser of BROWSER_NAMES)
    frameRatios.push([
      `${browser} frame time ratio`,
      await frameRatio(browser, trial.source, target.hostFile(file)),
    ]);
  return {
    target: target.name,
    ours: bytes,
    rival: rival.bytes,
    ratio: verified.length === 2 ? ratio(bytes, rival.bytes) : undefined,
    verified: verified.join(", ") || "no",
    ...Object.fromEntries(frameRatios),
    packer,
    "rival's tools": rival.name,
  };
}

/** Verification runs both browsers at once, which makes its own times rough. */
async function frameRatio(browser: BrowserName, source: Site, result: Site): Promise<number> {
  const session = await openSession(browser);
  const timeOf = async (site: Site): Promise<number> =>
    (await session.replay(site, { frames: TIMED_FRAMES })).frameTime;
  try {
    const sources = [await timeOf(source)];
    const results = [await timeOf(result), await timeOf(result)];
    sources.push(await timeOf(source));
    return ratio(Math.min(...results), Math.min(...sources));
  } finally {
    await session.close();
  }
}

/** The rivals take only a script, so a page's markup is written by it. */
function asOneScript({ code, page }: Program): string {
  const markup = page && page.markup + page.markupAfter;
  return markup ? `document.body.innerHTML = ${JSON.stringify(markup)};\n${code}` : code;
}

export const gallerySection: Section = {
  name: "gallery",
  title: "The gallery, from its locks",
  measurements: () =>
    workFolders().map((folder) => ({ input: basename(folder), measure: (tools) => measure(folder, tools) })),
};
