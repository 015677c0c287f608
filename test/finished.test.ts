import { existsSync, readFileSync } from "node:fs";
import { unzipSync, zipSync } from "fflate";
import { join } from "pathe";
import { describe, expect, test } from "vitest";
import { summary } from "../src/cli/summary.ts";
import { build } from "../src/compile/build.ts";
import type { Options } from "../src/compile/options.ts";
import { unpackFile } from "../src/compile/unpack-file.ts";
import { fromUtf8, toUtf8 } from "../src/packers/bytes.ts";
import type { BuildResult } from "../src/report/result.ts";
import { targets } from "../src/targets/index.ts";
import { bytekiln } from "./support/cli.ts";
import { compile, oneThread } from "./support/compile.ts";
import { type Contents, folderWith } from "./support/folder.ts";
import { crushed, paired, pngPage, shifted, streamPage } from "./support/packed.ts";

const first = (contents: Contents): string => join(folderWith(contents), Object.keys(contents)[0]);

function zip(contents: Contents): Uint8Array {
  const files = Object.entries(contents).map(([name, file]) => [
    name,
    typeof file === "string" ? toUtf8(file) : file,
  ]);
  return zipSync(Object.fromEntries(files));
}

async function built(contents: Contents, options: Options = {}): Promise<BuildResult & { file: Uint8Array }> {
  const result = await build(
    { entry: first(contents), effort: "quick", verify: false, ...options },
    oneThread,
  );
  return { ...result, file: new Uint8Array(readFileSync(result.out)) };
}

const textOf = async (contents: Contents): Promise<string> =>
  (await unpackFile({ entry: first(contents) }, oneThread)).text;

const IN_CHROMIUM: Options = { verify: true, browsers: ["chromium"], verifyTime: 3 };

/** Loose enough for any build to be smaller. */
const DRAWING = `
const context = c.getContext("2d");
c.width = 400;
const colours = { first: "tomato", second: "seagreen", third: "never painted with, since nothing asks for it" };
function unusedHelper(amount) { return Math.atan2(amount, window.innerWidth) + performance.now() }
function paintSquare(position, colour) {
  context.fillStyle = colour;
  context.fillRect(position, position, 30, 30);
}
paintSquare(10, colours.first);
paintSquare(50, colours.second);
console.log("some words to look for");`;

describe("our own output unpacks", () => {
  const code = `console.log("some words to look for", "é", innerWidth);${"console.log(Math.sin(innerHeight));".repeat(9)}`;
  const markup = `<!doctype html><title>Own</title><p id=p>${"Words of the page. ".repeat(5)}</p>`;
  const sources: Record<string, Contents> = {
    script: { "main.js": code },
    page: { "index.html": `${markup}<script>onload=()=>{${code}}</script><hr>` },
  };
  const cases = targets
    .filter(({ name }) => /^(js1024|dwitter|html|intro|brotli|js13k)$/.test(name))
    .flatMap((target) =>
      target.packers.flatMap((packer) =>
        (target.takesPages && !packer.id.startsWith("mix-bytes") ? ["script", "page"] : ["script"]).map(
          (source) => ({ target, packer, source }),
        ),
      ),
    );

  test.each(cases)("$target.name, $packer.id, a $source", async ({ target, packer, source }) => {
    const { job, optimised } = await compile(sources[source], {
      target: target.name,
      rewrite: false,
      packer: target.packers[0].name,
    });
    const needs = {
      ...optimised.needs,
      encoding: packer.id === "mix-utf-8" ? ("utf-8" as const) : undefined,
    };
    const order = { text: optimised.text, needs, page: job.program.page, codecs: job.codecs };
    const { file } = packer.pack(order, packer.open(order)?.save() ?? null);
    const text = await textOf({ [`entry${target.extension}`]: file });
    expect(text).toContain('console.log("some words to look for", "é", innerWidth);\n');
    expect(text).not.toMatch(/eval|DecompressionStream|getImageData/);
    if (source === "page") expect(text).toMatch(/^\ufeff<!doctype ?html>.*Words of the page/s);
  });
});

