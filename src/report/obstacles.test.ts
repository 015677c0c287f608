import { basename } from "pathe";
import { expect, test } from "vitest";
import { compile } from "../../test/support/compile.ts";
import { obstaclesOf } from "./obstacles.ts";

const PLAYERS = `export const players = [1, 2].map((id) => ({ hitPoints: id, experience: Math.random() }));
onclick = () => players.map((player) => console.log(player.hitPoints++, player.experience++));`;

async function obstaclesIn(use: string) {
  const main = `import { players } from "./players.js";\n\n${use}`;
  const { source, optimised } = await compile(
    { "main.js": main, "players.js": PLAYERS },
    { packer: "plain" },
  );
  return obstaclesOf(optimised, source).map((obstacle) => ({ ...obstacle, file: basename(obstacle.file) }));
}

test.each([
  ["localStorage.saved = JSON.stringify(players);", "JSON.stringify"],
  ["onkeyup = () => console.log(Object.keys(players[0]).join());", "Object.keys"],
  ["onkeyup = ({ key }) => console.log(players[0][key] + 1);", "computed key"],
  ["window.players = players;", "on the window"],
])("%s is blamed for the names that it keeps", async (use, deed) => {
  const [first] = await obstaclesIn(use);
  expect(first).toMatchObject({ file: "main.js", line: 3, message: expect.stringContaining(deed) });
  expect(first.names).toEqual(expect.arrayContaining(["experience", "hitPoints"]));
});

test("the estimate is near what the obstacle costs", async () => {
  const [{ cost }] = await obstaclesIn("localStorage.saved = JSON.stringify(players);");
  const saved = 2 * ("hitPoints".length - 1 + "experience".length - 1);
  expect(Math.abs(cost - saved)).toBeLessThan(saved / 5);
});

test("a program that blocks nothing has none", async () => {
  expect(await obstaclesIn("onkeyup = () => console.log(players.length);")).toEqual([]);
});
