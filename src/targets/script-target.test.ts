import { afterAll, expect, test } from "vitest";
import { InputError } from "../source/input-error.ts";
import { openSession } from "../verify/session.ts";
import { withShim } from "./custom-shim.ts";
import { js1k } from "./js1k.ts";
import { js1k2013 } from "./js1k-2013.ts";
import { js1kWebgl } from "./js1k-webgl.ts";
import { js13k } from "./js13k.ts";
import { js1024 } from "./js1024.ts";
import type { Site, Target } from "./target.ts";

const session = await openSession("chromium");
afterAll(() => session.close());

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
    setTimeout("console.log(text.slice(0, 9))"); addEventListener("load", () => console.log(this === window))`;
  const { logs } = await replay(js1024.hostSource({ code, kind: "script", hot: [] }));
  expect(logs).toEqual(["24", "true", "</ScRiPt>"]);
});

test("a module runs as one, before the document is ready", async () => {
  const code = `var own = 1; addEventListener("DOMContentLoaded", () => console.log(this, window.own)); await 0`;
  const { logs } = await replay(js1k.hostSource({ code, kind: "module", hot: [] }));
  expect(logs).toEqual(["undefined undefined"]);
});

test("the JS1024 shim runs a decoder twice, and gives up on a trial that throws an Error", async () => {
  const decoder = await replay(hosted(js1024, `console.log("decoder"); eval("console.log('entry')")`));
  expect(decoder.logs).toEqual(["decoder", "decoder", "entry"]);
  const broken = await replay(hosted(js1024, `console.log(eval("1"))`));
  expect(broken).toMatchObject({ logs: [], errors: ["TypeError"] });
});

test("the JS1024 shim starts an entry that may have sound from a click", async () => {
  const startedBy = async (entry: string) => (await replay(hosted(js1024, entry))).logs;
  expect(await startedBy("console.log(window.event?.type)")).toEqual(["undefined"]);
  expect(await startedBy(`eval("console.log(window.event?.type) // displ" + "ay")`)).toEqual(["click"]);
});

test.each([
  ["a marked slot", "<script>seed = 7</script><script>%ENTRY%</script>"],
  [
    "the contest's own element",
    `<script id=entry type=text>old</script><script>seed = 7; onload = () => eval(entry.innerText)</script>`,
  ],
  ["no slot", "<body><script>seed = 7</script></body>"],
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