describe("a packed entry builds smaller with no flag, and behaves like the file as given", () => {
  const PIXELS =
    "<canvas id=c><img onload=for(b=c.getContext`2d`,p=e='';t=b.getImageData(0,0,1,!b.drawImage(this,p--,0)).data[0];)e+=String.fromCharCode(t);(1,eval)(e) src=#>";
  const page = `<canvas id=c></canvas><script>${DRAWING}</script>`;
  test.each<[string, Contents, string]>([
    [
      "a script",
      { "demo.js": crushed(DRAWING.replace('c.getContext("2d")', "c").replace("c.width", "a.width")) },
      "js1024",
    ],
    [
      "a PNG whose context the program uses",
      { "demo.html": pngPage(DRAWING.replace('c.getContext("2d")', "b"), PIXELS) },
      "intro",
    ],
    ["a stream", { "demo.html": streamPage(DRAWING) }, "intro"],
    [
      "a page that writes itself",
      { "demo.html": `<script>${shifted(page, "document.write(C)")}</script>` },
      "html",
    ],
    [
      "a handler",
      { "demo.html": `<canvas id=c></canvas><svg onload="${crushed(DRAWING).replaceAll('"', "&quot;")}">` },
      "html",
    ],
    [
      "a script beside a page in a zip",
      {
        "game.zip": zip({
          "index.html": "<canvas id=c></canvas><script src=g.js></script>",
          "g.js": `eval(${shifted(DRAWING)})`,
        }),
      },
      "js13k",
    ],
  ])("%s", async (_name, contents, target) => {
    const result = await built(contents, IN_CHROMIUM);
    expect(result).toMatchObject({ target, verified: ["chromium"] });
    expect(result.kept ?? result.avoided).toBeUndefined();
    expect(result.bytes).toBeLessThan(result.given ?? 0);
  });

  test("a dweet", async () => {
    const dweet = paired(
      `c.width|=0;for(let index=0;index<99;index++){x.fillRect(960+S(index+t)*index*4,540+C(index+t)*index*4,9,9);x.fillRect(index,index,9,9);x.fillStyle="#f00"}`,
    );
    const result = await built({ "dweet.js": dweet });
    expect(result).toMatchObject({ target: "dwitter", budget: 140 });
    expect(result.bytes).toBeLessThan([...dweet].length);
  });
});

test("markup and a module that a script installs become the page's own", async () => {
  const parts = JSON.stringify({ h: "<canvas id=c></canvas>".repeat(20), m: DRAWING });
  const install =
    'document.write(rr.h);const i=document.createElement("script");i.type="module",i.innerHTML=rr.m,document.head.appendChild(i)';
  const text = await textOf({ "a.html": `<script>eval(${shifted(`rr=${parts}`)}),${install}</script>` });
  expect(text).toMatch(/^<script><\/script><canvas id=c>.*<script type=module>\nconst context = /);
});

describe("a zip", () => {
  const page = `<canvas id=c></canvas><link rel=stylesheet href=Style.css><script src="js/Game.js"></script>`;
  const game = `${DRAWING};fetch(atob("bHYvMQ=="))`;

  test("is taken as people make it, and keeps every file of the game's", async () => {
    const level = new Uint8Array(60_000).map((_, at) => at % 7);
    const { file, kept } = await built({
      "Game.ZIP": zip({
        "My Game/": "",
        "My Game\\INDEX.HTML": page,
        "My Game\\JS\\game.js": game,
        "My Game/style.CSS": "body { margin: 0 }",
        "My Game/lv/1": level,
        "My Game/.DS_Store": "litter",
        "__MACOSX/My Game/._index.html": "litter",
      }),
    });
    expect(kept).toBeUndefined();
    expect(Object.keys(unzipSync(file))).toEqual(["index.html", "lv/1"]);
    expect(unzipSync(file)["lv/1"]).toEqual(level);
  });

  test("may name its top folder in addresses, as a site that serves it under that name allows", async () => {
    const { file, kept } = await built({
      "g.zip": zip({
        "moth/index.html": "<canvas id=c></canvas><script type=module src=/moth/assets/a.js></script>",
        "moth/assets/a.js": DRAWING,
      }),
    });
    expect(kept).toBeUndefined();
    expect(Object.keys(unzipSync(file))).toEqual(["index.html"]);
  });

  test("may have the empty script of an editor's boilerplate, whose text never runs", async () => {
    const script = `<canvas id=c></canvas><script>${DRAWING}</script><script src="" async defer>throw 1</script>`;
    const { file, kept } = await built({ "g.zip": zip({ "index.html": script }) }, { packer: "deflate" });
    expect(kept).toBeUndefined();
    expect(fromUtf8(unzipSync(file)["index.html"])).toMatch(/<script src[^>]*>throw 1/);
  });

  test("may have modules, and text in another charset", async () => {
    const latin = Uint8Array.from(
      "<meta charset=windows-1252><p>\x80 caf\xe9<script type=module src=/a.js></script>",
      (unit) => unit.charCodeAt(0),
    );
    const { file } = await built(
      {
        "g.zip": zip({
          "index.html": latin,
          "a.js": 'import {n} from "./b/n.js";console.log(n)',
          "b/n.js": "export let n=1234",
        }),
      },
      { packer: "deflate" },
    );
    expect(Object.keys(unzipSync(file))).toEqual(["index.html"]);
    expect(fromUtf8(unzipSync(file)["index.html"])).toMatch(/€ café.*1234/);
  });

  test("goes on loading what it lacks, and keeps the files of its server", async () => {
    const scripts = ["/socket.io/socket.io.js", "https://engine.invalid/e.js", "shared.js", "client.js"];
    const { file, kept } = await built({
      "g.zip": zip({
        "index.html": `<link rel=stylesheet href=gone.css><canvas id=c></canvas>${scripts.map((name) => `<script src=${name}></script>`).join("")}`,
        "client.js": `${DRAWING}if (self.process) require("fs")`,
        "shared.js": "const SPEED = 3;",
        "server.js": "module.exports = SPEED;",
      }),
    });
    const { "index.html": index, ...others } = unzipSync(file);
    expect(kept).toBeUndefined();
    expect(Object.keys(others)).toEqual(["shared.js", "server.js"]);
    expect(fromUtf8(index).match(/(?<=src=)[^>]+/g)).toEqual(scripts.slice(0, 3));
  });

  test("can't name a file of the user's", async () => {
    const { file } = await built({
      "g.zip": zip({ "index.html": `${page}<img src=../private.svg>`, "js/Game.js": game }),
      "private.svg": "<svg>private words</svg>",
    });
    expect(Object.values(unzipSync(file)).map(fromUtf8).join()).not.toContain("private words");
  });

  test("that can't be optimised is zipped again, and says why", async () => {
    const result = await built({ "g.zip": zip({ "top/index.html": "<script>if (</script>" }) });
    expect(result.kept).toMatch(/zipped again.*index\.html:1:13: Unexpected token/);
    expect(fromUtf8(unzipSync(result.file)["index.html"])).toBe("<script>if (</script>");
  });

  const lying = zip({ "index.html": new Uint8Array(5e7) });
  for (const at of [22, lying.length - 22 - 56 + 24]) new DataView(lying.buffer).setUint32(at, 100, true);

  test.each<[Uint8Array | string, string]>([
    [zip({ "index.html": page, "../up.js": "" }), "leads out of its folder"],
    [zip({ "index.html": page, "a\\..\\..\\up.js": "" }), "leads out of its folder"],
    [zip({ "index.html": page, "/etc/up.js": "" }), "leads out of its folder"],
    [zip({ "index.html": page, "C:\\up.js": "" }), "leads out of its folder"],
    [zip({ "index.html": page, zeros: new Uint8Array(5e6) }), "limit of 4 MB"],
    [lying, "damaged"],
    [zip(Object.fromEntries(Array.from({ length: 1001 }, (_, name) => [name, ""]))), "limit of 1000 files"],
    [zip({ "game.js": game }), "has no index.html"],
    [zip({ "a/index.html": page, "b/index.html": page }), "It has a/index.html and b/index.html"],
    ["<p>Not a zip", "is no zip"],
  ])("is refused: %#", async (file, message) => {
    await expect(built({ "g.zip": file })).rejects.toThrow(message);
  });

  test("is never written over", async () => {
    const entry = first({ "g.zip": zip({ "index.html": page, "js/Game.js": game }) });
    await expect(build({ entry, out: entry, verify: false }, oneThread)).rejects.toThrow("one of the inputs");
    await expect(unpackFile({ entry, out: entry }, oneThread)).rejects.toThrow("one of the inputs");
  });
});

