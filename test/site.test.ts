import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { brotliDecompressSync } from "node:zlib";
import { encode } from "fast-png";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { join, relative } from "pathe";
import type { Page } from "puppeteer-core";
import { Packer } from "roadroller";
import { expect, test } from "vitest";
import { writeStudio } from "../scripts/write-studio.ts";
import { verifyFile } from "../src/compile/verify-file.ts";
import type { Site } from "../src/platform/site.ts";
import { BROWSER_NAMES, type BrowserName } from "../src/platform/verdict.ts";
import { workFolders } from "../src/site/examples.ts";
import { fromFragment, toFragment } from "../src/site/share-link.ts";
import { buildWork, type Work } from "../src/site/works.ts";
import { writeGallery } from "../src/site/write-gallery.ts";
import type { Contents } from "../src/studio/backend.ts";
import { sharedBrowser } from "./support/browser.ts";
import { oneThread } from "./support/compile.ts";
import { folderWith } from "./support/folder.ts";
import { verifyingWith } from "./support/session.ts";
import { VERSION_1_LINK } from "./support/share-link.ts";
import { StudioWindow, soon } from "./support/studio.ts";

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
  expect(await textsOf(page, ".opening")).toEqual([
    expect.stringContaining("a double click may show a blank page"),
  ]);
  await page.focus("#second .toggle");
  await page.keyboard.press("Enter");
  await intro?.waitForSelector("[title=play]");
  await page.keyboard.press("Enter");
  await page.focus("#second .prompt");
  await page.keyboard.press("Space");
  await (await frameIn("#second iframe"))?.waitForSelector("[title=play]");
  await page.waitForSelector("#second .prompt", { hidden: true });

  // Until the browser has drawn a new frame, or drawn the page since a scroll, a click may miss.
  const clickUntil = (selector: string, find: () => unknown) =>
    soon(() => page.click(selector).then(find)).toBeTruthy();
  await page.$eval("#third", (article) => article.scrollIntoView({ behavior: "instant" }));
  await clickUntil("#third [data-share='0.25']", () => page.$("[data-share='0.25'][aria-pressed=true]"));
  const width = await page.$eval("#third .stage", (stage) => stage.clientWidth);
  const quarter = await frameIn("#third iframe[style*='width: 25%']");
  await quarter?.waitForFunction(`Math.abs(document.querySelector("canvas")?.width - ${width / 4}) <= 1`);

  await page.goto(await page.$eval("a::-p-text(More)", (link) => (link as HTMLAnchorElement).href));
  await page.waitForSelector('[title="has 4"]');
  expect(await page.$eval("a::-p-text(Gallery)", (link) => (link as HTMLAnchorElement).href)).toBe(
    `${pathToFileURL(join(out, "index.html"))}#first`,
  );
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

const bytesOf = (texts: Record<string, string>): Contents =>
  Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, strToU8(text)]));

const linkTo = (texts: Record<string, string>): string => toFragment({ files: bytesOf(texts) });

/** A tab on the static studio, with the demo paused unless it asks what to open. */
async function openStatic(fragment = "", name?: BrowserName): Promise<{ page: Page; studio: StudioWindow }> {
  const page = await browser.open((await studioAddress()) + fragment, name);
  const window = new StudioWindow(page);
  await page.waitForSelector(fragment ? "[data-test=size]" : ".start textarea:focus");
  if (fragment) await window.click("Pause");
  return { page, studio: window };
}

const DOT = encode({ width: 2, height: 1, data: Uint8Array.of(7, 90, 0, 255, 200, 0, 0, 255) });
const GAME = `const view = document.body.appendChild(document.createElement("canvas")).getContext("2d");
for (let row = 0; row < 9; row++) view.fillRect(row * 9, row * 7, 20, 5);`;

function roadrollerZip(): Uint8Array {
  const packer = new Packer([{ data: GAME, type: "js", action: "eval" }], { contextBits: 12 });
  const { firstLine, secondLine } = packer.makeDecoder();
  return zipSync(bytesOf({ "index.html": `<body><script>${firstLine}${secondLine}</script>` }));
}

const verifying = verifyingWith({ seconds: 2 });

const FOLDER = {
  "pond/index.html": strToU8('<img src="art/dot.png" width="99"><script>document.title = "pond"</script>'),
  "pond/art/dot.png": DOT,
};

