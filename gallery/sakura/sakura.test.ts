import { join } from "node:path";
import { expect, test } from "vitest";
import { bundled } from "../../bench/companion.ts";
import { withPage } from "../../bench/tab.ts";
import { BROWSER_NAMES } from "../../src/platform/verdict.ts";
import { drawTree, NODES } from "./tree.ts";

test("the tree has a node for each rank", () => {
  const pen = { lineTo() {}, fill() {}, beginPath() {} } as unknown as CanvasRenderingContext2D;
  let nodes = 0;
  drawTree(pen, 0, () => nodes++);
  expect([nodes, NODES]).toEqual([607, 607]);
});

/** One frame at one size, with the same shuffle everywhere. */
const PAGE = `<body><script>
  innerWidth = 640;
  innerHeight = 400;
  Math.random = ((seed) => () => (seed = (seed * 16807) % 2147483647) / 2147483647)(1);
  setInterval = (frame) => frame();
</script><script src="main.js"></script>`;

/** The mean of each channel in each block of 40 by 40 pixels. */
const BLOCKS = `{
  const context = document.querySelector("canvas").getContext("2d");
  Array.from({ length: 160 * 4 }, (_, at) => {
    const { data } = context.getImageData(((at >> 2) % 16) * 40, (at >> 6) * 40, 40, 40);
    return data.reduce((sum, value, index) => sum + (index % 4 === at % 4 ? value : 0), 0) / 1600;
  });
}`;

// Verification compares within one browser, so it would not see a tint that only one of them adds.
test("Chromium and Firefox show the same colours", async () => {
  const files = { "index.html": PAGE, "main.js": await bundled(join(import.meta.dirname, "main.ts")) };
  const pictures: number[][] = [];
  for (const name of BROWSER_NAMES) {
    pictures.push((await withPage(name, files, (page) => page.evaluate(BLOCKS))) as number[]);
  }
  const [first, second] = pictures;
  const reds = first.filter((_, at) => at % 4 === 0);
  expect(Math.max(...reds) - Math.min(...reds)).toBeGreaterThan(100);
  expect(Math.max(...first.map((mean, at) => Math.abs(mean - second[at])))).toBeLessThan(6);
});
