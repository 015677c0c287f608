import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { brotliDecompressSync } from "node:zlib";
import { join, relative } from "pathe";
import type { Page } from "puppeteer-core";
import { expect, test } from "vitest";
import { writeStudio } from "../scripts/write-studio.ts";
import { verifyFile } from "../src/compile/verify-file.ts";
import type { Site } from "../src/platform/site.ts";
import { fromFragment, toFragment } from "../src/site/share-link.ts";
import { buildWork, type Work, workFolders } from "../src/site/works.ts";
import { writeGallery } from "../src/site/write-gallery.ts";
import { sharedBrowser } from "./support/browser.ts";
import { oneThread } from "./support/compile.ts";
import { folderWith } from "./support/folder.ts";
import { VERSION_1_LINK } from "./support/share-link.ts";
import { soon } from "./support/studio.ts";

const browser = sharedBrowser();

const MARKUP = "</script><img src=x onerror=alert(1)>";
const SHADER = "void mainImage(out vec4 colour, in vec2 at) { colour = at.xyxy / 99.; }";

const GALLERY = {
  "first/bytekiln.json": '{ "entry": "<i>.ts" }',
  "first/<i>.ts": `// ${MARKUP}\nb.title = "first runs";`,
  "first/README.md": `# First <b>\r\n\r\nIt is ${MARKUP}.\r\n\r\n    npm start\r\n\r\nIt follows "[An old piece](x)".\r\n`,
  "first/companion/index.html": '<title>More</title><body><script type="module" src="./main.ts"></script>',
  "first/companion/main.ts": 'import { int } from "bytekiln/kit";\ndocument.body.title = `has ${int(4.5)}`;',
  "second/bytekiln.json": '{ "entry": "main.js", "target": "intro", "packer": "deflate" }',
  "second/main.js": 'document.body.title = "unpacked"; onclick = () => document.body.title = "play";',
  "third/bytekiln.json": '{ "entry": "main.glsl", "target": "js1024-shader" }',
  "third/main.glsl": SHADER,
  "notes/README.md": "Not a work.",
};

async function worksOf(gallery: string): Promise<Work[]> {
  const works: Work[] = [];
  for (const folder of workFolders(gallery)) works.push(await buildWork(folder, oneThread, false));
  return works;
}

const textsOf = (page: Page, selector: string) =>
  page.$$eval(selector, (all) => all.map((one) => one.textContent));

test("the gallery opens from disk, runs one work at a time, and keeps text as text", async () => {
  const [works, out] = [await worksOf(folderWith(GALLERY)), folderWith({})];
  await writeGallery(works, out, false);
  expect(Buffer.from(works[1].file).includes("fetch")).toBe(true);
  const page = await browser.open(pathToFileURL(join(out, "index.html")).href);
  expect(await textsOf(page, "h2")).toEqual(["First <b>", "second", "third"]);
  expect(await textsOf(page, ".title strong")).toEqual(works.map(({ file }) => String(file.length)));
  expect(await textsOf(page, "#first .show > p")).toEqual(
    expect.arrayContaining([`It is ${MARKUP}.`, 'It follows "An old piece".']),
  );
  expect(await textsOf(page, "#first .comment")).toEqual([`// ${MARKUP}`]);
  expect(await page.$$("img, .tabs i")).toEqual([]);
  const download = await page.$eval("#second a[download='second.html']", ({ href }) => href);
  expect(Buffer.from(download.split(",")[1], "base64")).toEqual(Buffer.from(works[1].file));

  const frameIn = async (selector: string) => (await page.waitForSelector(selector))?.contentFrame();
  const visit = async (name: string) => {
    await page.$eval(`#${name}`, (article) => article.scrollIntoView({ behavior: "instant" }));
    const frame = await frameIn(`#${name} iframe`);
    expect(await page.$$("iframe")).toHaveLength(1);
    return frame;
  };
  await (await visit("first"))?.waitForSelector('[title="first runs"]');
  const intro = await visit("second");
  await intro?.waitForSelector("[title=unpacked]");
  // Until the browser has drawn a new frame, or drawn the page since a scroll, a click may miss.
  const clickUntil = (selector: string, find: () => unknown) =>
    soon(() => page.click(selector).then(find)).toBeTruthy();
  await clickUntil("#second .stage", () => intro?.$("[title=play]"));
  await page.waitForSelector("#second .prompt", { hidden: true });

  await clickUntil("#third [data-share='0.25']", () => page.$("[data-share='0.25'][aria-pressed=true]"));
  const width = await page.$eval("#third .stage", (stage) => stage.clientWidth);
  const quarter = await frameIn("#third iframe[style*='width: 25%']");
  await quarter?.waitForFunction(`Math.abs(document.querySelector("canvas")?.width - ${width / 4}) <= 1`);

  await page.goto(await page.$eval("a::-p-text(More)", (link) => (link as HTMLAnchorElement).href));
  await page.waitForSelector('[title="has 4"]');
});

test("a folder's name is not taken for a part of an address", async () => {
  const works = await worksOf(
    folderWith({ "a:b#c/bytekiln.json": '{ "entry": "main.js" }', "a:b#c/main.js": 'b.title = "runs"' }),
  );
  const out = folderWith({});
  await writeGallery(works, out, false);
  const page = await browser.open(pathToFileURL(join(out, "index.html")).href);
  await page.goto(await page.$eval("a::-p-text(Open by itself)", (link) => (link as HTMLAnchorElement).href));
  expect(await page.$("[title=runs]")).not.toBeNull();
});

