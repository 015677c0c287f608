import { expect, test } from "vitest";
import { parseAs } from "../../../text/syntax.ts";
import { isEdited, stringValue } from "./script-uses.ts";

test.each([
  ['var s = "shader"; g.shaderSource(h, s.trim())', false],
  ['var s = "shader"; g.shaderSource(h, "#define A\\n" + s)', true],
  ['var s = "shader", t = s; g.shaderSource(h, t.replace("4", n))', true],
  ['var s = "shader"; g.shaderSource(h, `${head}${s}`)', true],
])("%s edits its shader: %s", (code, edits) => {
  const { nodes } = parseAs(code, ["script"], () => undefined);
  expect(
    isEdited(
      nodes.filter((node) => stringValue(node) === "shader"),
      nodes,
    ),
  ).toBe(edits);
});
