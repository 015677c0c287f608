import { expect, test } from "vitest";
import { isEdited } from "../../../js/analysis/uses/declared-texts.ts";
import { usesIn } from "../../../js/script.ts";

function isShaderEdited(code: string): boolean {
  const uses = usesIn(
    { code, kind: "script", hot: [] },
    { globals: { a: "canvas", g: "webgl" }, runs: "once" },
  );
  return isEdited("shader", uses, ["shaderSource"]);
}

test.each([
  'function compile(kind, text) { g.shaderSource(h, "#define FAST\\n" + text) } compile(1, "shader")',
  'const tuned = (text) => text.replace("90", steps); g.shaderSource(h, tuned("shader"))',
  'g.shaderSource(h, [header, "shader"].join("\\n"))',
  'g.shaderSource(h, header.concat("shader"))',
  'const all = { fragment: "shader" }; with (g) shaderSource(h, `${header}${all.fragment}`)',
  'for (let [kind, text] of [[1, "shader"]]) { text += footer; g.shaderSource(h, text) }',
  '["shader"].map((text) => header + text).forEach((text) => g.shaderSource(h, text))',
  'class Pass { constructor({ code }) { this.text = code } run() { g.shaderSource(h, a + this.text) } } new Pass({ code: "shader" }).run()',
  'var s = "shader"; g.shaderSource(h, "#define A\\n" + s)',
  'var s = "shader", t = s; g.shaderSource(h, t.replace("4", n))',
  'var s = "shader"; g.shaderSource(h, `${head}${s}`)',
  'g.shaderSource(h, "shader".split("a").join("b"))',
  'g.shaderSource(h, "".concat.call(header, "shader"))',
  'g.shaderSource(h, [header, "shader"] + "")',
  'g.shaderSource(h, [..."shader"].reverse().join(""))',
  'const edit = new Map([[1, (text) => header + text]]); g.shaderSource(h, edit.get(1)("shader"))',
  'const ask = (text) => /uniform (\\w+)/.exec(text); g.getUniformLocation(p, ask("shader")[1])',
  'a.title = "shader"; g.shaderSource(h, "#define A\\n" + a.title)',
  'library.keep({ text: "shader" }); g.shaderSource(h, header + library.text)',
  'const compile = (text) => g.shaderSource(h, text), s = "shader"; console.log(compile(header + s))',
  'try { throw header + "shader" } catch (text) { g.shaderSource(h, text) }',
  'const draw = () => g.shaderSource(h, header + "shader"); new Worker(URL.createObjectURL(new Blob([`(${draw})()`])))',
  'g.shaderSource(h, String.raw`#define A ${"shader"}`)',
  'new Blob([header, "shader"]).text().then((text) => g.shaderSource(h, text))',
  'window.game = { parts: [header, "shader"] }; g.shaderSource(h, game.parts.join("\\n"))',
  'const parts = [header, "shader"]; with (g) shaderSource(h, parts.join(""))',
])("an edit is seen in %s", (code) => {
  expect(isShaderEdited(code)).toBe(true);
});

test.each([
  '["shader", other].map((text, kind) => g.shaderSource(g.createShader(35632 + kind), text.trim()))',
  'function compile(text) { g.shaderSource(h, text); if (bad) throw Error("in " + text) } compile("shader")',
  'const compile = (s) => g.shaderSource(h, s), count = (s) => (s += 1); compile("shader")',
  'const compile = (text) => g.shaderSource(h, text); compile("shader"); compile(header + other)',
  'var s = "shader"; g.shaderSource(h, s.trim())',
  'const s = "shader"; g.shaderSource(h, s); console.log(s.split("\\n").map((line, at) => at + line).join("\\n"))',
  'const s = "shader", unused = () => header + s; g.shaderSource(h, s)',
  'const one = { text: "shader" }, other = { text: "a" }; g.shaderSource(h, one.text); g.shaderSource(h, other.text + 1)',
  'const s = "shader"; unknown.shaderSource(h, s); a.title = "at " + location.hash',
])("the text arrives whole in %s", (code) => {
  expect(isShaderEdited(code)).toBe(false);
});
