import type { FrameTimes } from "../../gallery/particles/companion/measure.ts";
import { BROWSER_NAMES, type BrowserName } from "../../src/platform/verdict.ts";
import { bundled } from "../companion.ts";
import { type Row, ratio, type Section } from "../section.ts";
import { withPage } from "../tab.ts";

const ROUNDS = 31;

async function measure(browser: BrowserName): Promise<Row> {
  const files = {
    "index.html": '<script src="measure.js"></script>',
    "measure.js": await bundled("measure.ts"),
  };
  return withPage(browser, files, async (page) => {
    const times = (await page.evaluate(`companion.measureFrames(${ROUNDS})`)) as FrameTimes;
    return {
      "4000, snapped, sheet: ms": Number(times.base.toFixed(1)),
      "400 particles ratio": ratio(times.few, times.base),
      "sub-pixel ratio": ratio(times.subPixel, times.base),
      "paths ratio": ratio(times.paths, times.base),
      "snaps by itself": (await page.evaluate("companion.snapsByItself()")) ? "yes" : "no",
    };
  });
}

export const particlesSection: Section = {
  name: "particles",
  title: "Ways to draw `gallery/particles`: median frame times, headless at 800 x 600",
  measurements: () => BROWSER_NAMES.map((browser) => ({ input: browser, measure: () => measure(browser) })),
};
