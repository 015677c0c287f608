import { runInNewContext } from "node:vm";
import { dirname, join, relative } from "pathe";
import { describe, expect, test } from "vitest";
import { compile, oneThread } from "../../../test/support/compile.ts";
import { type Contents, folderWith } from "../../../test/support/folder.ts";
import type { Source } from "../../program/program.ts";
import { type LoadOptions, loadSource } from "../load.ts";
import { Reader } from "../reader.ts";

/** What lies in any project, and belongs in no result. */
const CLUTTER: Contents = {
  "screenshot.png": "shot",
  "README.md": "See screenshot.png",
  LICENSE: "MIT",
  "package.json": '{ "name": "game" }',
  "build.js": "",
  "build.log": "wrote screenshot.png",
  ".env": "",
  "out/game.zip": "",
  "node_modules/a/a.png": "",
  "drafts/hero.png": "",
};

function read(html: string, files: Contents, options: LoadOptions): Promise<Source> {
  const folder = folderWith({ ...CLUTTER, "index.html": html, ...files });
  return loadSource(join(folder, "index.html"), oneThread, options);
}

const inScript = (code: string): string => (code.startsWith("<") ? code : `<script>${code}</script>`);

async function entriesOf(code: string, files: Contents, options: LoadOptions = {}): Promise<string[]> {
  const { page } = await read(inScript(code), files, { target: "js13k", ...options });
  return Object.keys(page?.assets ?? {}).sort();
}

const SPRITES =
  '<svg xmlns="http://www.w3.org/2000/svg"><path id="heart"/><filter id="glow"/><view id="left"/></svg>';

/** In the zip or inside its page. */
async function filesOf(code: string, files: Contents): Promise<string[]> {
  const [entry, ...others] = (await read(inScript(code), files, { target: "js13k" })).files;
  return others.map((path) => relative(dirname(entry), path)).sort();
}

describe("a zip takes in just the files of", () => {
  test.each<[string, string, Contents]>([
    [
      "a helper",
      'const load = async (name) => (await fetch(name)).text(); load("l"); load("m")',
      { l: "1", m: "2" },
    ],
    [
      "a helper in another script",
      '<script>load = (name) => fetch(name)</script><p><script>load("build/" + "l")</script>',
      { "build/l": "1" },
    ],
    ["a request", 'for (const { name } of [{ name: "maps" }]) request.open("GET", name)', { maps: "1" }],
    [
      "a library's path",
      'const assets = { load: (name) => (image.src = [base, name].filter(Boolean).join("/")) }; assets.load("hero.png")',
      { "hero.png": "" },
    ],
    [
      "a placeholder",
      'for (const n of [1, 2]) image.src = "art/*.png".replace("*", n)',
      { "art/1.png": "", "art/2.png": "" },
    ],
    ["a pattern's placeholder", 'image.src = "walk_N.png".replace(/N/, step)', { "walk_1.png": "" }],
    [
      "an ending that is kept apart",
      'const names = { ext: "png", all: ["hero"] }; image.src = [names.all[0], names.ext].join(".")',
      { "hero.png": "" },
    ],
    [
      "a list in one string",
      '"hero foe".split(" ").map((name) => (new Image().src = `${name}.gif`))',
      { "hero.gif": "", "foe.gif": "" },
    ],
    [
      "a name from the address",
      'fetch("levels/" + location.hash.slice(1))',
      { "levels/cave": "1", "levels/sea.txt": "2" },
    ],
    [
      "a handler",
      "<p onclick=\"play('jump.wav')\"><script>play = (name) => new Audio(name + '?v=1').play()</script>",
      { "jump.wav": "" },
    ],
    ["a load by another name", 'const get = window["fe" + "tch"]; get("l")', { l: "1" }],
    ["a tagged template", "fetch`l`", { l: "1" }],
    ["a method", 'class Level { load(name) { fetch(name) } } new Level().load("l"); log("m")', { l: "1" }],
    [
      "attributes that a helper copies",
      'const tag = (name, all) => { const made = document.createElement(name); for (const key in all) made[key] = all[key] }; tag("a", { href: "help.html" })',
      { "help.html": "" },
    ],
    ["a handler with a function", "<p onclick=\"['l'].map((name) => fetch(name))\">", { l: "1" }],
    [
      "scripts that can't be read as one",
      '<script>const load = (name) => fetch(name + ".bin")</script><script>load("l")</script><script>let load</script>',
      { "l.bin": "1" },
    ],
    [
      "an import",
      '<script type=module>import a from "./a.gif"; new Image().src = a</script>',
      { "a.gif": "" },
    ],
    ["markup in capitals", 'box.innerHTML = "<IMG SRC = hero.png>"', { "hero.png": "" }],
    ["code in a string", "setTimeout(\"show('hero.png')\")", { "hero.png": "" }],
    [
      "a data attribute",
      '<meta property=og:image content=screenshot.png><img data-src="hero.png"><script>image.src = image.dataset.src</script>',
      { "hero.png": "" },
    ],
  ])("%s", async (_, code, files) => {
    expect(await filesOf(code, files)).toEqual(Object.keys(files).sort());
  });
});

