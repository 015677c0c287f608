import { runInNewContext } from "node:vm";
import { join } from "pathe";
import { describe, expect, test } from "vitest";
import { compile } from "../../../test/support/compile.ts";
import { type Contents, folderWith } from "../../../test/support/folder.ts";
import type { Page } from "../../packers/packer.ts";
import type { Source } from "../../program/program.ts";
import { nodePlatform } from "../../runtimes/node/index.ts";
import { InputError } from "../../text/input-error.ts";
import { loadSource } from "../load.ts";

async function read(html: string, others: Contents = {}, target = "html"): Promise<Source & { page: Page }> {
  const folder = folderWith({ "index.html": html, ...others });
  const source = await loadSource(join(folder, "index.html"), nodePlatform(), { target });
  return source as Source & { page: Page };
}

const markupOf = async (html: string, others?: Contents): Promise<string> => {
  const { page } = await read(html, others);
  return `${page.doctype}${page.markup}|${page.markupAfter}`;
};

describe("markup", () => {
  test("loses its padding, optional tags and charset, and takes in its styles", async () => {
    const html = `<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <link rel="stylesheet" href="css/main.css">
        </head>
        <body>
          <!-- the view -->
          <canvas id="view" style="top : 0 ;"></canvas>
          <script>draw()</script>
        </body>
      </html>`;
    const sheets = {
      "css/main.css": '@import "base.css";\nb { color: #ff0000 }',
      "css/base.css": "a { top: 0px }",
    };
    expect(await markupOf(html, sheets)).toBe(
      "<!doctypehtml><html lang=en><style>a{top:0}b{color:red}</style><canvas id=view style=top:0></canvas>|",
    );
  });

  test.each([
    ["before an element that a script fills", "<p>Score: <b></b></p>", "<p>Score: <b>|"],
    ["between inline elements", "<i></i>\n  <i></i>", "<i></i> <i>|"],
    ["in preformatted text", "<pre>\n\n a  b</pre>", "<pre>\n\n a  b|"],
    ["that a style shows", "<p style=white-space:pre>a  b</p>", "<p style=white-space:pre>a  b|"],
    [
      "between blocks that flow",
      "<p style=display:inline>a</p>\n <p>b</p>",
      "<p style=display:inline>a</p> <p>b|",
    ],
    ["that code counts", "<p>\n </p><script>p.childNodes</script>", "<p>\n </p>|"],
  ])("keeps white space %s", async (_, html, expected) => {
    expect(await markupOf(html)).toBe(expected);
  });

  test("keeps a doctype that gives a mode of its own", async () => {
    const doctype = '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "x">';
    expect((await read(doctype)).page.doctype).toBe(doctype);
  });

  test("tells the ids, names and handlers", async () => {
    const { page } = await read(
      '<a id=one href="javascript:go(%22a%22)" onblur="theLongestIsTheProgram()" onclick="hit()"></a><input name=two>',
    );
    expect([page.ids, page.handlers]).toEqual([
      ["one", "two"],
      ['go("a")', "hit()"],
    ]);
  });
});