describe("a result is never larger than a legal input", () => {
  test.each<[Contents, Options]>([
    [
      {
        "a.js":
          'eval("c.fillText(Z),c.strokeText(Z),c.fillText(Z+9),c.strokeText(Z+8)".replace(/Z/g,"document.title,innerWidth/2,innerHeight/3"))',
      },
      { target: "js1k", rewrite: false },
    ],
    [{ "a.html": "<svg onload=alert(1)>" }, { target: "intro", rewrite: false }],
    [{ "a.html": "<p onclick=remove()>░" }, { target: "html" }],
    [{ "a.js": "x.fillRect(r(),r(),9,9)};{r=_=>t" }, { target: "dwitter" }],
  ])("%j", async (contents, options) => {
    const given = toUtf8(Object.values(contents)[0] as string);
    const result = await built(contents, options);
    expect(result.bytes).toBeLessThanOrEqual(given.length);
    if (!result.kept) return;
    expect(result.file).toEqual(given);
    expect(summary(result)).toContain(`The result is ${Object.keys(contents)[0]} itself`);
  });

  test("a zip of ours comes back no larger, however often it goes through", async () => {
    const once = await built(
      { "index.html": `<canvas id=c></canvas><script>${DRAWING}</script>` },
      { target: "js13k" },
    );
    expect((await built({ "g.zip": once.file }, { rewrite: false })).bytes).toBeLessThanOrEqual(once.bytes);
  });

  test("a page that reads its own file is no entry for html", async () => {
    const result = await built({ "a.html": streamPage(DRAWING) }, { target: "html", rewrite: false });
    expect(result.kept).toBeUndefined();
    expect(result.bytes).toBeGreaterThan(result.given ?? Infinity);
  });
});

test("unpack writes the program to standard output, to a file, or to a folder", async () => {
  const folder = folderWith({
    "g.zip": zip({
      "index.html": "<script src=g.js></script>",
      "g.js": crushed("for(i=9;i--;)console.log(i)"),
      "a.png": "x",
    }),
  });
  const program = "for (i = 9; i--; ) console.log(i);\n";
  expect(await bytekiln(folder, "unpack g.zip")).toMatchObject({
    status: 0,
    stdout: `<script>\n${program}</script>`,
  });
  await bytekiln(folder, "unpack g.zip --out read");
  expect(readFileSync(join(folder, "read/g.js"), "utf8")).toBe(program);
  expect(existsSync(join(folder, "read/a.png"))).toBe(true);
});
