import { describe, expect, test } from "vitest";
import { compile } from "../../test/support/compile.ts";
import { sessionForTests } from "../../test/support/session.ts";
import type { Site } from "../platform/site.ts";
import { InputError } from "../text/input-error.ts";
import { withShim } from "./custom-shim.ts";
import { dwitter } from "./dwitter.ts";
import { js1k } from "./js1k.ts";
import { js1k2013 } from "./js1k-2013.ts";
import { js1kWebgl } from "./js1k-webgl.ts";
import { js13k } from "./js13k.ts";
import { js1024 } from "./js1024.ts";
import type { Target } from "./target.ts";

const session = await sessionForTests();

const replay = (site: Site) => session.replay(site, { frames: 1 });
const hosted = (target: Target, entry: string) => target.hostFile(new TextEncoder().encode(entry));

test.each([
  [
    js1024,
    "a.width, b, c, d, c.canvas === a",
    "800 [HTMLBodyElement] [CanvasRenderingContext2D] [HTMLDocument] true",
  ],
  [js1k, "a.height, b, c, d", "600 [HTMLBodyElement] [CanvasRenderingContext2D] [HTMLDocument]"],
  [js1kWebgl, "g, g.canvas === a, typeof c", "[WebGLRenderingContext] true undefined"],
  [js1k2013, "c.width, a.canvas === c, b", "300 true [HTMLBodyElement]"],
])("host %# gives its globals", async (target, values, log) => {
  expect((await replay(hosted(target, `console.log(${values})`))).logs).toEqual([log]);
});

test("a source that could not be pasted runs once, as a script of its own", async () => {
  const code = `const text = "</ScRiPt><!--<script>\0é" + eval("1"); // \r console.log(text.length)
    setTimeout("console.log(text.slice(0, 9))"); console.log(this === window)`;
  const { logs } = await replay(js1024.hostSource({ code, kind: "script", hot: [] }));
  expect(logs).toEqual(["24", "true", "</ScRiPt>"]);
});

test("a module is strict and keeps its names, and starts where the entry is", async () => {
  const code = `var own = 1; addEventListener("DOMContentLoaded", () => console.log(this, window.own)); await 0`;
  const { logs } = await replay(js1k.hostSource({ code, kind: "module", hot: [] }));
  expect(logs).toEqual(["undefined undefined"]);
});

describe("the JS1024 shim", () => {
  const logsOf = async (entry: string) => (await replay(hosted(js1024, entry))).logs;

  test("runs an entry by a global eval, after load", async () => {
    const entry = `var shared = 1; let own; onload = () => console.log("load"); addEventListener("load", onload);
      console.log(M, document.readyState, window.shared); setTimeout("console.log(typeof own)")`;
    expect(await logsOf(entry)).toEqual(["false complete 1", "undefined"]);
  });

  test("runs a decoder twice, and starts an entry whose trial throws an Error", async () => {
    const decoder = `console.log("decoder"); eval("console.log('entry')")`;
    expect(await logsOf(decoder)).toEqual(["decoder", "decoder", "entry"]);
    expect(await logsOf(`console.log(eval("1"), "play", event.type)`)).toEqual(["1 play load"]);
  });

  test("starts an entry that may have sound from a click, out of the button's scope", async () => {
    const entry = `eval("console.log(event.type, typeof form, document.querySelector('button') !== null) // displ" + "ay")`;
    expect(await logsOf(entry)).toEqual(["click undefined true"]);
  });

  test("keeps its button if the entry throws, for a source too", async () => {
    const code = `setTimeout(() => console.log(d.querySelector("button") !== null)); missing("play")`;
    expect(await logsOf(code)).toEqual(["true"]);
    expect((await replay(js1024.hostSource({ code, kind: "script", hot: [] }))).logs).toEqual(["true"]);
  });

  test("lets a build put a const that a string reads in the place of its own var", async () => {
    const { optimised } = await compile({ "a.js": 'const title = 7; setTimeout("console.log(title)")' });
    expect((await replay(js1024.hostFile(optimised.packed.file))).logs).toEqual(["7"]);
  });

  test.each([
    ["M is no Math", "a.js", 'console.log(M ? "tap to start" : "press a key")', ["press a key"]],
    ["a const has a name of the shim's", "a.js", "const M = Math; console.log(M.abs(-1))", ["1"]],
    ["a timer's string reads a const", "a.js", 'const gain = 7; setTimeout("console.log(gain)")', ["7"]],
    ["a load listener", "a.js", 'addEventListener("load", () => console.log(1)); console.log(2)', ["2"]],
    ["a module's first moment", "a.mjs", "console.log(performance.now(), event.type)", ["0 load"]],
    ["a module with sound", "a.mjs", 'console.log("play", performance.now(), event.type)', ["play 0 click"]],
    ["a script that throws starts twice", "a.js", "const n = null; console.log(1); n.x", ["1", "1"]],
    ["a module that throws starts twice", "a.mjs", "console.log(1); missing()", ["1", "1"]],
    [
      "a strict script that a string reaches into",
      "a.js",
      '"use strict"; var gain = 4; console.log(function () { return this }()); setTimeout("console.log(gain)")',
      ["undefined", "4"],
    ],
  ])("runs source and result alike: %s", async (_name, file, code, logs) => {
    for (const rewrite of [true, false]) {
      const { source, optimised } = await compile({ [file]: code }, { packer: "plain", rewrite });
      const before = await replay(js1024.hostSource(source));
      expect(before.logs).toEqual(logs);
      const after = await replay(js1024.hostFile(optimised.packed.file));
      expect(after).toMatchObject({ logs, errors: before.errors });
    }
  });
});