test.each([
  ["pasted JavaScript", "x=y=1;z=0;c.fillRect(9,9,x<y>(z)?9:99,50)", "main.js", "js1024", 22],
  ["a pasted shader", SHADER, "main.glsl", "js1024-shader", 50],
  ["a dropped Roadroller zip", { "game.zip": roadrollerZip() }, "game.zip", "js13k", 300],
  ["a folder with an image", FOLDER, "pond/index.html", "js13k", 400],
])(
  "from the bare address, %s leads to a file that verifies, in each browser",
  async (_way, given, entry, target, most) => {
    const downloads = new Set<string>();
    for (const name of BROWSER_NAMES) {
      const { page, studio } = await openStatic("", name);
      await (typeof given === "string" ? studio.paste(given) : studio.drop(given));
      await studio.arriveAt(/\?project=/);
      downloads.add((await studio.download()).bytes.toString("base64"));
      expect(await studio.text("[data-test=contest]")).toBe(target);
      // Its search would slow what follows.
      await page.goto("about:blank");
    }
    for (const file of downloads) {
      const sources = typeof given === "string" ? { [entry]: given } : given;
      const root = folderWith({ ...sources, built: Buffer.from(file, "base64") });
      const verdict = await verifyFile(
        { entry: join(root, entry), built: join(root, "built"), target },
        verifying,
      );
      expect(verdict.verified, JSON.stringify(verdict)).toEqual(BROWSER_NAMES);
      expect(verdict.bytes).toBeLessThan(most);
    }
  },
);

