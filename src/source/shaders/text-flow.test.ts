import { expect, test } from "vitest";
import { stringValue } from "../../embedded/glsl/program/script-uses.ts";
import { parseAs } from "../../text/syntax.ts";
import { TextFlow } from "./text-flow.ts";

function isEdited(code: string): boolean {
  const { nodes } = parseAs(code, ["script"], () => undefined);
  return new TextFlow(nodes).isEditedOnTheWay(nodes.filter((node) => stringValue(node) === "shader"));
}

test.each([
  'function compile(kind, text) { g.shaderSource(h, "#define FAST\\n" + text) } compile(1, "shader")',
  'const tuned = (text) => text.replace("90", steps); g.shaderSource(h, tuned("shader"))',
  'g.shaderSource(h, [header, "shader"].join("\\n"))',
  'g.shaderSource(h, header.concat("shader"))',
  'const all = { fragment: "shader" }; with (g) shaderSource(h, `${header}${all.fragment}`)',
  'for (let [kind, text] of [[1, "shader"]]) { text += footer; g.shaderSource(h, text) }',
  '["shader"].map((text) => header + text).forEach((text) => g.shaderSource(h, text))',
  'class Pass { constructor({ code }) { this.text = code } run() { g.shaderSource(h, a + this.text) } } new Pass({ code: "shader" })',
])("an edit is seen in %s", (code) => {
  expect(isEdited(code)).toBe(true);
});

test.each([
  '["shader", other].map((text, kind) => g.shaderSource(g.createShader(35632 + kind), text.trim()))',
  'function compile(text) { g.shaderSource(h, text); if (bad) throw Error("in " + text) } compile("shader")',
  'const compile = (s) => g.shaderSource(h, s), count = (s) => (s += 1); compile("shader")',
  'const compile = (text) => g.shaderSource(h, text); compile("shader"); compile(header + other)',
])("the text arrives whole in %s", (code) => {
  expect(isEdited(code)).toBe(false);
});