describe("Dwitter's page", () => {
  const logsOf = async (site: Site) => (await session.replay(site, { frames: 2 })).logs;

  test("gives its time a millionth more after the first frame, and goes on with the dweet if u is replaced", async () => {
    const logs = await logsOf(hosted(dwitter, "console.log(frame, t); u = null"));
    expect(logs).toEqual(["1 0", `2 ${1 / 60 + 1e-6}`, `3 ${2 / 60 + 1e-6}`]);
  });

  test("runs the rest of a program with the kit's loop once", async () => {
    const code = `import { loop } from "bytekiln/kit"; let count = 0; loop(() => console.log(count++))`;
    const { source, optimised } = await compile({ "a.js": code }, { target: "dwitter" });
    for (const site of [dwitter.hostSource(source), dwitter.hostFile(optimised.packed.file)])
      expect(await logsOf(site)).toEqual(["0", "1", "2"]);
  });

  test("takes no directive from the start of a dweet", async () => {
    const dweet = '"use strict"; t || console.log(typeof function () { return this }())';
    expect(await logsOf(hosted(dwitter, dweet))).toEqual(["object"]);
    for (const rewrite of [true, false]) {
      const { optimised } = await compile({ "a.js": dweet }, { target: "dwitter", rewrite });
      expect(await logsOf(dwitter.hostFile(optimised.packed.file))).toEqual(["undefined"]);
    }
  });
});

test("no rewrite brings JS1k's d into an entry", async () => {
  const { optimised } = await compile({ "a.js": "document.title = 1" }, { target: "js1k" });
  expect(optimised.text).toBe("document.title=1");
});

test.each([
  ["a placeholder", "<script>seed = 7</script><script>%ENTRY%</script>"],
  [
    "the contest's own element",
    `<script id=entry type=text>old</script><script>seed = 7; onload = () => eval(entry.innerText)</script>`,
  ],
  ["no placeholder", "<body><script>seed = 7</script></body>"],
])("a shim with %s hosts results and sources", async (_name, shim) => {
  const target = withShim(js1024, shim, { seed: "number" });
  const code = `console.log(seed, "$&")`;
  expect(target.globals).toEqual({ seed: "number" });
  expect((await replay(hosted(target, code))).logs).toEqual(["7 $&"]);
  expect((await replay(target.hostSource({ code, kind: "script", hot: [] }))).logs).toEqual(["7 $&"]);
});

test("a target that is a whole page takes no shim", () => {
  expect(() => withShim(js13k, "")).toThrow(InputError);
});
