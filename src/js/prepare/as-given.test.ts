import { createContext, runInContext } from "node:vm";
import { expect, test } from "vitest";
import { compile } from "../../../test/support/compile.ts";

test.each([
  ['const M = 7; setTimeout("log(M)")', "7"],
  ['const gain = 1, title = "t", name = 2; setTimeout("log(gain, title, typeof name)")', "1 t number"],
  ['const M = Math, gain = 2; setTimeout("log(gain)")', "2"],
  ['"use strict"; let M, title; setTimeout("log(M, title)")', "undefined undefined"],
  ['class M { static n = 3 } [M].map(() => setTimeout("log(M.n)"))', "3"],
  ['const { M } = { M: 4 }; setTimeout("log(M)")', "4"],
])("unrewritten, %s runs beside the vars of JS1024's shim", async (code, expected) => {
  const { optimised } = await compile({ "a.js": code }, { packer: "plain", rewrite: false });
  const logs: string[] = [];
  const timers: string[] = [];
  const page = createContext({
    entry: new TextDecoder().decode(optimised.packed.file),
    log: (...values: unknown[]) => logs.push(values.map(String).join(" ")),
    setTimeout: (text: string) => timers.push(text),
  });
  runInContext('var M = false, title = "JS1024"; (0, eval)(entry)', page);
  for (const text of timers) runInContext(text, page);
  expect(logs).toEqual([expected]);
});
