import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { compile } from "../../test/support/compile.ts";
import { functionCosts } from "./function-costs.ts";
import { heatMap } from "./heat-map.ts";
import { costliestLines, totalCost } from "./heat-queries.ts";

const SOURCE = `function outer(words) {
  setInterval(() => {
    console.log("the costliest line of all, by a long way");
  });
  alert(words);
}
onclick = outer;
onkeyup = outer;`;

test("the summary and the heat map give a function one cost, and lines are ranked", async () => {
  const { source, optimised } = await compile({ "main.js": SOURCE }, { packer: "plain" });
  const { functions: costs } = functionCosts(optimised, source);
  const map = heatMap(source, optimised);
  expect(costs.map(({ name, line }) => [name, line]).slice(0, 2)).toEqual([
    ["(anonymous)", 2],
    ["outer", 1],
  ]);
  for (const { name, cost } of map.functions)
    expect(costs).toContainEqual(expect.objectContaining({ name, cost }));
  expect(costs.reduce((sum, { cost }) => sum + cost, map.decoder)).toBeCloseTo(optimised.packed.file.length);
  expect(costliestLines(map)[0]).toMatchObject({ line: 3, text: expect.stringMatching(/^console/) });
});

test.each(["deflate", "mix"])("with %s, a page's markup and files have rows of their own", async (packer) => {
  const noise = (length: number): Buffer => createHash("shake256", { outputLength: length }).digest();
  const script = '<script type=module>import dot from "./dot.gif"; new Image().src = dot</script>';
  const page = `<audio src=tune.mp3></audio><p>${noise(200).toString("hex")}${script}`;
  const files = { "index.html": page, "tune.mp3": noise(1100), "dot.gif": noise(100) };
  const { source, optimised } = await compile(files, { target: "js13k", packer });
  const { functions, overhead } = functionCosts(optimised, source);
  const costs = Object.fromEntries(functions.map(({ name, cost }) => [name, cost]));
  expect(costs["(file tune.mp3)"]).toBe(1100 + 76 + 2 * "tune.mp3".length);
  expect(costs["(files inside the code)"]).toBeGreaterThan(100);
  expect(costs["(markup and styles)"]).toBeGreaterThan(200);
  expect(totalCost(functions) + overhead).toBeCloseTo(optimised.packed.file.length);
});