describe("a zip has entries under their own names for", () => {
  test.each<[string, string, Contents]>([
    [
      "an answer that is asked for its address",
      'fetch("a.json").then((answer) => log(answer.url))',
      { "a.json": "1" },
    ],
    [
      "a record that is taken apart",
      'for (const art of [{ src: "hero.png" }]) show(art)',
      { "hero.png": "" },
    ],
    [
      "an address that is read back",
      'image.src = "on.png"; isOn = image.src.endsWith("on.png")',
      { "on.png": "" },
    ],
    [
      "one that is read from an unknown object",
      'show({ src: 1 }); image.src = "on.png"; isOn = image.src.endsWith("n.png")',
      { "on.png": "" },
    ],
    [
      "a worker with scripts of its own",
      'new Worker("work/a.js")',
      { "work/a.js": 'importScripts("b.js"); fetch("c" + n + ".bin")', "work/b.js": "", "work/c1.bin": "" },
    ],
    [
      "a module worker",
      'new Worker("a.js", { type: "module" })',
      { "a.js": 'import "./b.js"', "b.js": 'export * from "./c.js"', "c.js": "" },
    ],
    [
      "a module worker that computes a name",
      'new Worker("a.js", { type: "module" })',
      {
        "a.js": 'import { n } from "./b.js"; fetch("c" + n + ".bin")',
        "b.js": "export let n = 1",
        "c1.bin": "",
      },
    ],
    [
      "a module worker whose exports load",
      'const address = new URL("a.js", location); new Worker(address, { type: "module" })',
      {
        "a.js": 'import load, { more } from "./b.js"; load(1); more(import.meta.url)',
        "b.js": 'export default (n) => fetch("c" + n)\nexport function more() { fetch("d") }',
        c1: "",
        d: "",
      },
    ],
    [
      "a worker that reads its query",
      'new Worker("a.js?seed=1")',
      { "a.js": "postMessage(location.search)" },
    ],
    [
      "a service worker",
      'navigator.serviceWorker.register("sw.js")',
      { "sw.js": 'const all = ["./", "index.html", "a.css"]; cache.addAll(all)', "a.css": "" },
    ],
    [
      "a style sheet that code adds",
      'link.href = "a.css"',
      {
        "a.css": '\ufeff@IMPORT "css/b.css";\r\n',
        "css/b.css": "p { top: url(../hero.png) }",
        "hero.png": "",
      },
    ],
    ["<use>", "<svg><use href=a.svg#heart /></svg>", { "a.svg": SPRITES }],
    ["<use> in a string", 'icon.innerHTML = `<use href="a.svg#${name}"/>`', { "a.svg": SPRITES }],
    ["<use> that code points", 'use.setAttribute("href", "a.svg#heart")', { "a.svg": SPRITES }],
    ["a filter in a style", "<style>p { filter: url(a.svg#glow) }</style>", { "a.svg": SPRITES }],
    ["a filter in an attribute", '<svg><g filter="url(a.svg#glow)" /></svg>', { "a.svg": SPRITES }],
    [
      "a frame",
      "<iframe src=help/a.html></iframe>",
      {
        "help/a.html": '<img src="a.png"><script>fetch("b.txt")</script>',
        "help/a.png": "",
        "help/b.txt": "",
      },
    ],
    [
      "a frame that escapes its addresses",
      "<iframe src=a.html></iframe>",
      {
        "a.html":
          '<img src="b&amp;c.png"><style>p { top: url(d\\.png) }</style><!-- <img src=screenshot.png> -->',
        "b&c.png": "",
        "d.png": "",
      },
    ],
    ["a frame with code", "<iframe src=a.html></iframe>", { "a.html": "<script>parent.go()</script>" }],
    ["a frame in an attribute", "<iframe srcdoc='<img src=hero.png>'></iframe>", { "hero.png": "" }],
    [
      "a manifest",
      "<link rel=manifest href=app.json>",
      { "app.json": '\ufeff{ "icons": [{ "src": "icon.png" }] }', "icon.png": "" },
    ],
    [
      "links",
      '<a href=help.html></a><a href=absent.html></a><a href=index.html></a><script>location = "won.html"</script>',
      { "help.html": "", "won.html": "" },
    ],
  ])("%s", async (_, code, files) => {
    expect(await entriesOf(code, files)).toEqual(Object.keys(files).sort());
  });

  test("names in a file that is read, and in the files that it names", async () => {
    const files = {
      "level.json": '{"tiles":"art\\/cave.png","next":"two.lvl"}',
      "art/cave.png": "",
      "two.lvl": "song\n",
      "song.ogg": "",
    };
    const code =
      'fetch("level.json").then((r) => r.json()).then((l) => { image.src = l.tiles; fetch(l.next); new Audio(l.tune + ".ogg") })';
    expect(await entriesOf(code, files)).toEqual(["art/cave.png", "song.ogg", "two.lvl"]);
  });

  test.each([
    "image.src = canvas.toDataURL()",
    "const wave = () => `data:audio/wav;base64,${btoa(bytes)}`; new Audio(wave())",
    'const art = { hero: "data:image/png;base64,AAAA" }; image.src = pick(art)',
    'link.href = URL.createObjectURL(blob); link.download = "screenshot.png"',
    'fetch("https://example.com/" + name)',
    "edge.src = nodes[0]",
    'const unused = () => show("screenshot.png")',
    'const edge = { open(from, to) {} }; edge.src = atob("YQ=="); edge.open("GET", atob("YQ=="))',
    "new Worker((self.URL || self.webkitURL).createObjectURL(blob))",
  ])("nothing else: %s", async (code) => {
    expect(await entriesOf(code, {})).toEqual([]);
  });
});

