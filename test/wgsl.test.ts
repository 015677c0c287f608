import { readFileSync } from "node:fs";
import { join } from "pathe";
import { build as buildWithVite, createServer } from "vite";
import { afterAll, describe, expect, test } from "vitest";
import { fuzzRewrites, scrambled } from "../fuzz/wgsl/fuzz.ts";
import { minifyModule } from "../src/embedded/wgsl/minify.ts";
import { openSession } from "../src/verify/session.ts";
import bytekiln from "../src/vite/plugin.ts";
import { compile } from "./support/compile.ts";
import { folderWith } from "./support/folder.ts";
import { pageSite } from "./support/sites.ts";
import { compiled } from "./support/string-shaders.ts";
import { compareModules, faultOf, modulePair } from "./support/wgsl.ts";

const session = await openSession("chromium");
afterAll(() => session.close());

const OUT = "@group(0) @binding(0) var<storage, read_write> out: array<f32>;";
const main = (body: string, name = "main"): string =>
  `@compute @workgroup_size(4) fn ${name}(@builtin(local_invocation_index) index: u32) { ${body} }`;

/** What the generator doesn't make. */
const MODULES = [
  `${OUT} var<private> seed = 7u; var<workgroup> tile: array<f32, 4>;
  fn next(state: ptr<private, u32>) -> f32 { *state = *state * 747796405u + 2891336453u; return f32(*state >> 24) / 255; }
  fn swapped(all: ptr<workgroup, array<f32, 4>>, at: u32) -> f32 { let own = all[at]; workgroupBarrier(); all[3 - at] = own; workgroupBarrier(); return own + all[at] * 2; }
  ${main("seed += index; tile[index] = next(&seed); workgroupBarrier(); out[index] = swapped(&tile, index) / workgroupUniformLoad(&tile[1]);")}`,
  `${OUT} const GRID = array(array(1, 2), array(3, -4)); const MOST = 3.402823466e38f; const ANGLE = 2f; const WAYS = array(vec2(.5, 1), vec2(2, 3)); const TURN = mat2x2(0, 1, -1, 0);
  override size = 4u; var<workgroup> spare: array<u32, size * 2>;
  ${main(`spare[index] = bitcast<u32>(-1) >> 28; let least = -2147483648; out[index + 12] = min(MOST, sin(ANGLE) * ANGLE * sin(ANGLE + 1) + f32(index)); let parts = frexp(f32(index) + 3);
    out[index] = f32(GRID[index % 2][1] + GRID[1][0]) + (TURN * WAYS[index / 2]).x + f32(spare[index]) + parts.fract + f32(least / 0x4000000);
    out[index + 4] = ldexp(1.5, parts.exp) + unpack4x8unorm(pack4x8unorm(vec4(.25) * f32(index))).y + f32(extractBits(0xf0f0u, index, 6)) + f32(arrayLength(&out));
    var turn = 0u; loop { switch turn + index { case 2: { continue; } default: { out[index + 8] += 1; } } continuing { turn++; break if turn > 2; } }`)}`,
  `struct Corner { @location(0) place: vec2f, @location(1) idle: vec3f } struct Passed { @builtin(position) @invariant at: vec4f, @location(0) @interpolate(flat, either) kind: u32 }
  @group(0) @binding(0) var layers: texture_2d_array<f32>; @group(0) @binding(1) var smoothly: sampler; @group(1) @binding(0) var counts: texture_2d<u32>;
  fn look(picture: texture_2d_array<f32>, way: sampler, at: vec2f) -> vec4f { const shift = vec2i(1, -1); return textureSample(picture, way, at, 1u, shift) + textureGather(1, picture, way, at, 0, shift); }
  @vertex fn corner(given: Corner, @builtin(vertex_index) index: u32) -> Passed { var out: Passed; out.kind = index; out.at = vec4(given.place * 2 - 1, 0, 1); return out; }
  @fragment fn paint(given: Passed) -> @location(0) vec4f { let seen = look(layers, smoothly, given.at.xy / 16); if given.at.x > 9 { return vec4f(textureLoad(counts, vec2u(given.at.xy), 0)); } return seen; }`,
];

