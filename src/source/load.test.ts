import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { basename, join } from "pathe";
import { describe, expect, test } from "vitest";
import { compile } from "../../test/support/compile.ts";
import { type Contents, folderWith } from "../../test/support/folder.ts";
import type { Source } from "../program/program.ts";
import { nodeFiles } from "../runtimes/node/files.ts";
import { InputError } from "../text/input-error.ts";
import { MAX_BRACKETS, MAX_DEPTH } from "../text/nesting.ts";
import { loadSource } from "./load.ts";
import { MAX_SOURCE_BYTES } from "./reader.ts";

/** The first file is the entry. */
function load(contents: Contents, keep: string[] = []): Promise<Source> {
  const entry = join(folderWith(contents), Object.keys(contents)[0]);
  return loadSource(entry, { files: nodeFiles, bundler: build }, { keep });
}

async function logs(contents: Contents): Promise<unknown[]> {
  const { code, kind } = await load(contents);
  const logged: unknown[] = [];
  const script = kind === "module" ? `(async()=>{"use strict";${code}\n})()` : code;
  await runInNewContext(script, { log: (...values: unknown[]) => logged.push(...values) });
  return logged;
}

async function refusal(contents: Contents): Promise<string> {
  const error = await load(contents).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  const { position, message } = error as InputError;
  return position ? `${basename(position.file)}:${position.line}:${position.column} ${message}` : message;
}

describe("scripts", () => {
  test("a plain script is passed on untouched", async () => {
    const code = '"use strict"; // note\nfunction unused(){}\nif(false)x=1+1';
    expect(await load({ "a.js": code })).toMatchObject({ code, kind: "script" });
  });

  test("TypeScript with no import or export is a script, and sloppy if it can be nothing else", async () => {
    const files = {
      "a.ts": "const n: number = 2; total = n; with ({ n: 5 }) log(n, total)",
      "tsconfig.json": '{"compilerOptions":{"strict":true}}',
      "package.json": '{"type":"module"}',
    };
    expect((await load(files)).kind).toBe("script");
    expect(await logs(files)).toEqual([5, 2]);
  });

  test.each([
    ["a.js", "log(await 1)"],
    ["a.js", "log(await (1))"],
    ["a.mjs", "log(1)"],
    ["a.ts", "export {}; log(1)"],
    ["a.ts", "export type A = 1; log(1)"],
    ["a.js", "export const a = 1; log(a)"],
  ])("%s with %s is a module", async (name, code) => {
    expect((await load({ [name]: code })).kind).toBe("module");
    expect(await logs({ [name]: code })).toEqual([1]);
  });

  test("a UMD library is not bundled", async () => {
    const code = 'if(typeof exports=="object")require("absent");else log(1)';
    expect((await load({ "a.js": code })).code).toBe(code);
  });

  test("an enum leaves nothing behind unless its object is used", async () => {
    const declaration = 'enum Way { Up, Down = -2, Name = "n" }\n';
    expect((await load({ "a.ts": `${declaration}log(Way.Down)` })).code).not.toContain("Way");
    expect(await logs({ "a.ts": `${declaration}log(Way[0], Way.Name)` })).toEqual(["Up", "n"]);
  });
});