describe("a name that could be any file's", () => {
  const code = 'image.src = String.fromCharCode(...codes) + ".gif"';
  const large = { "film.gif": new Uint8Array(20_000) };

  test.each([
    [code, []],
    ['fetch(atob("emFwLmdpZg=="))', ["drafts/hero.png", "screenshot.png"]],
    [
      'const name = () => location.hash.replace("#", ""); fetch(name())',
      ["drafts/hero.png", "screenshot.png"],
    ],
    [`eval(unpack("${"x".repeat(2000)}"))`, ["build.js", "drafts/hero.png", "screenshot.png"]],
  ])("takes those that could be part of an entry: %#", async (script, others) => {
    expect(await filesOf(script, { ...large, "zap.gif": "" })).toEqual([...others, "zap.gif"]);
  });

  test("stops the build if there are none such, until the author has listed the files", async () => {
    await expect(entriesOf(code, large)).rejects.toMatchObject({
      message: expect.stringContaining("It may be film.gif"),
      position: { line: 1, column: 21 },
    });
    expect(await entriesOf(code, large, { assets: [] })).toEqual([]);
  });

  test.each([
    ["fetch(atob(location.hash))", ["zap.gif"]],
    ['fetch("sounds/" + atob(location.hash))', []],
    ["eval(location.hash)", ["zap.gif"]],
    ["", []],
  ])("may be that of a listed file which is named elsewhere too: %s", async (script, entries) => {
    const folder = folderWith({ "index.html": `<img src=zap.gif><script>${script}</script>`, "zap.gif": "" });
    const options = { target: "js13k", assets: [join(folder, "zap.gif")] };
    const { page } = await loadSource(join(folder, "index.html"), oneThread, options);
    expect(Object.keys(page?.assets ?? {})).toEqual(entries);
  });
});

