import { symlinkSync } from "node:fs";
import { join } from "pathe";
import { describe, expect, test } from "vitest";
import { oneThread } from "../../test/support/compile.ts";
import { type Contents, folderWith } from "../../test/support/folder.ts";
import { fromUtf8 } from "../packers/bytes.ts";
import type { Site } from "../platform/site.ts";
import type { Values } from "../program/marks.ts";
import type { Source } from "../program/program.ts";
import { readInputs } from "./inputs.ts";
import type { Options } from "./options.ts";
import { referenceSite } from "./reference.ts";

interface Reference {
  folder: string;
  site: Site;
  /** What a server would answer. */
  get(address: string): Promise<string | undefined>;
}

/** The entry is the first file. */
async function referenceOf(
  contents: Contents,
  options: Options = {},
  choose: (source: Source) => Values = () => ({}),
): Promise<Reference> {
  const folder = folderWith(contents);
  const entry = join(folder, Object.keys(contents)[0]);
  const { project, source } = await readInputs({ entry, target: "js13k", ...options }, oneThread);
  const site = referenceSite(project.target, source, choose(source));
  const get = async (address: string): Promise<string | undefined> => {
    const bytes = site.files[address]?.bytes ?? (await site.beside?.(address));
    return bytes && fromUtf8(bytes);
  };
  return { folder, site, get };
}

const lowest = ({ marks = [] }: Source): Values =>
  Object.fromEntries(marks.flatMap(({ numbers }) => numbers.map(({ at, least }) => [at, least])));

describe("is served untouched", () => {
  const plain = {
    "index.html":
      '\ufeff<!DOCTYPE html>\r\n<meta charset=utf-8><link rel=stylesheet href=a.css>\r\n<img src="a.svg"><script src=a.js></script>' +
      '<script>\r\n  new Image().src = "a.svg" // é\r\n</script><script type=importmap>{"imports":{"lib":"./lib/b.mjs"}}</script>' +
      '<script type=module src=/main.js></script><script type=module>import "./main.js"</script>',
    "a.css": "p { color : #ff0000 }",
    "a.svg": "<svg />",
    "a.js": "#!/bin/node\r\nvar one = 1;\r\n",
    "main.js":
      'import { two } from "lib"; import data from "./c.json" with { type: "json" }; log(two, data, import.meta.url)\r\n',
    "lib/b.mjs": "export const two = 2, unused = 3;",
    "c.json": "[ 1 ]",
    "unnamed.bin": "level",
  };

  test.each(["html", "intro", "brotli", "js13k"])(
    "a plain page with all its files, in %s",
    async (target) => {
      const { site, get } = await referenceOf(plain, { target });
      expect([site.via, site.files["index.html"].headers]).toEqual([
        "http",
        { "content-type": "text/html; charset=utf-8" },
      ]);
      for (const [name, text] of Object.entries(plain)) expect(await get(name)).toBe(text);
    },
  );

  test("a script entry's graph of modules, with its assets in the folder", async () => {
    const files = {
      "a.js": 'import { b } from "./b.js"; b.src = "c.png"',
      "b.js": "export let b = new Image",
      "c.png": "c",
    };
    const { get } = await referenceOf(files, { target: "html" });
    expect(await get("index.html")).toBe('\ufeff<body><script type=module src="a.js"></script>');
    for (const [name, text] of Object.entries(files)) expect(await get(name)).toBe(text);
  });

  test("the project's folder and `public`, but nothing hidden and nothing outside", async () => {
    const { folder, get } = await referenceOf({
      "game/bytekiln.json": '{ "entry": "www/index.html" }',
      "game/www/index.html": "<script src=../../shared.js></script>",
      "game/www/public/a.txt": "public",
      "game/www/.env": "secret",
      "game/www/.git/config": "secret",
      "game/art/b.txt": "above",
      "shared.js": "log(1)",
      "other.txt": "secret",
    });
    symlinkSync(folder, join(folder, "game/www/link"), "junction");
    expect(await Promise.all(["a.txt", "art/b.txt", "shared.js"].map(get))).toEqual([
      "public",
      "above",
      "log(1)",
    ]);
    for (const address of [
      ".env",
      ".git/config",
      "other.txt",
      "../../other.txt",
      "..\\..\\other.txt",
      "link/other.txt",
      "public",
    ])
      expect(await get(address), address).toBeUndefined();
  });
});

