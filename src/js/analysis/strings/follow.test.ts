import { expect, test } from "vitest";
import { usesIn } from "../../script.ts";
import { followStrings } from "./follow.ts";
import { piecesOf, type Shape, type Sink } from "./shape.ts";
import { argumentSinks } from "./sinks.ts";

function follow(code: string, kind: "script" | "module" = "module"): { sink: Sink; shape: Shape }[] {
  const uses = usesIn({ code, kind, hot: [] }, { globals: { a: "canvas", g: "webgl" }, runs: "once" });
  const sinks = [
    ...argumentSinks(uses, "WebGLRenderingContext", "shaderSource", 1, { role: "" }),
    ...argumentSinks(uses, "GPUDevice", "createShaderModule", 0, { role: "", path: ["code"] }),
    ...uses
      .visible("Element", ["innerHTML"])
      .flatMap(({ assignment }) => (assignment ? { role: "", node: assignment.value } : [])),
  ];
  return followStrings(uses, sinks, code, ["getShaderParameter"]).texts;
}

/** `?` is a hole, `#` a number, `_` a missing value, and `!` marks a piece that has to stay. */
function spelt(shape: Shape): string {
  if (shape.kind === "piece") return shape.text + (shape.obstacle ? "!" : "");
  if (shape.kind === "unknown") return shape.isNumber ? "#" : shape.value.kinds < 4 ? "_" : "?";
  const items = shape.items.map(spelt);
  if (shape.kind === "sequence") return items.join(" ");
  return shape.kind === "choice" ? `(${items.join("|")})` : `${shape.kind}(${items})`;
}

const shapesIn = (code: string): string =>
  follow(code)
    .map(({ shape }) => spelt(shape))
    .join("; ");

test.each([
  ['const h = "H", add = (text) => g.shaderSource(s, h + text); add("V"); add("F")', "H (V|F)"],
  ["const N = 4 * 3; g.shaderSource(s, `A${N}B${Math.random()}C${name}`)", "A 12 B # C ?"],
  ['g.shaderSource(s, "A" + (0.5).toFixed(2) + Math.random().toFixed(2))', "A 0.50 #"],
  ['var N = 6, h = "H"; function f() { g.shaderSource(s, h + N * 2) } f()', "H 12"],
  ['f(); var N = 6; function f() { g.shaderSource(s, "A" + N) }', "A (6|_)"],
  ['onclick = f; await 0; var N = 6; function f() { g.shaderSource(s, "A" + N) }', "A (6|_)"],
  ['library(f); var N = 6; function f() { g.shaderSource(s, "A" + N) }', "A (6|_)"],
  ['g.shaderSource(s, ["A", "B", "C"].join("N").trim())', "trim(A N B N C)"],
  ['let t = "A"; for (let i = 0; i < 9; i++) t += "B" + i; a.innerHTML = t + "C"', "(A|A repeat(B #) B #) C"],
  [
    'var t = "A"; if (name) t += "B"; t += "C"; g.shaderSource(s, t); t = g.createShader(1); a.title = t',
    "(A|A B) C",
  ],
  ['let t = "A"; try { f(); t = "B"; f(); t = "C" } finally { g.shaderSource(s, t) }', "(A|B|C)"],
  ['const f = (t) => g.attachShader(s, t); const t = "A"; g.shaderSource(s, t); f(t)', "A"],
  ['const all = { v: "V", f: "F" }; for (const t of Object.values(all)) g.shaderSource(s, t)', "(V|F)"],
  [
    'class P { constructor({ t }) { this.t = t } run() { g.shaderSource(s, this.t) } } new P({ t: "A" }).run()',
    "(A|_)",
  ],
  ['Promise.resolve("A").then(async (t) => g.shaderSource(s, await t))', "A"],
  ['const m = new Map([[1, "A"]]); g.shaderSource(s, m.get(1))', "(A|_)"],
  ['const code = "A"; device.createShaderModule({ label: "B", code })', "A"],
  ['const set = (t) => (a.innerHTML = t); set("A"); a.innerHTML += "B"', "A; B"],
  ['const t = "A"; if (t != null && typeof t === "string") g.shaderSource(s, t)', "A"],
  ['g.shaderSource(s, "A"); a.title = "A"', "A"],
  [
    'const t = "A"; g.shaderSource(s, t); if (!g.getShaderParameter(s, 1)) throw Error(`in ${t.split("\\n")}`)',
    "A",
  ],
  [
    'const f = (t) => { g.shaderSource(s, t); const ok = g.getShaderParameter(s, 1); if (ok) return; console.log(t) }; f("A")',
    "A",
  ],
])("%s gives %s", (code, shape) => {
  expect(shapesIn(code)).toBe(shape);
});

test.each([
  "console.log(t)",
  "if (debug) console.log(t)",
  "a.title = t",
  "a.title = `in ${t}`",
  "a.own = t",
  "x = t.length",
  "x = t[i]",
  "[x] = t",
  "x = [...t]",
  "for (x in t);",
  "x = { ...t }",
  'x = t.replace("A", "B")',
  "x = /A/.test(t)",
  "x = t === name",
  "x = t == [name]",
  "x = t < 4",
  "x = +t",
  "switch (name) { case t: f() }",
  "x = {}[t]",
  "x = t in a",
  "x = [t].includes(name)",
  "x = [name].indexOf(t)",
  "x = [t, name].sort()",
  "x = new Set([t, name]).size",
  "x = new Map([[t, 1]]).size",
  "x = new Map([[name, 1]]).has(t)",
  "x = JSON.stringify({ deep: [t] })",
  "x = `${[[t]]}`.length",
  "x = `${{ toString: () => t }}`.length",
  "x = Object.is(t, name)",
  "x = Array.from(t)",
  'x = "AB".replace("A", () => t)',
  "x = [].map.call(t, (letter) => letter)",
  "library({ deep: () => t })",
  "window.shared = t",
  "throw t",
  "postMessage([t])",
  "localStorage.key = t",
  "Object.assign(a, { title: t })",
  "a.title = a.innerHTML = t",
  "a.title = a.innerHTML += t",
  "g.getUniformLocation(s, t)",
  "device.createShaderModule({ label: t, code: t })",
  "const o = { code: t }; device.createShaderModule(o); library(o)",
  "const own = { shaderSource: (_, text) => text.length }; (name ? g : own).shaderSource(s, t)",
  'eval("t.length")',
])("a string stays when the program has %s", (use) => {
  const [{ shape }] = follow(`const t = "A"; let x; g.shaderSource(s, t); ${use}`);
  expect(piecesOf(shape).filter(({ obstacle }) => !obstacle)).toEqual([]);
});

test("a string in a function whose text is read stays", () => {
  expect(shapesIn('const f = () => g.shaderSource(s, "A"); f(); a.title = f.toString().length')).toBe("A!");
});

test("a piece knows whether it is tested, and where each of its characters stands", () => {
  const code = 'const t = "A\\n\\x42C"; g.shaderSource(s, (t || "D") + `E${{}}\\tF`)';
  const pieces = piecesOf(follow(code)[0].shape);
  expect(pieces.map(({ isTested }) => isTested)).toEqual([true, false, false]);
  expect(pieces.map(({ text, origin }) => code[origin(text.length - 1)])).toEqual(["C", "E", "F"]);
});