describe("scripts", () => {
  test("that are neighbours become one program, with their positions", async () => {
    const html = "<body>\n<script src=lib.js></script>\n<script>\n  use(one)\n</script><p>after";
    const { code, locate, page } = await read(html, { "lib.js": "var one=1" });
    expect([code, page.markup, page.markupAfter]).toEqual(["var one=1\n;use(one)\n", "<body>", "<p>after"]);
    expect(locate(4)).toMatchObject({ file: expect.stringMatching(/lib\.js$/), line: 1, column: 5 });
    expect(locate(code.indexOf("use"))).toMatchObject({
      file: expect.stringMatching(/index\.html$/),
      line: 4,
      column: 3,
    });
  });

  test("that stay apart keep the names of classes, if one of them reads a name", async () => {
    const first = "typeof Outer;show=type=>log(type.name);(()=>{class Inner{}show(Inner)})()";
    const second = `class Outer{}show(Outer);log(${"1+".repeat(60)}1)`;
    const contents = { "index.html": `<script>${first}</script><p><script>${second}</script>` };
    const { source, optimised } = await compile(contents, { target: "html", packer: "plain" });
    const logs: unknown[] = [];
    runInNewContext(`${source.page?.handlers};${optimised.text}`, {
      log: (value: unknown) => logs.push(value),
    });
    expect(logs).toEqual(["Inner", "Outer", 61]);
  });

  test("that are deferred run last, and modules share what they import", async () => {
    const html = `<script type=module>import {count} from "./count.ts"; log(count())</script>
      <script type=module src=/main.js></script><p>text</p>`;
    const { code, kind, page } = await read(html, {
      "count.ts": "let calls: number = 40; export const count = () => ++calls",
      "main.js": 'import {count} from "./count.ts"; log(count())',
    });
    const logs: number[] = [];
    new Function("log", code)((value: number) => logs.push(value));
    expect([kind, logs, page.markup, page.markupAfter]).toEqual(["module", [41, 42], "<p>text</p>", ""]);
  });

  test("inside an SVG run after it, where their text is not markup", async () => {
    const { code, page } = await read("<svg><script>log(a&lt;b)</script><g /></svg>");
    expect([code, page.markup]).toEqual(["log(a<b)", "<svg><g/></svg>"]);
  });

  test("that are classic keep their globals when they import a module", async () => {
    const html = '<script>var count = 1; function go() { return count } import("./more.js")</script>';
    const { code, kind } = await read(html, { "more.js": "export let count = 2" });
    expect([kind, runInNewContext(`${code};[go(), count].join()`)]).toEqual(["script", "1,1"]);
  });

  test("that are modules keep their names from another script", async () => {
    const { code, kind } = await read(
      "<script>var q=1</script><p><script type=module>let q = 2; q++; q++</script>",
    );
    expect([kind, runInNewContext(`var q = 1;${code};q`)]).toEqual(["script", 1]);
  });

  test("import from the page's folder with a leading slash", async () => {
    const files = { "src/main.js": 'import "/src/part"', "src/part.ts": "log(7)" };
    expect((await read("<script type=module src=src/main.js></script>", files)).code).toContain("log(7)");
  });

  test("that hold data are left alone", async () => {
    const html = "<script type=x-shader id=s> a  b </script><script nomodule>old()</script>";
    expect(await markupOf(html)).toBe("<script type=x-shader id=s> a  b </script>|");
  });
});