test("modules give the same numbers after a random walk through the rewrites", async () => {
  const pairs = MODULES.flatMap((source) =>
    [1, 2, 3].map((seed) => {
      const { result, rename } = scrambled(source, seed);
      return modulePair(source, result, rename);
    }),
  );
  const wrong = modulePair(MODULES[0], MODULES[0].replace("* 2", "* 2.01"));
  const faults = (await compareModules(session, [...pairs, wrong])).map(faultOf);
  expect(faults).toEqual([...pairs.map(() => undefined), expect.stringContaining("differ")]);
  expect(await fuzzRewrites(session, [0, 1, 2, 3, 4, 5, 6, 7])).toEqual({ findings: [], flat: 0 });
});

/** The middle is to make a `pipeline`, which is then run, and what it stores is logged. */
const script = (
  middle: string,
): string => `const device = await (await navigator.gpu.requestAdapter()).requestDevice();
${middle};
const buffer = device.createBuffer({ label: "numbers", size: 16, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC, mappedAtCreation: false });
const copy = device.createBuffer({ size: 16, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
const commands = device.createCommandEncoder(), pass = commands.beginComputePass();
pass.setPipeline(pipeline);
pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: [{ binding: 0, resource: { buffer, offset: 0 } }] }));
pass.dispatchWorkgroups(1, 1, 1);
pass.end();
commands.copyBufferToBuffer(buffer, 0, copy, 0, 16);
device.queue.submit([commands.finish()]);
await copy.mapAsync(GPUMapMode.READ);
console.log(new Float32Array(copy.getMappedRange()).join());`;

const HEADER = `${OUT} /* remark */ fn doubled(value: f32) -> f32 { return value * 2; }`;
const BODY = main("out[index] = doubled(f32(index + 1));", "fillUp");
const OTHER = main("out[index] = 9;", "clearAll");
const SCALED = `${OUT} override gain = 1.0; override bias = 0.5; @id(7) override step = 1.0; ${main("out[index] = gain * f32(index) + bias + step;")}`;
const pipeline = (code: string, more = ""): string =>
  `const pipeline = device.createComputePipeline({ layout: "auto", compute: { module: device.createShaderModule({ code: ${code} }), ${more} } })`;
const quoted = JSON.stringify;

const SCRIPTS: { title: string; middle: string; absent?: string[]; present?: string[] }[] = [
  {
    title: "pieces are compiled as one text, and an only entry point goes unnamed",
    middle: `const header = ${quoted(HEADER)}; ${pipeline(`header + ${quoted(BODY)}`, 'entryPoint: "fillUp"')}`,
    absent: [
      "remark",
      "doubled",
      "fillUp",
      "entryPoint",
      "GPUBufferUsage",
      "GPUMapMode",
      "numbers",
      "offset",
      "mappedAtCreation",
    ],
  },
  {
    title: "entry points are renamed through a helper",
    middle: `const module = device.createShaderModule({ code: ${quoted(HEADER + OTHER + BODY)} });
      const [, pipeline] = ["clearAll", "fillUp"].map((entryPoint) => device.createComputePipeline({ layout: "auto", compute: { module, entryPoint } }))`,
    absent: ["fillUp", "clearAll"],
    present: ["entryPoint"],
  },
  {
    title: "an entry point whose name is worked out keeps it",
    middle: pipeline(quoted(HEADER + OTHER + BODY), 'entryPoint: atob("ZmlsbFVw")'),
    absent: ["doubled"],
    present: ["fn fillUp"],
  },
  {
    title: "one whose name is also shown keeps it",
    middle: `const name = "fillUp"; document.title = name; ${pipeline(quoted(HEADER + OTHER + BODY), "entryPoint: name")}`,
    present: ["fn fillUp"],
  },
  {
    title: "overrides are renamed where they are set, and are constants where they aren't",
    middle: `const gain = 3 + history.length * 0; ${pipeline(quoted(SCALED), "constants: { gain, 7: 4 }")}`,
    absent: ["gain", "bias"],
    present: ["@id(7)"],
  },
  {
    title: "overrides that are set out of sight keep their names",
    middle: pipeline(quoted(SCALED), `constants: JSON.parse(atob(${quoted(btoa('{"bias":3}'))}))`),
    present: ["override bias"],
  },
  {
    title: "a text with a number of the moment loses its comments and long names",
    middle: pipeline(
      `\`${HEADER} // more\n${main("let total = 1 - ${-innerWidth}; out[index] = doubled(f32(total) * ${innerHeight}.0);")}\``,
    ),
    absent: ["remark", "more", "doubled", "total"],
  },
  {
    title: "names stay where a number may finish one",
    middle: pipeline(`\`${HEADER}${main("let light0 = 3.; out[index] = light${+!innerWidth};")}\``),
    absent: ["remark"],
    present: ["light0"],
  },
  {
    title: "a text that is edited stays",
    middle: pipeline(`${quoted(HEADER + BODY)}.replace("value * 2", "value * " + innerWidth)`),
    present: ["value * 2"],
  },
];