describe("a translation", () => {
  test.each<[string, string, Contents]>([
    ["types", 'import { a } from "./a.ts"; log(a)', { "a.ts": "export const a: number = 1" }],
    ["no extension", 'import { a } from "./a"; log(a)', { "a.js": "export const a = 1" }],
    ["a package", 'import { a } from "a"; log(a)', { "node_modules/a/index.js": "export const a = 1" }],
    ["CommonJS", 'import a from "./a.js"; log(a)', { "a.js": "module.exports = 1" }],
    ["JSON", 'import a from "./a.json"; log(a)', { "a.json": "1" }],
    ["a file's text", 'import a from "./a.js?raw"; log(a)', { "a.js": "export {}" }],
    ["the environment", "log(import.meta.env.MODE)", {}],
  ])("stands at the address of a module that uses %s", async (_, main, others) => {
    const html = "<script type=module src=main.js></script>";
    const { get } = await referenceOf({ "index.html": html, "main.js": main, ...others });
    expect(await get("index.html")).toBe(html);
    expect(await get("main.js")).toMatch(/^(?!.*\bimport ).*log\(/s);
  });

  test("takes the span of an inline script, and every other byte stays", async () => {
    const [before, after] = ["\ufeff<p>é\r\n\r\n<script type=module>", "</script>\r\n<p>  end\r\n"];
    const html = `${before}\r\nimport { a } from "./a.ts";\r\nlog(a)\r\n${after}`;
    const { get } = await referenceOf({ "index.html": html, "a.ts": "export const a: number = 1" });
    expect(await get("index.html")).toBe(`${before}let a=1;log(a);\n${after}`);
  });

  test("leaves assets and style sheets in their files", async () => {
    const { get } = await referenceOf(
      {
        "index.html": "<title>A</title><p><script type=module src=src/main.ts></script>",
        "src/main.ts":
          'import a from "./a.png"; import "./a.css"; fetch("b.txt"); log(a, new URL("a.png", import.meta.url))',
        "src/a.png": "a",
        "src/a.css": "p {}",
        "b.txt": "b",
      },
      { target: "html" },
    );
    expect(await get("index.html")).toContain('</title><link rel=stylesheet href="./src/a.css"><p>');
    expect(await get("src/main.ts")).toMatch(
      /"\.\/src\/a\.png".*fetch\("b\.txt"\).*URL\("a\.png",new URL\("\.\/src\//s,
    );
  });

  test("joins no modules that share nothing", async () => {
    const html = ["a.ts", "b.js", "c.ts"].map((name) => `<script type=module src=${name}></script>`).join("");
    const { get } = await referenceOf({
      "index.html": html,
      "a.ts": "a(1 as 1)",
      "b.js": "b( 2 )",
      "c.ts": "c(3!)",
    });
    expect(await Promise.all(["a.ts", "b.js", "c.ts"].map(get))).toEqual(["a(1);\n", "b( 2 )", "c(3);\n"]);
  });

  test("gets an address of its own where another script has its", async () => {
    const { get } = await referenceOf({
      "www/index.html": "<script src=../a.js></script><script src=a.js></script>",
      "www/a.js": "near()",
      "a.js": "far()",
    });
    expect(await get("index.html")).toMatch(/^<script src=script-at-0\.js /);
    expect([await get("script-at-0.js"), await get("a.js")]).toEqual(["far()", "near()"]);
  });

  test("has the numbers that --fit chose, in whichever of the joined scripts they lie", async () => {
    const files = {
      "index.html": '<script src=a.js></script><script>fetch("c.txt", 20)</script><script src=b.js></script>',
      "a.js": 'fetch("c.txt"); a(10, 30)',
      "b.js": "b( )\r\n",
      "c.txt": "some text",
    };
    const { get } = await referenceOf(files, { target: "html", fit: true }, lowest);
    expect(await get("a.js")).toBe('fetch("c.txt"); a( 0 ,  0 )');
    expect(await get("index.html")).toContain('<script>fetch("c.txt",  0 )</script>');
    expect(await get("b.js")).toBe(files["b.js"]);
  });

  test("has the values of tolerances", async () => {
    const main =
      'import { about, table } from "bytekiln/kit"; fetch("c.txt"); log(about(250, 0.02), table([10, 20], { within: 1 }))';
    const files = { "index.html": "<script type=module src=a.js></script>", "a.js": main, "c.txt": "text" };
    const { get } = await referenceOf(files, { target: "html" }, lowest);
    expect((await get("a.js"))?.replaceAll(" ", "")).toContain('fetch("c.txt");log((245),([9,19]))');
  });
});
