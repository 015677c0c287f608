import { runInNewContext } from "node:vm";
import { join } from "pathe";
import { describe, expect, test } from "vitest";
import { oneThread } from "../../test/support/compile.ts";
import { type Contents, folderWith } from "../../test/support/folder.ts";
import type { Platform } from "../platform/platform.ts";
import type { Source } from "../program/program.ts";
import { loadSource } from "../source/load.ts";
import { html } from "../targets/html.ts";
import { InputError } from "../text/input-error.ts";
import { withValues } from "./edit.ts";

const IMPORT = 'import { about, comptime, oneOf, table } from "bytekiln/kit";\n';

function load(contents: Contents, platform: Platform = oneThread, target = "js1024"): Promise<Source> {
  return loadSource(join(folderWith(contents), Object.keys(contents)[0]), platform, { target });
}

function logged(code: string): unknown[] {
  const all: unknown[] = [];
  runInNewContext(code, { log: (value: unknown) => all.push(structuredClone(value)) });
  return all;
}

async function faultOf(code: string, platform?: Platform): Promise<string> {
  const error = await load({ "a.ts": IMPORT + code }, platform).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return `${error.position.line - 1}:${error.position.column} ${error.message}`;
}

const rangesOf = ({ marks = [] }: Source): number[][] =>
  marks.flatMap(({ numbers }) => numbers.map(({ least, most }) => [least, most]));

describe("about", () => {
  test("is known by what it is bound to, and takes constant expressions", async () => {
    const source = await load({
      "a.ts": `import * as kit from "bytekiln/kit";
        import { near, LOOSE } from "./b.ts";
        const about = (value: number, times: number) => value * times;
        const alias = kit.about;
        function inner() { const SIZE = 50; return near(SIZE * 2, LOOSE); }
        log([kit.about(250, 0.02), inner(), alias(-Math.sqrt(4), 0.5), about(7, 0.5)]);`,
      "b.ts": 'export { about as near } from "bytekiln/kit"; export const LOOSE = 0.1;',
    });
    expect(rangesOf(source)).toEqual([
      [90, 110],
      [245, 255],
      [-3, -1],
    ]);
    expect(logged(source.code)).toEqual([[250, 100, -2, 3.5]]);
  });

  test("keeps its key when the source changes elsewhere", async () => {
    const keysOf = async (before: string): Promise<unknown> =>
      (
        await load({
          "a.ts": `${IMPORT}${before}const SIZE = about(250, 0.02); log(SIZE, table([11, 22], { within: 1 }))`,
        })
      ).marks?.map(({ key }) => key);
    expect(await keysOf("log(about(3.3, 0.1));\n")).toEqual(
      expect.arrayContaining((await keysOf("")) as string[]),
    );
  });

  test("stays as it is written once something else is worked out from it", async () => {
    const source = await load({
      "a.ts": `${IMPORT}const R = about(253, 0.1); log([R, comptime(() => R * 2)])`,
    });
    expect(source.marks).toEqual([]);
    expect(logged(source.code)).toEqual([[253, 506]]);
  });
});

test("a table's tolerances go by column, and the wider of two holds", async () => {
  const rows = "[{ x: 100, y: 10, n: 3 }, { x: 0, y: -20.5, n: 4 }]";
  const source = await load({
    "a.ts": `${IMPORT}log(table(${rows}, { tolerance: { x: 0.05, y: 0.1 }, within: { x: 1 } }))`,
  });
  expect(rangesOf(source)).toEqual([
    [95, 105],
    [9, 11],
    [3, 3],
    [-1, 1],
    [-22.55, -18.45],
    [4, 4],
  ]);
  expect(source.marks?.[0].numbers.map(({ isWhole }) => isWhole).slice(0, 2)).toEqual([true, false]);
  expect((await load({ "a.ts": `${IMPORT}log(table(${rows}))` })).marks).toEqual([]);
});