describe("modules", () => {
  const library = { "lib.ts": "export const two = 2; export function spare() { return 'unused' }" };

  test("imports of TypeScript, JSON, packages and CommonJS are resolved", async () => {
    const files = {
      "a.ts": `import { two } from "./lib"; import data from "./d.json"; import old from "old";
        log(two, data.k, old(), (await import("./lib.js")).two)`,
      ...library,
      "d.json": '{"k":3}',
      "node_modules/old/index.js": "module.exports = () => process.env.NODE_ENV",
    };
    expect(await logs(files)).toEqual([2, 3, "production", 2]);
  });

  test.each(["leaked = 4; exports.n = leaked", "with ({ n: 4 }) exports.n = n"])(
    "CommonJS stays sloppy: %s",
    async (code) => {
      expect(await logs({ "a.js": 'import { n } from "./b.cjs"; log(n)', "b.cjs": code })).toEqual([4]);
      expect(await logs({ "a.js": 'log(require("./b.cjs").n)', "b.cjs": code })).toEqual([4]);
    },
  );

  test.each(["leaked = 4; exports.n = leaked", "with ({ n: 4 }) exports.n = n"])(
    "modules stay strict beside sloppy files, in their order: %s",
    async (code) => {
      const mode = "typeof function () { return this }()";
      const files = {
        "a.js": `import "./first.js"; import { n } from "./b.cjs"; import "./plain.js"; import { late } from "./c.cjs";
          function own(x = 1) { return typeof this } log("a", n, late, own());
          try { Object.freeze({ n }).n = 0 } catch { log("refused") }`,
        "first.js": `export {}; log("first", ${mode})`,
        "b.cjs": `${code}; log("b", ${mode})`,
        "plain.js": `var count = 1; log("plain", count, ${mode})`,
        "c.cjs": 'exports.late = require("./d.js").mode() + require("./b.cjs").n',
        "d.js": `export const mode = () => ${mode}`,
      };
      expect((await logs(files)).join(" ")).toBe(
        "first undefined b object plain 1 object a 4 undefined4 undefined refused",
      );
      const optimised: unknown[] = [];
      const log = (...values: unknown[]) => optimised.push(...values);
      runInNewContext((await compile(files)).optimised.text, { log });
      expect(optimised).toEqual(await logs(files));
      const { code: text, locate } = await load(files);
      expect(basename(locate(text.indexOf('"plain"'))?.file ?? "")).toBe("plain.js");
      expect(locate(text.indexOf('"refused"'))).toMatchObject({ line: 3 });
    },
  );

  test("a default export is named so, and a function whose name isn't read is left alone", async () => {
    const files = {
      "a.js":
        'import b from "./b.js"; import c from "./c.js"; import d from "./d.js"; log(b.name, c.name, d.name)',
      "b.js": "export default function () {}",
      "c.js": "export default () => {}",
      "d.js": "export default class {}",
    };
    expect(await logs(files)).toEqual(["default", "default", "default"]);
    const { code } = await load({
      "a.js": 'import "./b.js"; function fly() {} fly(); log({ name: 1 }.name)',
      "b.js": "export function fly() { log(1) } fly()",
    });
    expect(code).toContain("function fly2(){}");
  });

  test("CommonJS keeps its meaning without the bundler's heavier glue", async () => {
    const files = {
      "a.js": `import plain, { extra } from "./plain.cjs"; import marked from "./marked.cjs";
        import * as whole from "./whole.cjs"; import "./node.mjs"; import { half } from "./cycle.cjs";
        log(plain(), extra, new marked().n, Object.keys(whole).join(), half)`,
      "node.mjs": 'import marked from "./marked.cjs"; log(typeof marked)',
      "plain.cjs": "log('once'); module.exports = function () { return 1 }; module.exports.extra = 2",
      "marked.cjs": "exports.__esModule = true; exports.default = class { n = 3 }; require('./plain.cjs')",
      "whole.cjs": "this.k = 4",
      "cycle.cjs": "exports.early = 5; exports.half = require('./back.cjs')",
      "back.cjs": "module.exports = require('./cycle.cjs').early",
    };
    expect(await logs(files)).toEqual(["once", "object", 1, 2, 3, "default,k", 5]);
    const { code } = await load({
      "a.js": 'import f from "./plain.cjs"; f()',
      "plain.cjs": files["plain.cjs"],
    });
    expect(code).not.toMatch(/__toESM|Object|plain\.cjs/);
  });

  test("a module that is imported late runs once, and may await", async () => {
    const files = {
      "a.js":
        'log(0); const [first, again] = await Promise.all([import("./b.js"), import("./b.js")]); log(first.n, again.n)',
      "b.js": "log(1); export const n = await 2",
    };
    expect(await logs(files)).toEqual([0, 1, 2, 2]);
  });

  test("an explicit use strict stays, in the entry or an import", async () => {
    const entry = await load({ "a.ts": '/* c */ "use strict"; import "./b"', "b.ts": "export {}" });
    const imported = await load({ "a.ts": 'import "./b"', "b.ts": "'use strict'; export {}" });
    const neither = await load({
      "a.ts": "export {}",
      "tsconfig.json": '{"compilerOptions":{"strict":true}}',
    });
    expect([entry, imported, neither].map(({ code }) => code.startsWith('"use strict"'))).toEqual([
      true,
      true,
      false,
    ]);
  });

  test("declarations stay where --keep or a timer's string could name them", async () => {
    const entry = 'import { two } from "./lib"; export function update() { log(two) }';
    expect((await load({ "a.ts": entry, ...library }, ["update"])).code).toContain("function update(");
    expect((await load({ "a.ts": `${entry};setInterval("update()")`, ...library })).code).toContain(
      "function update(",
    );
    expect((await load({ "a.ts": `${entry};update()`, ...library })).code).not.toContain("unused");
  });

  test("a kept name means the entry's declaration, though an import has one like it", async () => {
    const files = {
      "a.ts": 'import { other } from "./b"; function tick() { return [{ tick }.tick.length, other()] }',
      "b.ts": "function tick(_: 1) { return 'inner' } export const other = () => ({ tick }).tick(1)",
    };
    expect(runInNewContext(`${(await load(files, ["tick"])).code};tick()`)).toEqual([0, "inner"]);
  });

  test("a module may import the entry back", async () => {
    const files = {
      "a.ts": 'import { get } from "./b"; export const n = 1; log(get())',
      "b.ts": 'import { n } from "./a"; export const get = () => n',
    };
    expect(await logs(files)).toEqual([1]);
  });

  test("import.meta is left as something that a script may hold", async () => {
    const { code } = await load({ "a.js": "log(import.meta.url, import.meta.other)" });
    expect(code).not.toContain("import.meta");
  });
});

