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

test("a with statement is blamed for the variables that its body uses", async () => {
  const code =
    "let brightness = 1;\nwith (Math) setInterval(() => console.log(sin(brightness++), brightness));";
  const { source, optimised } = await compile({ "main.js": code }, { packer: "plain" });
  expect(obstaclesOf(optimised, source)).toMatchObject([
    { line: 2, message: "has a `with` statement, which keeps 1 name long (brightness)" },
  ]);
});

test("the estimate is near what the obstacle costs", async () => {
  const [{ cost }] = await obstaclesIn("localStorage.saved = JSON.stringify(players);");
  const saved = 2 * ("hitPoints".length - 1 + "experience".length - 1);
  expect(Math.abs(cost - saved)).toBeLessThan(saved / 5);
});

test("a program that blocks nothing has none", async () => {
  expect(await obstaclesIn("onkeyup = () => console.log(players.length);")).toEqual([]);
});

const SHADERS = `const gl = a.getContext("webgl"), use = (text) => gl.shaderSource(gl.createShader(1), text);
const fragment = \`precision highp float;
  uniform float brightness; // of the sky
  void main() { gl_FragColor = vec4(brightness); }\`;
use("void main() { gl_Position = vec4(1); }");
`;

test.each([
  [
    'use(fragment.replace("sky", name));',
    "has replace read a string, which keeps 1 string of GLSL as written",
  ],
  [
    "use(fragment); library(fragment);",
    "gives a string to code that the optimiser can't follow, which keeps 1 string of GLSL as written",
  ],
  [
    "use(fragment); gl.getActiveUniform(p, 0);",
    "comes by names through getActiveUniform, which keeps 1 name long (brightness)",
  ],
  [
    'use(fragment); for (const name of ["brightness"]) b[name] = gl.getUniformLocation(p, name);',
    "looks into a string or compares it, which keeps 1 name long (brightness)",
  ],
])("%s is blamed for what it keeps of a shader", async (use, message) => {
  const { source, optimised } = await compile({ "main.js": SHADERS + use }, { packer: "plain" });
  expect(obstaclesOf(optimised, source)).toMatchObject([{ line: 6, message }]);
});

const ONE_LINE =
  '"precision highp float;uniform float brightness;void main(){float level=brightness*0.5;gl_FragColor=vec4(level);}"';
const USE =
  'function use(text) { const gl = a.getContext("webgl"); gl.shaderSource(gl.createShader(1), text) }';

test.each([
  [`const text = ${ONE_LINE}; use(text);\nconsole.log(text)`, "has console.log read a string"],
  [`use(${ONE_LINE});\nonclick = () => eval(location.hash)`, "runs code that the optimiser can't read"],
  [`\nlibrary(use, ${ONE_LINE})`, "gives a string to code that the optimiser can't follow"],
  [
    `{ const gl = a.getContext("webgl"); gl.shaderSource(gl.createShader(1), ${ONE_LINE}) }\nonclick = () => (0, eval)(location.hash)`,
    "runs code that the optimiser can't read",
  ],
])("a shader of one line is told of in %s", async (code, deed) => {
  const { source, optimised } = await compile({ "main.js": `${USE}\n${code}` }, { packer: "plain" });
  expect(obstaclesOf(optimised, source)).toContainEqual(
    expect.objectContaining({ line: 3, message: `${deed}, which keeps 1 string of GLSL as written` }),
  );
});