test("a folder that is dragged in keeps its files, which can be renamed, deleted and taken as a zip", async () => {
  const { page, studio } = await openStatic();
  const root = folderWith({
    "lake/main.js": "c.fillRect(0, 0, 9, 9);",
    "lake/old/idle.js": "// Nothing imports this.",
    "lake/bytekiln.json": '{ "entry": "main.js", "frozen": true }',
    "lake/node_modules/left/out.js": "",
  });
  const session = await page.createCDPSession();
  const data = { items: [], files: [join(root, "lake")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
  await soon(() => page.url()).toContain("?project=");
  await soon(() => studio.text("[aria-label=Files]")).toBe("main.jsbytekiln.jsonold/idle.js");
  await studio.drop({ "dot.png": DOT });
  await soon(() => studio.notice()).toBe("dot.png is now in the project.");

  await studio.click("All files");
  await studio.click("Rename main.js");
  await page.waitForSelector(".naming input:focus");
  await page.keyboard.type("lake.js\n");
  await soon(() => studio.notice()).toBe("It is now lake.js.");
  await studio.click("Delete old/idle.js");
  await page.locator(".danger").click();
  await soon(() => studio.notice()).toBe("old/idle.js is deleted.");

  // All of that was saved, and the project is on the list.
  await page.goto(await studioAddress());
  await page.locator("[aria-label=Projects] a::-p-text(lake)").click();
  await soon(() => studio.text("[aria-label=Files]").catch(String)).toBe("lake.jsbytekiln.json");
  await studio.showPanel("History");
  await soon(() => studio.text(".versions")).toContain("old/idle.js, deleted");
  await studio.click("All files");
  const files = unzipSync((await studio.download("Save all as a zip")).bytes);
  expect(Object.keys(files).sort()).toEqual(["bytekiln.json", "dot.png", "lake.js"]);
  expect(files["dot.png"]).toEqual(DOT);

  const other = await openStatic(new URL(page.url()).search);
  await other.studio.replaceAll("c.fill();");
  await other.studio.press("Control", "s");
  await page.bringToFront();
  await soon(() => studio.source()).toBe("c.fill();");
});

test("a released share link opens, is kept from its first save, and is not left without a word", async () => {
  const { page, studio } = await openStatic(VERSION_1_LINK);
  await studio.stopSearch();
  const first = (await studio.download()).bytes.toString();
  expect(first).toContain("#0c0");
  await page.waitForSelector("iframe[data-side]");
  const sandboxes = await page.$$eval("iframe", (all) => all.map(({ sandbox }) => sandbox.value));
  expect(sandboxes.length).toBeGreaterThan(1);
  for (const sandbox of sandboxes) expect(sandbox).toMatch(/^allow-scripts( allow-pointer-lock)?$/);

  await page.focus(".cm-content");
  await page.keyboard.sendCharacter('// Edited.\nalert("A line that no search has seen.");\n');
  await page.click("[data-test=share]");
  const sourceIn = (link: string): string =>
    link && strFromU8(fromFragment(new URL(link).hash).files["main.ts"]);
  await soon(() => page.$eval("input[data-test=share-link]", ({ value }) => value).then(sourceIn)).toContain(
    "// Edited.",
  );
  await page.keyboard.press("Escape");

  const asked = new Promise((resolve) => page.once("dialog", (dialog) => resolve(dialog.dismiss())));
  await studio.click("Open");
  await studio.click("Blank");
  await asked;
  expect(await page.evaluate(() => location.hash)).toBe(VERSION_1_LINK);

  await studio.press("Control", "s");
  await soon(() => studio.text(".editor .bar > .outlined")).toBe("Saved");
  // By the time that it says so, the history has the saved size.
  await page.reload();
  await soon(() => studio.source()).toContain("// Edited.");
  expect(page.url()).toContain("?project=");
  await page.waitForSelector("[data-test=size]");
  await studio.showPanel("History");
  await soon(() => studio.text(".versions li b")).toSatisfy((size) => Number(size) > first.length);
  const manual = await page.$eval("a.choice", (link) => (link as HTMLAnchorElement).href);
  await page.goto(manual);
  await page.goto(await page.$eval("main a[href^='cli.html#']", ({ href }) => href));
  expect(await page.$("h2:target")).not.toBeNull();
});

test("over budget a download says so, and fitting there gives edits that can be switched off", async () => {
  const config = { entry: "main.js", effort: "quick", packer: "plain", input: ["press x"] };
  // Nothing shows without the input script, and the second number can only be heard.
  const source = `onkeyup = () => {
    c.fillRect(100.0123, 0, 300, 200);
    const audio = new AudioContext(), tone = new OscillatorNode(audio, { frequency: 440.0456 });
    tone.connect(audio.destination);
    tone.start();
  };`;
  const { page, studio } = await openStatic(
    linkTo({ "bytekiln.json": JSON.stringify(config), "main.js": source }),
  );
  await studio.stopSearch();
  const budget = (await studio.download()).bytes.length - 9;
  await studio.click("Contest and settings");
  await page.type("[name=budget]", `${budget}\n`);
  await page.keyboard.press("Escape");
  await soon(() => studio.text(".margin")).toBe("9 over");
  await studio.download();
  await soon(() => studio.text(".notice.warning")).toContain("9 bytes over the budget");
  await studio.click("Fit it");
  await studio.click("Make it fit");
  await soon(() => studio.notice()).toContain("It fits.");
  expect(await textsOf(page, ".adjustment label")).toEqual([
    expect.stringMatching(/^100.0123 → /),
    expect.stringMatching(/^440.0456 → /),
  ]);
  await soon(() =>
    page.$$eval(".cell", (cells) => cells.map((cell) => (cell as HTMLElement).dataset.label).join()),
  ).toBe(`Before,After · ${await studio.size()}`);

  await page.locator(".adjustment:first-child input").click();
  await soon(() => studio.text(".margin")).toMatch(/over$/);
  await page
    .browserContext()
    .overridePermissions(new URL(page.url()).origin, ["clipboard-read", "clipboard-sanitized-write"]);
  await page.click("nav > [aria-label=Copy]");
  await soon(() => studio.notice()).toMatch(/^The entry is copied. It is \d bytes? over/);
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/100.0123,(?!.*440.0456)/);
});

test("a page builds for Brotli there, and its comptime has neither the site's origin nor its server", async () => {
  const look = `const request = new XMLHttpRequest(); request.open("GET", "${await studioAddress()}", false);
    try { request.send(); return origin + " answered" } catch { return origin + " silent" }`;
  const { studio } = await openStatic(
    linkTo({
      "bytekiln.json": '{ "entry": "index.html", "target": "brotli", "frozen": true }',
      "index.html":
        '<link rel="stylesheet" href="look.css"><script type="module" src="code/main.ts"></script>',
      "look.css": "body { color: #ff0000 }",
      "code/main.ts": `import { comptime } from "bytekiln/kit";
      console.log(comptime(() => [].map.constructor(${JSON.stringify(look)})()));`,
    }),
  );
  const page = brotliDecompressSync((await studio.download()).bytes).toString();
  expect(page).toContain("color:red");
  expect(page).toContain("null silent");
});

test("a short paste over a packed program gets no decoder, p5 is there, and a refused save says so", async () => {
  const calls = Array.from(
    { length: 12 },
    (_, index) => `document.body.append("Line ${index} of a long program");`,
  );
  const config = '{ "entry": "main.js", "effort": "quick" }';
  const { page, studio } = await openStatic(linkTo({ "bytekiln.json": config, "main.js": calls.join("\n") }));
  await studio.stopSearch();
  expect((await studio.download()).bytes.toString()).toContain("eval");
  await studio.pasteOver("alert(self)");
  await soon(() => studio.text(".meter p")).toMatch(/^11\/.*not searched/);
  expect((await studio.download()).bytes.toString()).toBe("alert(self)");
  expect(await page.$("[data-test=unsearched]")).toBeNull();

  await studio.pasteOver("function draw() { background(9) }");
  await soon(() => studio.notice()).toContain("a p5.js sketch");
  expect((await studio.download()).bytes.toString()).toMatch(/^draw=.*background\(9\)/);

  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("The disk is full.", "QuotaExceededError");
    };
  });
  await studio.press("Control", "s");
  await soon(() => studio.text(".editor .bar > .outlined")).toBe("Saved");
  expect(await studio.notice()).toContain("only as long as the tab");
  expect(await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })))).toBe(
    false,
  );
});

test("a damaged link says so", async () => {
  const page = await browser.open((await studioAddress()) + VERSION_1_LINK.slice(0, 60));
  await page.waitForSelector("[role=alert]::-p-text(damaged)");
});