describe("the way that a file is saved changes nothing", () => {
  const texts = {
    js: "let a = `x\ny`\nlog(a)\n",
    ts: "let a: string = `x\ny`\nlog(a)\n",
    jsx: 'import b from "./b.cjs"\nlog(`x\ny`, b)\n',
  };
  test.each(Object.entries(texts))("%s", async (extension, text) => {
    const other = { "b.cjs": "module.exports = 1" };
    const plain = await load({ [`a.${extension}`]: text, ...other });
    const saved = `\ufeff#!/usr/bin/env node\n${text}`.replaceAll("\n", "\r\n");
    const odd = await load({
      [`é 100%/Ä #b.${extension.toUpperCase()}`]: saved,
      "é 100%/b.cjs": other["b.cjs"],
    });
    expect(odd.code).toBe(plain.code);
    expect(odd.locate(odd.code.lastIndexOf("log("))).toMatchObject({
      line: text.slice(0, text.indexOf("log(")).split("\n").length + 1,
      column: 1,
    });
  });
});

test("positions lead back to the file, line and column", async () => {
  const source = await load({ "a.ts": 'import "./b"', "b.ts": 'export {}\nlog("é😀" as string, marker)' });
  const position = source.locate(source.code.indexOf("marker"));
  expect(position).toMatchObject({ line: 2, column: 22, lineText: 'log("é😀" as string, marker)' });
  expect(source.files.map((file) => basename(file))).toEqual(["a.ts", "b.ts"]);
});

test.each(["a.js", "a.ts", "a.mts"])("@hot marks the function after it in %s", async (name) => {
  const { code, hot } = await load({
    [name]: `function cold() {}
      /** Fast. @hot */
      function first(one) {}
      // @hot
      const second = (two) => {};
      class Third { /** @hot */ method(three) {} }
      /** @hot */

      function far() {}
      log(cold, first, second, Third, far)`,
  });
  expect(hot.map((offset) => /one|two|three/.exec(code.slice(offset, offset + 20))?.[0])).toEqual([
    "one",
    "two",
    "three",
  ]);
});

