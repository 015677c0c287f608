import { expect, test } from "vitest";
import { positionIn } from "../text/text-file.ts";
import { functionCosts } from "./function-costs.ts";

test("each cost goes to the innermost function that it came from", () => {
  const code = "t\nooiioo\nuu";
  const costs = functionCosts(
    {
      origins: Int32Array.of(0, 2, 4, -1, 7),
      functions: [
        { name: "outer", start: 2, end: 8 },
        { name: "", start: 4, end: 6 },
        { name: "unused", start: 9, end: 11 },
      ],
      packed: { file: new Uint8Array(), costs: Float64Array.of(1, 2, 4, 8, 0.5), overhead: 0 },
    },
    { code, locate: (offset) => positionIn({ path: "/a.js", text: code }, offset) },
  );
  expect(costs).toEqual([
    { name: "(anonymous)", file: "/a.js", line: 2, cost: 12 },
    { name: "outer", file: "/a.js", line: 2, cost: 2.5 },
    { name: "", cost: 1 },
  ]);
});
