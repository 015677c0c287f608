import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "../../src/index.ts";
import { BROWSER_NAMES, type BrowserName } from "../../src/platform/verdict.ts";
import { bundled } from "../companion.ts";
import { CACHE, ROOT } from "../corpus.ts";
import { type Row, ratio, type Section } from "../section.ts";
import { withPage } from "../tab.ts";

const WORK = join(ROOT, "gallery", "bee");
const ROUNDS = 21;

/** Gives the packed work its canvas, and takes its frame function in place of starting a timer. */
const HOST = `
  const sized = () => Object.assign(document.createElement("canvas"), { width: 800, height: 600 });
  var a = sized(), c = a.getContext("2d"), d = document, workFrame;
  setInterval = requestAnimationFrame = (callback) => {
    workFrame = typeof callback === "string" ? Function(callback) : callback;
  };`;

/** The two take turns, so that a busy moment hurts both alike. Drawing is deferred until a pixel is wanted. */
const MEDIANS = `(() => {
  const canvas = sized();
  const paint = companion.makePainter({ canvas, context: canvas.getContext("2d") });
  const shown = new Set("body stripes eyes pupils antennae tie smile wings clouds".split(" "));
  const runs = [
    [a, (time) => workFrame(time * 1000), []],
    [canvas, (time) => paint({ yaw: Math.cos(time), nod: 0.1, time, wireframe: false, shown }), []],
  ];
  for (let round = 0; round < ${ROUNDS}; round++) {
    for (const [surface, draw, times] of runs) {
      const start = performance.now();
      draw(round / 60);
      surface.getContext("2d").getImageData(0, 0, 1, 1);
      times.push(performance.now() - start);
    }
  }
  return runs.map(([, , times]) => times.sort((low, high) => low - high)[${ROUNDS >> 1}]);
})()`;

async function measure(browser: BrowserName): Promise<Row> {
  const [out, page] = [join(CACHE, "bee.js"), join(CACHE, "bee.html")];
  await build({ entry: WORK, frozen: true, verify: false, out, page });
  const scripts = {
    "host.js": HOST,
    "work.js": readFileSync(out, "utf8"),
    "painter.js": await bundled(join(WORK, "companion", "painter.ts")),
  };
  const tags = Object.keys(scripts).map((name) => `<script src="${name}"></script>`);
  const files = { "index.html": `<meta charset="utf-8">${tags.join("")}`, ...scripts };
  const [work, inspector] = (await withPage(browser, files, (tab) => tab.evaluate(MEDIANS))) as number[];
  return {
    "packed work: ms": Number(work.toFixed(1)),
    "inspector: ms": Number(inspector.toFixed(1)),
    "inspector ratio": ratio(inspector, work),
  };
}

export const beeSection: Section = {
  name: "bee",
  title: "`gallery/bee` and its inspector: median frame times, headless at 800 x 600",
  measurements: () => BROWSER_NAMES.map((browser) => ({ input: browser, measure: () => measure(browser) })),
};