describe("comptime", () => {
  test("leaves its result, and none of what only it needed", async () => {
    const source = await load({
      "a.ts": `${IMPORT}const COUNT = 3, { step } = { step: 10 };
        const SEEDS = Array.from({ length: COUNT }, (_, index) => index + step);
        function fibonacci(n: number): number { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
        function outer() { const COUNT = 5; return comptime(() => [SEEDS.map(fibonacci), COUNT]); }
        log(outer());
        log(comptime(() => ({ odd: [-0, NaN, -1 / 0, undefined, 2n], text: btoa("a") + "</script>", bytes: Uint8Array.of(1, 2) })));`,
    });
    expect(source.code).not.toMatch(/fibonacci|SEEDS|comptime|<\/script/);
    expect(logged(source.code)).toEqual([
      [[55, 89, 144], 5],
      { odd: [-0, Number.NaN, -Infinity, undefined, 2n], text: "YQ==</script>", bytes: Uint8Array.of(1, 2) },
    ]);
  });

  test("reads enums, and tables that a function built and the program reads too, and keeps holes", async () => {
    const source = await load({
      "a.ts": `${IMPORT}enum Mood { Calm, Wild }
        function squares(count: number) { const all = []; while (all.length < count) all.push(all.length ** 2); return all; }
        const SQUARES = squares(3), { sin } = Math, other = [0];
        other[0] = 1; Math.random = () => 4;
        log([comptime(() => [Mood[1], SQUARES[2], sin(0)]), SQUARES[1], squares(1)]);
        log(Object.keys(comptime(() => [, 1, , ])));
        log(comptime(() => Array(2)).length);`,
    });
    expect(logged(source.code)).toEqual([[["Wild", 4, 0], 1, [0]], ["1"], 2]);
  });

  test("stops at the time limit, and says where", async () => {
    const hasty: Platform = {
      ...oneThread,
      evaluate: (script) => oneThread.evaluate(script, script.includes("for(;;)") ? 100 : 60_000),
    };
    const spin = "const spin = () => { for (;;); };\n";
    expect(await faultOf(`${spin}log(comptime(spin))`, hasty)).toMatch(
      /^2:5 `comptime` .* ran for more than/,
    );
    expect(await faultOf(`${spin}log(about(1, 0),\nabout(spin(), 0))`, hasty)).toMatch(
      /^3:1 `about` .* ran for more than/,
    );
  });
});

