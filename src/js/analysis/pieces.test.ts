import { expect, test } from "vitest";
import { CODE_IN_MARKUP, mayContain } from "./pieces.ts";

test.each([
  [["<b onclick=go()>"], true],
  [["<b ONCLICK = go()>"], true],
  [["click", "=go()>", "<b on"], true],
  [["ipt>", "<scr"], true],
  [['<a href="java', "script:go()"], true],
  [["<b>", "Press on to go on</b>"], false],
  [["<a href=?lesson=2>"], false],
])("markup that is made of %j may hold code: %s", (pieces, expected) => {
  expect(mayContain(pieces, CODE_IN_MARKUP)).toBe(expected);
});
