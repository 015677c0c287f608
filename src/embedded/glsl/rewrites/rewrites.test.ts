import { describe, expect, test } from "vitest";
import { fixturesOf } from "../../../../test/support/shader-fixtures.ts";
import type { Decisions } from "../../../search/contract.ts";
import { derive } from "../../shader/derive.ts";
import { loadStyle } from "../../shader/print/style.ts";
import { parseShader } from "../front/parse.ts";
import { planOf } from "../print/plan.ts";
import { printShader } from "../print/print.ts";
import { PREFIX, rewrites } from "./index.ts";

/** The text after these rewrites, with names numbered in the order of their appearance. */
function rewritten(text: string, names: string[], decisions: Decisions = {}): string {
  const chosen = rewrites.filter(({ name }) => names.includes(name));
  const { shader } = derive(parseShader({ name: "fixture", text }).shader, chosen, decisions, PREFIX);
  const printed = printShader(planOf(shader), loadStyle({}, PREFIX, shader, new Set(["operand-order"])));
  const distinct = [...new Set(printed.names)];
  return printed.texts
    .map((part, index) => (index ? `n${distinct.indexOf(printed.names[index - 1])}` : "") + part)
    .join("");
}

describe.each(rewrites.map(({ name }) => name))("%s", (name) => {
  const fixtures = fixturesOf(name);

  test("has fixtures for where it fires and where it must not", () => {
    expect(new Set(fixtures.map(({ fires }) => fires)).size).toBe(2);
  });

  test.each(fixtures)("$title", ({ input, expected, helpers, decisions }) => {
    expect(rewritten(input, [name, ...helpers], decisions)).toBe(rewritten(expected, []));
  });
});