describe("assets", () => {
  const html =
    '<style>p{background:url(art/small.svg)}</style><img src="art/big one.png"><script>load("tiles.png", "none.png")</script>';
  const files = {
    "art/small.svg": '<svg id="#"/>',
    "art/big one.png": new Uint8Array(2000),
    "tiles.png": "abc",
  };

  test("go inside a single page", async () => {
    const { code, page } = await read(html, files);
    expect(page.assets).toEqual({});
    expect(code).toBe('load("data:image/png;base64,YWJj", "none.png")');
    expect(page.markup).toContain("data:image/svg+xml,<svg");
    expect(page.markup).toContain("data:image/png;base64,AAAA");
  });

  test("go beside it in a zip, unless an entry would cost more", async () => {
    const { code, page } = await read(html, files, "js13k");
    expect(Object.keys(page.assets)).toEqual(["tiles.png", "art/big one.png"]);
    expect(code).toBe('load("tiles.png", "none.png")');
  });

  test("are found in the markup and styles that a string holds", async () => {
    const script = "log('<img src=\"tiles.png\">', `${1} url(tiles.png) url(none.png)`)";
    const address = "data:image/png;base64,YWJj";
    expect((await read(`<script>${script}</script>`, files)).code).toBe(
      script.replaceAll("tiles.png", address),
    );
  });

  test("are found beside the module that names them by its own address", async () => {
    const main = 'log(new URL("./a.png", import.meta.url)); fetch(new URL("b.json", import.meta.url).href)';
    const contents = { "src/main.js": main, "src/a.png": "abc", "src/b.json": "[1]" };
    const { code, page } = await read("<script type=module src=src/main.js></script>", contents, "js13k");
    expect(Object.keys(page.assets)).toEqual(["src/a.png"]);
    expect(code).toMatch(/URL\("src\/a.png",.*URL\("data:application\/json,\[1\]",/);
  });

  test("go inside it if the code reads them, which it can't do from disk", async () => {
    const script = 'fetch("level.json"); image.src = "big.png"; view.getImageData(); log("main.js")';
    const contents = { "level.json": "[1]", "big.png": new Uint8Array(2000), "main.js": script };
    const { code, page } = await read("<img src=big.png><script src=main.js></script>", contents, "js13k");
    expect(page.assets).toEqual({});
    expect(code).toMatch(/^fetch\("data:application\/json,\[1\]"\); image.src = "data:.*log\("main.js"\)$/);
  });
});

/** What the program logs, gives to `image.src` and fetches. */
function addressesOf({ code }: Source): string[] {
  const seen: string[] = [];
  const log = (address: string): number => seen.push(address);
  const image = Object.defineProperty({}, "src", { set: log });
  runInNewContext(code, { log, fetch: log, image, link: {} });
  return seen;
}

describe("a computed name", () => {
  const files = {
    "img/a1.png": "one",
    "img/a2.png": "two",
    "img/notes.txt": "",
    "img/drafts/old.png": "",
    "hero.png": "abc",
    "cover.png": "",
    "public/sfx/0.ogg": "",
  };
  const both = ["img/a1.png", "img/a2.png"];

  test.each([
    ['log("img/" + n + ".png")', both],
    ["log(`img/a${n}.png?${Date.now()}`)", both],
    ['log("img/".concat(n, ".png"), ["sfx/", n, ".ogg"].join(""))', [...both, "sfx/0.ogg"]],
    ['const folder = "img/"; log(folder + n + ".png")', both],
    ['log("img/" + ["a1.png"][0])', both],
    ['for (const name in { hero: 1 }) log(name + ".png")', ["hero.png"]],
    ['log(`<img src="img/${n}.png">`)', both],
    ['link.download = "img/" + n + ".png"', []],
    ['log("Score: " + n, n + ".png", "\\0.png")', []],
  ])("brings its files into a zip: %s", async (script, names) => {
    const { page } = await read(`<script>${script}</script>`, files, "js13k");
    expect(Object.keys(page.assets)).toEqual(names);
  });

  test("may be spelled by another script", async () => {
    const html = '<script>load = (name) => log(name + ".png")</script><p><script>load("hero")</script>';
    expect(Object.keys((await read(html, files, "js13k")).page.assets)).toEqual(["hero.png"]);
  });

  test.each(["html", "js13k"])("leads to a file inside the page in %s", async (target) => {
    const script =
      'for (const n of [2, 3]) fetch(`/img/a${n}.png`); const show = (name) => image.src = "./" + name; show("hero.png")';
    expect(addressesOf(await read(`<script>${script}</script>`, files, target))).toEqual([
      "data:image/png;base64,dHdv",
      "/img/a3.png",
      target === "html" ? "data:image/png;base64,YWJj" : "hero.png",
    ]);
  });

  test("is refused inside a string's markup, where a single page can't provide for it", async () => {
    const reading = read('<script>log(`<img src="img/${n}.png">`)</script>', files);
    await expect(reading).rejects.toThrow("may load img/a1.png, img/a2.png, which the result would lack");
  });

  test("is found in a script entry too", async () => {
    const folder = folderWith({ ...files, "main.js": 'log("img/a" + 1 + ".png"); log("hero.png?v=2")' });
    const source = await loadSource(join(folder, "main.js"), nodePlatform(), { target: "js13k" });
    expect(addressesOf(source)).toEqual(["data:image/png;base64,b25l", "data:image/png;base64,YWJj"]);
  });
});

describe("as in Vite", () => {
  const html = "<style>p{top:0}</style><script type=module src=/src/main.js></script>";
  const game = (main: string, others: Contents = {}, start = ""): ReturnType<typeof read> =>
    read(start + html, { "src/main.js": main, ...others }, "js13k");

  test("a module imports addresses and texts", async () => {
    const main = `import big from "./big.png"; import small from "/small.png"; import unused from "./unused.png";
      import text from "./a.lvl?raw"; import address from "./a.lvl?url";
      [big, small, text, address].forEach((value) => log(value))`;
    const large = new Uint8Array(2000);
    const source = await game(main, {
      "src/big.png": large,
      "src/unused.png": large,
      "public/small.png": "abc",
      "src/a.lvl": "a\r\n",
    });
    expect(addressesOf(source)).toEqual([
      "src/big.png",
      "data:image/png;base64,YWJj",
      "a\n",
      "data:application/octet-stream;base64,YQ0K",
    ]);
    expect(Object.keys(source.page.assets)).toEqual(["src/big.png"]);
  });

  test("imported style sheets follow the page's own, in order", async () => {
    const { page } = await game('import "./part.js"; import "./a.css"', {
      "src/part.js": 'import "./b.css"',
      "src/a.css": "a { background: url(/big.png) }",
      "src/b.css": "b { top: 1px }",
      "public/big.png": new Uint8Array(2000),
    });
    expect(page.markup.match(/\w\{.*?\}/g)).toEqual(["p{top:0}", "b{top:1px}", "a{background:url(big.png)}"]);
    expect(Object.keys(page.assets)).toEqual(["big.png"]);
  });

  test("the environment is that of a production build", async () => {
    const main = "const { MODE } = import.meta.env; log(MODE); log(import.meta.env.VITE_DEBUG)";
    expect(addressesOf(await game(main, { "package.json": "{}" }))).toEqual(["production", undefined]);
  });

  test("an import map is followed, and goes", async () => {
    const map = '<script type=importmap>{"imports":{"lib/":"./vendor/","one":"./vendor/1.js"}}</script>';
    const files = { "vendor/1.js": "log(1)", "vendor/2.js": "log(2)" };
    const source = await game('import "one"; import "lib/2.js"', files, map);
    expect([addressesOf(source), source.page.markup.includes("script")]).toEqual([[1, 2], false]);
  });

  test.each<[string, Contents]>([
    ['log(import.meta.glob("./*.png"))', {}],
    ["log(import.meta.env.VITE_NAME)", { ".env": "VITE_NAME=a" }],
    ['import Work from "./a.js?worker"; log(Work)', { "src/a.js": "" }],
    ['import "./a.module.css"', { "src/a.module.css": "" }],
  ])("%s is left to the plugin", async (main, files) => {
    await expect(game(main, files)).rejects.toThrow("bytekiln/vite");
  });
});

test.each<[string, string, Contents, RegExp, string, number, number]>([
  ["an inline syntax error", "<p>\n<script>a b</script>", {}, /Unexpected/, "index.html", 2, 11],
  [
    "a missing import of one of two modules",
    '<script type=module></script>\n<script type=module>import "./no.js"</script>',
    {},
    /no\.js/,
    "index.html",
    2,
    28,
  ],
  ["a syntax error in a file", "<script src=a.js></script>", { "a.js": "\n)" }, /Unexpected/, "a.js", 2, 1],
  ["a bundler's template", "<canvas></canvas>", { "main.ts": "" }, /src="main.ts"/, "index.html", 1, 1],
  ["a missing script", "\n <script src=no.js></script>", {}, /no such file/, "index.html", 2, 2],
  [
    "a script from the network",
    "<script src=https://example.com/a.js></script>",
    {},
    /Keep a copy/,
    "index.html",
    1,
    1,
  ],
  ["a missing image", "<p><img src=no.png>", {}, /no such file/, "index.html", 1, 4],
  [
    "a missing image in a sheet",
    "<link rel=stylesheet href=a.css>",
    { "a.css": "\np{top:url(no.png)}" },
    /no such file/,
    "a.css",
    2,
    7,
  ],
  [
    "an outside resource in js13k",
    "<img src=//example.com/a.png>",
    {},
    /outside resources/,
    "index.html",
    1,
    1,
  ],
  ["endless nesting", "<div>".repeat(20_000), {}, /nested too deeply/, "index.html", 1, 1],
])("%s is an input error with its place", async (_, html, files, message, file, line, column) => {
  const error = await read(html, files, "js13k").catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({
    message: expect.stringMatching(message),
    position: { file: expect.stringMatching(new RegExp(`/${file}$`)), line, column },
  });
});