describe("bad input", () => {
  test.each<[Contents, string]>([
    [{ "a.js": "let a\nlet b = (;" }, "a.js:2:10 Unexpected token"],
    [{ "a.js": 'import "./b"\nlet b = (;' }, "a.js:2:10 Unexpected token"],
    [{ "a.js": "with (a) b\nlet b = (;" }, "a.js:2:10 Unexpected token"],
    [{ "a.ts": 'let a: 1\nlet é = "é" + (;' }, "a.ts:2:16 Unexpected"],
    [{ "a.ts": "let a: 1\n  a = /(/" }, "a.ts:2:7 Invalid regular expression"],
    [{ "a.ts": 'import "./b"', "b.ts": "\n\n  ]" }, "b.ts:3:3 Unexpected"],
    [{ "a.ts": '\nimport "./absent"' }, 'a.ts:2:8 Could not resolve "./absent"'],
    [{ "a.js": 'import { no } from "./b.js"; no()', "b.js": "export {}" }, "a.js:1:10 No matching export"],
    [{ "a.js": 'import "./b.scss"', "b.scss": "" }, "a.js:1:8 Can't import"],
    [{ "a.js": 'import "https://example.com/b.js"' }, "a.js:1:8 Can't pack the module"],
    [{ "a.js": new Uint8Array([97, 10, 98, 0]) }, "a.js:2:2 This file holds a NUL"],
    [{ "a.js": Buffer.from("\ufefflog(1)", "utf16le") }, "a.js:1:1 This file is UTF-16"],
    [{ "a.ts": 'import "./b"', "b.ts": Buffer.from('\n"é"', "latin1") }, "b.ts:2:2 This file is not UTF-8"],
  ])("%j", async (contents, expected) => {
    expect(await refusal(contents)).toContain(expected);
  });

  test("too much source", async () => {
    expect(await refusal({ "a.js": " ".repeat(MAX_SOURCE_BYTES + 1) })).toContain("limit of 4 MB");
  });

  const shapes: Record<string, (depth: number) => string> = {
    brackets: (depth) => `x=${"[".repeat(depth)}${"]".repeat(depth)}`,
    sum: (depth) => `x=a${"+a".repeat(depth)}`,
    "else-if": (depth) => `${"if(a){b()}\nelse ".repeat(depth)}c()`,
    arrows: (depth) => `x=${"a=>".repeat(depth)}1`,
    calls: (depth) => `x${"(1)".repeat(depth)}`,
  };
  test.each(Object.keys(shapes))("nesting of %s", async (shape) => {
    for (const name of ["a.js", "a.ts"]) {
      expect((await load({ [name]: shapes[shape](MAX_DEPTH / 4) })).kind).toBe("script");
      for (const depth of [MAX_DEPTH + 1, 200_000]) {
        expect(await refusal({ [name]: shapes[shape](depth) })).toMatch(/^a\..s:\d+:\d+ .*nested too deeply/);
      }
    }
  });

  test.each([
    ["f(()=>{", "})", 2],
    ["f(function(){", "})", 2],
    ["f(async()=>", ")", 2],
    ["f({a:", "})", 2],
    ["(", ")", 1],
    ["f(", ")", 1],
    ["`${", "}`", 1],
  ])("%s nests as deep as the limit says, and no deeper", async (open, close, brackets) => {
    const nested = (count: number) => `${open.repeat(count)}g${close.repeat(count)}`;
    for (const name of ["a.js", "a.ts"]) {
      expect((await load({ [name]: nested(MAX_BRACKETS / brackets) })).code).toContain("g");
      expect(await refusal({ [name]: nested(MAX_BRACKETS / brackets + 1) })).toContain(
        `${MAX_BRACKETS} brackets`,
      );
    }
  });

  test("long is not deep", async () => {
    const code = `x=[${"1,".repeat(30_000)}]\n${"a = b + c\n".repeat(10_000)}${"function f(){}".repeat(10_000)}`;
    expect((await load({ "a.js": code })).code).toBe(code);
  });
});
