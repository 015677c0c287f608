import { join } from "pathe";
import { expect, test } from "vitest";
import { compile, oneThread } from "../../test/support/compile.ts";
import { type Contents, folderWith } from "../../test/support/folder.ts";
import { sessionForTests } from "../../test/support/session.ts";
import { build } from "../compile/build.ts";
import type { Options } from "../compile/options.ts";
import { toUtf8 } from "../packers/bytes.ts";
import type { Site } from "../platform/site.ts";
import { js1024P5 } from "./js1024-p5.ts";
import { withLibrary } from "./library.ts";
import { P5_CALLS, P5_DEFINES } from "./p5-names.ts";

const session = await sessionForTests();

async function logsOf(site: Site): Promise<string[]> {
  const { logs, errors } = await session.replay(site, { frames: 20, input: ["click"] });
  expect(errors).toEqual([]);
  return logs;
}

test("the lists hold each global that p5 makes, sets later or calls", async () => {
  const sketch = `{const before = new Set(Object.keys(window));
    window.setup = () => console.log(Object.keys(window).filter((name) => !before.has(name)).join())}`;
  const [made] = await logsOf((await withLibrary(js1024P5, oneThread)).hostFile(toUtf8(sketch)));
  const text = await oneThread.libraryText("p5/lib/p5.js");
  const namesAt = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, name]) => name);
  const found = [
    ...made.split(","),
    ...namesAt(/_setProperty\(\s*'(\w+)'/g),
    ...namesAt(/typeof context\.(\w+) === 'function'/g),
    ...namesAt(/this\.(\w+) \|\| window\.\1/g),
  ];
  expect(found).toEqual(expect.arrayContaining(["circle", "mouseX", "mousePressed", "keyTyped"]));
  expect(found.filter((name) => !P5_DEFINES.includes(name) && !P5_CALLS.includes(name))).toEqual([]);
});

const STRICT = { "tsconfig.json": '{"compilerOptions":{"strict":true}}' };

const SKETCHES: [string, Contents, string[]][] = [
  [
    "a var or a function that p5 overwrites, and a let that it doesn't",
    {
      "a.js": `var width = 7; function sq(x) { return -x } let height = 3; const early = sq(width);
        function setup() { createCanvas(20, 30); console.log(early, width, height, sq(5)) }`,
    },
    ["-7 20 3 25"],
  ],
  [
    "globals that are only assigned, and one that p5 reads back",
    {
      "a.js": `count = 0; draw = () => { if (!count++) frameCount = 50; else console.log(frameCount), noLoop() };
        window.mouseClicked = () => console.log("click"); const keyPressed = () => console.log("unseen")`,
    },
    ["click", "51"],
  ],
  [
    "a function that is replaced, and an object that is printed",
    {
      "a.js": `function setup() { draw = later; print(JSON.stringify(createVector(1, 2).add(3).array())); print({ only: 1 }) }
        function draw() { console.log("first") } function later() { console.log("later"); noLoop() }`,
    },
    ["[4,2,0]", "{only: 1}", "later"],
  ],
  [
    "a strict script",
    {
      "a.ts": `function setup(): void { try { Object.freeze([1])[0] = 2 } catch { console.log("strict") } }
        var mouseClicked = (): void => console.log("click")`,
      ...STRICT,
    },
    ["strict", "click"],
  ],
  [
    "a module of only declarations, whose other names are its own",
    {
      "a.ts": `import { noise } from "./b.ts";
        function setup(): void { console.log(noise(2), abs(-3)) }
        const mouseClicked = (): void => console.log("click")`,
      "b.ts": "export function noise(x: number): number { return x * width }",
    },
    ["200 3", "click"],
  ],
];

const WAYS: Options[] = [{}, { packer: "crush" }, { packer: "mix", rewrite: false }];

test.each(SKETCHES)("%s", async (_name, files, logs) => {
  for (const options of WAYS) {
    const { job, source, optimised } = await compile(files, { target: "js1024-p5", ...options });
    if (options === WAYS[0]) expect(await logsOf(job.target.hostSource(source))).toEqual(logs);
    expect(await logsOf(job.target.hostFile(optimised.packed.file)), optimised.text).toEqual(logs);
  }
});

test("what p5 calls becomes an arrow, and TypeScript's strictness costs nothing", async () => {
  const files = { "a.ts": "function draw(): void { circle(1, 2, 3) }", ...STRICT };
  const { optimised } = await compile(files, { target: "js1024-p5" });
  expect(optimised.text).toMatch(/^draw=\w=>\{?circle\(1,2,3\)\}?$/);
  expect(optimised.needs.ownScript).toBe(false);
  expect(optimised.needs.reserved).toEqual(expect.arrayContaining(["PI", "sq", "nf", "p5"]));
});

const built = (code: string, target: string) =>
  build(
    { entry: join(folderWith({ "a.js": code }), "a.js"), target, frozen: true, verify: false },
    oneThread,
  );

test.each([
  ["console.log(1); function draw() { circle(1, 2, 3) }", "js1024", "Use --target js1024-p5"],
  ["window.setup = () => createCanvas(9, 9)", "js13k", "Use --target js1024-p5"],
  ["function setup() { createCanvas(9, 9) } export {}", "html", "needs --target js1024-p5"],
  ["function start() { alert(1) }", "js1024", "name them with --keep"],
  ["let unused = 1", "dwitter", "nothing to build"],
  ["const draw = () => circle(1, 2, 3)", "js1024-p5", "called setup or draw"],
])("%s is refused for %s", async (code, target, message) => {
  await expect(built(code, target)).rejects.toThrow(message);
});

test.each([
  "function draw() { with (c) fill() } alert(1)",
  'self[location.hash] = Math.sin; function draw() { c.fillRect(sin(1), 0, 9, 9) } setInterval("draw()")',
])("%s is no sketch", async (code) => {
  expect((await built(code, "js1024")).bytes).toBeGreaterThan(0);
});

test("a sketch's page is refused before its scripts are read", async () => {
  const entry = join(folderWith({ "index.html": '<script src="missing/p5.min.js"></script>' }), "index.html");
  await expect(build({ entry, target: "js1024-p5" }, oneThread)).rejects.toThrow(
    "Give it the sketch's script",
  );
});