describe("in a script", () => {
  const results = SCRIPTS.map(({ middle }) => compiled(script(middle)).text);

  test.each(SCRIPTS.map((one, index) => ({ ...one, index })))(
    "$title",
    ({ absent = [], present = [], index }) => {
      expect(absent.filter((word) => results[index].includes(word))).toEqual([]);
      expect(present.filter((word) => !results[index].includes(word))).toEqual([]);
    },
  );

  test("each stores what its source does", async () => {
    const all = SCRIPTS.flatMap(({ middle }, index) => [script(middle), results[index]]);
    const stored = await session.visit(
      pageSite("<body>"),
      { harness: false, setup: { webgpu: true } },
      async ({ page }) => {
        await page.waitForFunction("document.body");
        return (await page.evaluate(`(async () => {
        const logs = [];
        for (const code of ${quoted(all)}) logs.push(await new Promise((log, fail) => (async () => {}).constructor("console", code)({ log }).catch(fail)));
        return logs;
      })()`)) as string[];
      },
    );
    const [sources, ours] = [0, 1].map((side) => stored.filter((_, index) => index % 2 === side));
    expect(sources).toHaveLength(SCRIPTS.length);
    expect(sources).not.toContain("0,0,0,0");
    expect(ours).toEqual(sources);
  });
});

describe("a .wgsl file", () => {
  test("is served and built by Vite", async () => {
    const root = folderWith({
      "index.html": '<script type="module" src="/main.js"></script>',
      "main.js": `import code from "./one.wgsl"; ${script(pipeline("code"))}`,
      "one.wgsl": HEADER + BODY,
    });
    const emitMin = join(root, "min.txt");
    const plugins = [
      bytekiln({ effort: "quick", packer: "deflate", verify: false, lock: false, jobs: 1, emitMin }),
    ];
    const config = { root, configFile: false, logLevel: "silent", plugins } as const;
    const server = await createServer({
      ...config,
      server: { middlewareMode: true, ws: false, watch: null },
    });
    const served = await server.transformRequest("/one.wgsl").finally(() => server.close());
    expect(served?.code).toContain(`export default ${quoted(HEADER + BODY)}`);
    await buildWithVite(config);
    expect(readFileSync(emitMin, "utf8")).toContain("@compute@workgroup_size(4)");
  });

  test("is minified by itself, with the names that a script needs", () => {
    const text = minifyModule({ path: "one.wgsl", text: HEADER + BODY }, { effort: "quick" });
    expect(() => minifyModule({ path: "one.wgsl", text: HEADER })).toThrow("no entry point");
    expect(text).toContain("fn fillUp(");
    expect(text).not.toMatch(/remark|doubled/);
  });

  test("is no entry by itself", async () => {
    await expect(compile({ "one.wgsl": HEADER + BODY }, { target: "js13k" })).rejects.toThrow(
      "Build a script",
    );
  });

  const build = (files: Record<string, string>, code: string): ReturnType<typeof compile> => {
    const imports = Object.keys(files).map((name) => `import ${name.split(".")[0]} from "./${name}";`);
    return compile(
      { "main.js": imports.join("") + script(pipeline(code)), ...files },
      { target: "js13k", packer: "deflate" },
    );
  };

  test("has its faults located", async () => {
    await expect(build({ "one.wgsl": `${OUT}\n${BODY}` }, "one")).rejects.toMatchObject({
      message: "`doubled` is not declared.",
      position: { file: expect.stringContaining("one.wgsl"), line: 2 },
    });
  });

  test("may be a part, with CRLF, a BOM and capitals", async () => {
    const { optimised } = await build(
      { "one.WGSL": `\ufeff${HEADER} // remark\r\n`, "two.wgsl": BODY },
      "one + two",
    );
    expect(optimised.text).toContain("@compute@workgroup_size(4)");
    expect(optimised.text).not.toMatch(/remark|doubled/);
  });
});