test.each([
  ["log(comptime(() => innerWidth))", /^1:20 .*`innerWidth` is the browser's/],
  ["log(comptime(() => Date.now()))", /^1:20 .*`Date` is the browser's/],
  ["log(comptime(() => Math.random()))", /^1:5 .*another result/],
  ["log(comptime(() => { throw new Error('no luck') }))", /^1:5 .*no luck/],
  ["log(comptime(() => () => 1))", /^1:5 .*holds a Function/],
  ["log(comptime(() => 'x'.repeat(2e6)))", /^1:5 .*longer than/],
  ["let n = 1; n++;\nlog(comptime(() => n))", /^2:20 .*`n` is not a constant/],
  [
    "const all = [1], add = (to) => to.push(2); add(all);\nlog(comptime(() => all.length))",
    /^1:32 `all` is read at build time/,
  ],
  ["const all = new Set();\nall.add(1);\nlog(comptime(() => all.size))", /^2:1 `all` is read at build time/],
  ["const all = [2, 1];\nlog(comptime(() => all.sort()), all)", /^2:5 .*read only/],
  [
    "const make = (n) => () => n++, next = make(1);\nlog(next(), comptime(() => next()))",
    /^2:13 .*may hold state/,
  ],
  [
    "const make = (n) => ({ next: () => n++ }), dice = make(1);\nlog(comptime(() => dice.next()))",
    /^2:5 .*may hold state/,
  ],
  [
    "class Dice { #n = 1; next() { return this.#n++ } }\nconst dice = new Dice(); log(comptime(() => dice.next()))",
    /^2:30 .*may hold state/,
  ],
  ["const seen = new Map();\nlog(comptime(() => seen.set(1, 2).size), seen.size)", /^2:5 .*may hold state/],
  [
    "function* count() { yield 1 }\nconst run = count(); log(comptime(() => run.next().value))",
    /^2:26 .*may hold state/,
  ],
  ["function tick() { return (tick.n = 1) }\nlog(comptime(tick))", /^2:5 .*not extensible/],
  [
    "const wave = new Float32Array(2);\nlog(comptime(() => (wave[0] = 5)), wave[0])",
    /^2:5 .*it changes wave/,
  ],
  [
    "const size = { x: 3, grow() { this.x *= 2 } }; size.grow();\nlog(comptime(() => size.x))",
    /^1:31 `size` is read at build time/,
  ],
  ["function tone() {} tone.gain = 2;\nlog(comptime(() => tone.gain))", /^1:20 `tone` is read at build time/],
  [
    "const spot = { x: 1 }; new Map([[1, spot]]).get(1).x = 5;\nlog(comptime(() => spot.x))",
    /`spot` is read at build time/,
  ],
  [
    "const bytes = new Uint8Array(2); new DataView(bytes.buffer).setUint8(0, 9);\nlog(comptime(() => bytes[0]))",
    /`bytes` is read at build time/,
  ],
  ["Math.sin = () => 7;\nlog(comptime(() => Math.sin(1)))", /^1:1 `Math` is read at build time/],
  ["log(comptime(() => Array(2).fill([0])))", /^1:5 .*one object twice/],
  ["log(comptime(() => 'ab'.match(/b/)))", /^1:5 .*named properties/],
  ["log(comptime(() => btoa.constructor('return process.pid')()))", /^1:5 .*Code generation from strings/],
  [
    "log(comptime(() => { try { atob('*') } catch (error) { return error.constructor.constructor('return 1')() } }))",
    /^1:5 .*Code generation from strings/,
  ],
  ["log((size) => about(size, 0.1))", /^1:21 .*`size` is not a constant/],
  ["log(about(250, 2))", /^1:5 A tolerance is a share/],
  ["log(about(0 / 0, 0.1))", /^1:5 `about` takes a finite number/],
  ["log(oneOf())", /^1:5 `oneOf` takes some numbers/],
  ["log(table([[1, 2], [3]]))", /^1:5 A table is an array/],
  ["log(table([{ x: 1 }], { within: { z: 1 } }))", /^1:5 This table has no column `z`/],
  ["log(table([1], { tolerence: 0.1 }))", /^1:5 The options of `table`/],
])("refuses %s", async (code, fault) => {
  expect(await faultOf(code)).toMatch(fault);
});

describe("the source with the chosen values", () => {
  const lowest = ({ marks = [] }: Source) =>
    Object.fromEntries(marks.flatMap(({ numbers }) => numbers.map(({ at, least }) => [at, least])));

  test("has them in its script, whatever their signs", async () => {
    const source = await load({
      "a.ts": `${IMPORT}log([5-about(-10, 0.1), about(20, 0.5).toFixed(), table([0, 4], { within: 1 })])`,
    });
    expect(logged(withValues(source, lowest(source)).code)).toEqual([[16, "10", [-1, 3]]]);
  });

  test.each(["", "</script>&`"])(
    "has them in a page's reference, with a script that holds %j",
    async (text) => {
      const script = `${IMPORT}document.title = about(250, 0.02) + ${JSON.stringify(text)}.repeat(2) + /<!--/.source.repeat(${text.length})`;
      const files = {
        "a.html": '<p>Hello<script type="module" src="a.ts"></script>',
        "a.ts": text ? script : script.replace("<!--", "x"),
      };
      const source = await load(files, oneThread, "html");
      const served = (values: Record<number, number>): string =>
        new TextDecoder().decode(html.hostSource(withValues(source, values)).files["a.ts"].bytes);
      expect(served({})).toContain("title=(250)");
      expect(served(lowest(source))).toContain("title=( 245 )");
    },
  );

  test.each(["\n", "\r\n"])("has them in a shader, by either comment, with line ends of %j", async (end) => {
    const lines = [
      "#define GLOW 0.5 // @about 10%",
      "void mainImage(out vec4 colour, vec2 place) {",
      "  for (int i = 0; i < 90 /* @about 0.1 */; i++) colour += GLOW * 7.;",
      "  colour *= vec4(2., 4. /* @about .5 */, 8., 1); // @about 0.25 as any tint will do",
      "}",
    ];
    const source = await load({ "a.glsl": lines.join(end) }, oneThread, "js1024-shader");
    const { code } = withValues(source, lowest(source));
    expect(code.replace(/\/\*.*?\*\/|\/\/.*|\s/g, "")).toMatch(
      /GLOW\.45void.*i<81;.*GLOW\*7\.;colour\*=vec4\(1\.5,2\.,6\.,1\)/,
    );
  });
});

test.each([
  ["1. /* @about 5 */", /takes a share/],
  ["1. /* @about 0,5 */", /takes a share/],
  ["/* @about 0.1 */ 1.", /goes straight after a number/],
])("a shader's %s is a located error", async (text, message) => {
  const loading = load(
    { "a.glsl": `void mainImage(out vec4 colour, vec2 place) {\ncolour = vec4(${text});\n}` },
    oneThread,
    "js1024-shader",
  );
  await expect(loading).rejects.toMatchObject({
    message: expect.stringMatching(message),
    position: { line: 2 },
  });
});
