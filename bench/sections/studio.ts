import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Page } from "puppeteer-core";
import { openBrowser } from "../../test/support/studio-browser.ts";
import { ROOT } from "../corpus.ts";
import { outputPath } from "../ours.ts";
import { median, type Row, type Section, type Tools } from "../section.ts";

const WORKS = ["particles", "sakura", "bee", "morph", "tubes"];
/** The first edits warm the compiler up, and are not counted. */
const EDITS = { warming: 3, timed: 7 };
/** Long enough for the search to be at work again. */
const PAUSE_MILLISECONDS = 2500;

/** The milliseconds from a key to the first number and to the exact size, and by what share the first was out. */
type Timing = Record<"first" | "exact" | "error", number>;

async function timeEdit(page: Page, digit: number): Promise<Timing> {
  await setTimeout(PAUSE_MILLISECONDS);
  const watch = await page.evaluateHandle(() => ({
    timing: new Promise<Timing>((resolve) => {
      const meter = document.querySelector(".meter") as HTMLElement;
      const { revision } = meter.dataset;
      let pressed = 0;
      let first: { time: number; size: number } | undefined;
      addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), { once: true });
      new MutationObserver(() => {
        const [time, isExact] = [performance.now() - pressed, meter.dataset.revision !== revision];
        const size = Number(meter.querySelector(`[data-test=${isExact ? "size" : "estimate"}]`)?.textContent);
        if (pressed && size) first ??= { time, size };
        if (first && size && isExact)
          resolve({ first: first.time, exact: time, error: Math.abs(first.size / size - 1) });
      }).observe(meter, { attributes: true, childList: true, subtree: true });
    }),
  }));
  await page.keyboard.type(String(digit));
  return watch.evaluate(({ timing }) => timing);
}

async function timeEdits(page: Page, count: number): Promise<Timing[]> {
  const timings: Timing[] = [];
  for (let edit = 0; edit < count; edit++) timings.push(await timeEdit(page, (edit * 7) % 10));
  return timings;
}

async function measure(work: string, { verifier }: Tools): Promise<Row> {
  await verifier.close();
  const folder = outputPath("studio", work);
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(ROOT, "gallery", work), folder, { recursive: true });
  // The digits go in before the last character.
  const [file, ending] =
    work === "tubes" ? ["tubes.glsl", "\nfloat spare = 0.;"] : ["main.ts", 'document.title = "0"'];
  appendFileSync(join(folder, file), ending);

  const browser = await openBrowser();
  const server = spawn(process.execPath, [join(ROOT, "dist/cli.js"), "dev", folder, "--port", "0"]);
  try {
    const [address] = /http\S+/.exec(String(await once(server.stdout, "data"))) as RegExpExecArray;
    const page = await (await browser.contextFor(address)).newPage();
    await page.setViewport({ width: 1366, height: 768 });
    await page.goto(address);
    await page.waitForSelector("[data-test=size]");
    await page.locator(`[role=tab]::-p-text(${file})`).click();
    await page.focus(".editor .cm-content");
    await page.keyboard.down("Control");
    await page.keyboard.press("End");
    await page.keyboard.up("Control");
    await page.keyboard.press("ArrowLeft");

    await timeEdits(page, EDITS.warming);
    const playing = await timeEdits(page, EDITS.timed);
    // Without a graphics card, drawing the demo takes a core by itself.
    await page.click("[aria-label=Pause]");
    await page.click("[aria-label=Restart]");
    await page.focus(".editor .cm-content");
    const paused = await timeEdits(page, EDITS.timed);
    const usual = (timings: Timing[], part: keyof Timing): number =>
      Math.round(median(timings.map((timing) => timing[part])));
    return {
      "paused, estimate": usual(paused, "first"),
      "paused, exact": usual(paused, "exact"),
      "playing, estimate": usual(playing, "first"),
      "playing, exact": usual(playing, "exact"),
      "worst estimate, % out":
        Math.round(1000 * Math.max(...[...paused, ...playing].map(({ error }) => error))) / 10,
    };
  } finally {
    server.kill();
    await browser.close();
  }
}

export const studioSection: Section = {
  name: "studio",
  title: "From a key to the new size in the studio, in median milliseconds, with the search running",
  measurements: () => WORKS.map((work) => ({ input: work, measure: (tools) => measure(work, tools) })),
};