let studio: string | undefined;

/** The address of the static site's studio, deep in a server that only has files. */
async function studioAddress(): Promise<string> {
  if (studio) return studio;
  const [works, out] = [await worksOf(folderWith(GALLERY)), folderWith({})];
  await writeGallery(works, out, true);
  await writeStudio(works, out);
  const files: Site["files"] = {};
  for (const found of readdirSync(out, { recursive: true, withFileTypes: true })) {
    const path = join(found.parentPath, found.name);
    if (found.isFile()) files[`some/where/${relative(out, path)}`] = { bytes: readFileSync(path) };
  }
  studio = `${browser.serve(files)}some/where/studio/index.html`;
  return studio;
}

async function download(page: Page): Promise<Buffer> {
  const downloadPath = folderWith({});
  const session = await page.browser().target().createCDPSession();
  await session.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath, eventsEnabled: true });
  const finished = new Promise<void>((resolve) =>
    session.on("Browser.downloadProgress", ({ state }) => state === "completed" && resolve()),
  );
  await page.waitForFunction(() =>
    /[1-9]/.test(document.querySelector("[data-test=size]")?.textContent ?? ""),
  );
  await page.click("[data-test=download]");
  await finished;
  return readFileSync(join(downloadPath, readdirSync(downloadPath)[0]));
}

test("a share link opens on the static site, downloads a file that verifies, and follows a save", async () => {
  const page = await browser.open((await studioAddress()) + VERSION_1_LINK);
  const folder = folderWith(fromFragment(VERSION_1_LINK));
  const built = join(folder, "downloaded.js");
  writeFileSync(built, await download(page));
  await page.waitForSelector("iframe[data-side]");
  const sandboxes = await page.$$eval("iframe", (all) => all.map(({ sandbox }) => sandbox.value));
  expect(sandboxes.length).toBeGreaterThan(1);
  for (const sandbox of sandboxes) expect(sandbox).toMatch(/^allow-scripts( allow-pointer-lock)?$/);

  await page.focus(".cm-content");
  await page.keyboard.sendCharacter("// Edited.\n");
  await page.click("[data-test=share]");
  const sourceIn = (link: string): string => fromFragment(new URL(link).hash)["main.ts"];
  await soon(() => page.$eval("input[data-test=share-link]", ({ value }) => value).then(sourceIn)).toContain(
    "// Edited.",
  );
  await page.keyboard.press("Escape");
  await page.focus(".cm-content");
  await page.keyboard.down("Control");
  await page.keyboard.press("s");
  await soon(() => page.evaluate(() => location.href).then(sourceIn)).toContain("// Edited.");

  // Its demo and its search would slow the replay. It can be left once it knows of the save.
  await page.waitForSelector("button::-p-text(Saved)");
  await page.goto("about:blank");
  const verdict = await verifyFile({ entry: folder, built, browsers: ["chromium"] }, oneThread);
  expect(verdict.verified).toEqual(["chromium"]);
});

test("a page builds for Brotli there, and its comptime has neither the site's origin nor its server", async () => {
  const address = await studioAddress();
  const look = `const request = new XMLHttpRequest(); request.open("GET", "${address}", false);
    try { request.send(); return origin + " answered" } catch { return origin + " silent" }`;
  const files = {
    "bytekiln.json": '{ "entry": "index.html", "target": "brotli", "frozen": true }',
    "index.html": '<link rel="stylesheet" href="look.css"><script type="module" src="code/main.ts"></script>',
    "look.css": "body { color: #ff0000 }",
    "code/main.ts": `import { comptime } from "bytekiln/kit";
      console.log(comptime(() => [].map.constructor(${JSON.stringify(look)})()));`,
  };
  const page = brotliDecompressSync(
    await download(await browser.open(address + toFragment(files))),
  ).toString();
  expect(page).toContain("color:red");
  expect(page).toContain("null silent");
});

test("a p5 sketch finds its library there", async () => {
  const files = {
    "bytekiln.json": '{ "entry": "main.js", "target": "js1024-p5", "frozen": true }',
    "main.js": "function draw() { background(9) }",
  };
  const file = await download(await browser.open((await studioAddress()) + toFragment(files)));
  expect(file.toString()).toMatch(/^draw=.*background\(9\)/);
});

test("a save that the address can't hold says so, and holds the tab open", async () => {
  const files = {
    "bytekiln.json": '{ "entry": "main.js", "frozen": true }',
    "main.js": "b.title = 1;",
    "notes.txt": " ".repeat(4 * 2 ** 20 - 200),
  };
  const page = await browser.open((await studioAddress()) + toFragment(files));
  await page.waitForSelector("[data-test=size]");
  await page.focus(".cm-content");
  await page.keyboard.sendCharacter(`// ${"long".repeat(50)}\n`);
  await page.click("button::-p-text(Save)");
  await page.waitForSelector("[data-test=notice]::-p-text(only as long as the tab)");
  expect(await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })))).toBe(
    false,
  );
});

test("a damaged link says so", async () => {
  const page = await browser.open((await studioAddress()) + VERSION_1_LINK.slice(0, 60));
  await page.waitForSelector("[role=alert]::-p-text(damaged)");
});