describe("a single page", () => {
  /** What the program logs, shows and fetches. */
  async function addressesOf(code: string, files: Contents): Promise<string[]> {
    const seen: string[] = [];
    const log = (address: string): number => seen.push(address);
    const image = Object.defineProperties({}, { src: { set: log }, innerHTML: { set: log } });
    runInNewContext((await read(inScript(code), files, { target: "html" })).code, { log, fetch: log, image });
    return seen;
  }
  const HERO = "data:image/png;base64,YWJj";

  test.each<[string, string[]]>([
    [
      'const load = (name) => { log(name.split(".")[0]); image.src = name }; load("hero.png")',
      ["hero", HERO],
    ],
    ['const all = { a: "./hero.png" }; log(all.a); fetch(`${all.a}?${1}`)', ["./hero.png", HERO]],
    ['const all = ["hero.png"], src = all[0]; Object.assign(image, { src }); log(src)', [HERO, "hero.png"]],
    ['const all = ["hero.png"]; image.innerHTML = `<img src=${all[0]}>`', [`<img src=${HERO}>`]],
    ['const all = ["hero"]; image.src = "*.png".replace("*", all[0])', [HERO]],
    ['const load = (name) => fetch(name); load("l")', ["data:application/octet-stream;base64,MQ=="]],
  ])("looks a name up only where it is loaded: %s", async (code, expected) => {
    expect(await addressesOf(code, { "hero.png": "abc", l: "1" })).toEqual(expected);
  });

  test.each([
    'const show = (name) => (image.src = name); for (const own of ["hero.png"]) show(own)',
    'class Sprite { constructor({ src }) { this.src = src; new Image().src = this.src } } new Sprite({ src: "hero.png" })',
    'const one = new Image(); one.src = "hero.png"; const kept = one.src; if (kept) new Image().src = kept',
  ])("needs no table for a name that goes nowhere else: %s", async (code) => {
    expect((await read(inScript(code), { "hero.png": "abc" }, { target: "html" })).code).toBe(
      code.replace("hero.png", HERO),
    );
  });

  test("holds what a handler loads, a view of an SVG, and a worker that needs nothing", async () => {
    const html =
      "<img src=a.svg#left onclick=\"src = new Audio('a.wav')\"><script>new Worker('a.js')</script>";
    const { code, page } = await read(
      html,
      { "a.svg": SPRITES, "a.wav": "", "a.js": "postMessage(1)" },
      { target: "html" },
    );
    expect(page?.markup).toMatch(/data:image\/svg.*#left.*data:audio\/wav/s);
    expect(code).toContain("data:text/javascript,postMessage(1)");
  });

  test.each<[string, Contents, string]>([
    ["<svg><use href=a.svg#heart /></svg>", { "a.svg": SPRITES }, "a.svg can't go inside the page"],
    ["<style>p { filter: url(a.svg#glow) }</style>", { "a.svg": SPRITES }, "such as #glow"],
    ['new Worker("a.js")', { "a.js": 'importScripts("b.js")', "b.js": "" }, "it loads b.js"],
    ['new Worker("a.ts")', { "a.ts": "" }, "bytekiln/vite"],
    ['navigator.serviceWorker.register("sw.js")', { "sw.js": "" }, "sw.js can't go inside"],
    ["<iframe src=a.html></iframe>", { "a.html": "<script>parent.go()</script>" }, "another origin"],
    ["<a href=help.html></a>", { "help.html": "" }, "help.html can't go inside"],
    [
      'image.src = "a.png";\nlog(image.src.split("/").pop())',
      { "a.png": "" },
      "reads an address back in line 2 of index.html",
    ],
    [
      'const one = new Image(); one.src = "a.png"; const { src } = one; log(src)',
      { "a.png": "" },
      "reads an address back",
    ],
    ["<base href=art/><img src=a.png>", { "art/a.png": "" }, "<base>"],
  ])("stops at %s", async (code, files, message) => {
    await expect(read(inScript(code), files, { target: "html" })).rejects.toThrow(message);
  });
});

test.each<[string, Contents, boolean]>([
  ["<iframe src=a.html></iframe>", { "a.html": "<script>parent.show()</script>" }, true],
  [
    "<iframe src=a.html></iframe>",
    { "a.html": "<script src=a.js></script>", "a.js": "self.top.show()" },
    true,
  ],
  ["<iframe srcdoc='<p onclick=parent.show()>'></iframe>", {}, true],
  ["<p onclick=\"self.open('a.html')\">", { "a.html": "<script>opener.show()</script>" }, true],
  [
    "<iframe src=a.html></iframe>",
    { "a.html": "<script>let parent = 1; log(parent, box.top)</script>" },
    false,
  ],
])("the code of another document may call the page's functions: %s %j", async (markup, files, calls) => {
  const html = `${markup}<script>function show() { new Image().src = "hero.gif" }</script>`;
  const { optimised } = await compile(
    { "index.html": html, ...files, "hero.gif": "abc" },
    { target: "js13k", packer: "deflate" },
  );
  expect(/show.*data:image\/gif/.test(optimised.text)).toBe(calls);
});

test("a watcher is told which new files a computed name would take", async () => {
  const reader = new Reader(oneThread.files);
  await entriesOf('image.src = "img/" + name + ".png"; fetch("img/l")', { "img/a.png": "" }, { reader });
  const wants = (name: string): boolean =>
    reader.awaited.some(({ folder, isWanted }) => folder.endsWith("/img") && isWanted(name));
  expect(["new.png", "l", "notes.txt", ".new.png"].map(wants)).toEqual([true, true, false, false]);
});

test.each(["manifest", "icon", "shortcut icon", "apple-touch-icon", "preload", "prefetch"])(
  "a link to a missing %s stays, and fails as it did",
  async (relation) => {
    for (const target of ["js13k", "html"]) {
      const { page } = await read(
        `<link rel="${relation}" href="/gone.bin"><script>f()</script>`,
        {},
        { target },
      );
      expect(JSON.stringify(page)).toContain("/gone.bin");
      expect(page?.assets ?? {}).toEqual({});
    }
  },
);

describe("a script and a style sheet that are in the page", () => {
  const PAGE =
    '<link rel=stylesheet href=a.css><script src=a.js></script><script>navigator.serviceWorker.register("sw.js")</script>';
  const caching = (work: string): string =>
    `const list = ["index.html", "a.js", "./a.css"];
    addEventListener("install", (event) => event.waitUntil(caches.open("v1").then((cache) => ${work})));
    addEventListener("fetch", (event) =>
      event.respondWith(caches.match(event.request).then((found) => found || fetch(event.request))));`;
  const ALL = caching("cache.addAll(list)");

  test.each<[string, string, string[], Contents?]>([
    ["are empty files for a worker that caches them", ALL, []],
    ["or that caches them one by one", caching("list.map((name) => cache.add(name))"), []],
    ["stay whole if it runs one", `${ALL} importScripts("a.js")`, ["a.js"]],
    ["or may run any", `${ALL} importScripts(list[1])`, ["a.css", "a.js"]],
    ["or looks one up", `${ALL} caches.match("a.css").then(log)`, ["a.css"]],
    ["or reads one", `${ALL} fetch("a.js").then(log)`, ["a.js"]],
    [
      "or if another page has one",
      `${ALL} fetch("b.html")`,
      ["a.css"],
      { "b.html": "<link rel=stylesheet href=a.css>" },
    ],
  ])("%s", async (_, worker, whole, more) => {
    const files = { "sw.js": worker, "a.js": "alert(1)", "a.css": "p { top: 0 }", ...more };
    const { assets = {} } = (await read(PAGE, files, { target: "js13k" })).page ?? {};
    expect(["a.css", "a.js"].filter((name) => assets[name].length > 0)).toEqual(whole);
  });
});
