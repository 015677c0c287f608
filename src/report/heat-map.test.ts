import { basename } from "pathe";
import { expect, test } from "vitest";
import { compile } from "../../test/support/compile.ts";
import { DEMO } from "../../test/support/demo.ts";
import type { Contents } from "../../test/support/folder.ts";
import type { Options } from "../compile/options.ts";
import { heatMap } from "./heat-map.ts";
import { costOf, originOf, piecesOf, totalCost } from "./heat-queries.ts";
import type { HeatMap } from "./heat-types.ts";

/** Every map that a test makes has to add up, and to be plain JSON. */
async function mapOf(contents: Contents, options?: Options): Promise<HeatMap> {
  const { job, source, optimised } = await compile(contents, options);
  const map = heatMap(source, optimised);
  const size = job.target.measure(optimised.packed.file);
  expect(map.size).toBe(size);
  for (const parts of [map.files, map.functions, map.files.flatMap(({ tokens }) => tokens)]) {
    expect(totalCost([...parts, ...map.page]) + map.decoder + map.generated).toBeCloseTo(size, 6);
  }
  expect(map.pieces.map(({ start, end }) => map.text.slice(start, end)).join("")).toBe(optimised.text);
  expect(JSON.parse(JSON.stringify(map))).toEqual(map);
  return map;
}

/** Where the last character of this minified text was written: the file, and its line up to the token's end. */
function writtenAt(map: HeatMap, minified: string): string {
  expect(map.text).toContain(minified);
  const origin = originOf(map, map.text.indexOf(minified) + minified.length - 1);
  if (!origin) return "nowhere";
  return `${basename(origin.file.path)}: ${origin.file.text.slice(0, origin.token.end).split("\n").at(-1)}`;
}

const SHADER = "precision highp float;\nvoid main() {\ngl_FragColor = vec4(sin(gl_FragCoord.x * 7.25));\n}";

test("costs land on names, operators and the parts of a template, in each file", async () => {
  const map = await mapOf({
    "main.ts": 'import { wave } from "./wave.ts";\nb.onclick = () => b.append(`hsl(${wave(a.width)} 95%)`);',
    "wave.ts": "\ufeff// A wave.\r\nexport const wave = (x: number) =>\r\n(Math.sin(x % 17) - 31) / 73;\r\n",
  });
  expect(writtenAt(map, "sin")).toBe("wave.ts: (Math.sin");
  expect(writtenAt(map, "width%")).toBe("wave.ts: (Math.sin(x %");
  expect(writtenAt(map, "17)-")).toBe("wave.ts: (Math.sin(x % 17) -");
  expect(writtenAt(map, "31)/")).toBe("wave.ts: (Math.sin(x % 17) - 31) /");
  expect(writtenAt(map, "hsl")).toMatch(/^main.ts: .*`hsl\(\$\{$/);
  expect(writtenAt(map, "95")).toMatch(/^main.ts: .* 95%\)`$/);
  expect(map.functions).toContainEqual(expect.objectContaining({ name: "wave", line: 2 }));
});

test("a selection has a cost and leads to its minified text; comments and types are free", async () => {
  const map = await mapOf({ "main.ts": `// Rings.${DEMO}` }, { packer: "crush" });
  const [file] = map.files;
  const select = (text: string) => ({
    start: file.text.indexOf(text),
    end: file.text.indexOf(text) + text.length,
  });
  expect(costOf(file, select("// Rings."))).toBe(0);
  expect(costOf(file, select(": number"))).toBe(0);
  expect(costOf(file, select("fillRect"))).toBeGreaterThan(3);
  const pieces = piecesOf(map, 0, select("fillRect"));
  expect(pieces.map(({ start, end }) => map.text.slice(start, end))).toEqual([".fillRect"]);
  expect(map.phrases.length).toBeGreaterThan(2);
  for (const { text, starts } of map.phrases) expect(map.text.startsWith(text, starts[0])).toBe(true);
});

test("GLSL is traced through an import, an include and a tag", async () => {
  const map = await mapOf(
    {
      "main.ts": `import one from "./one.frag";\nconsole.log(one, glsl\`${SHADER}\`);`,
      "one.frag": SHADER.replace("void", '#include "lib.glsl"\nvoid')
        .replace("sin", "wave")
        .replace("7.25", "3.5"),
      "lib.glsl": "float wave(float x) { return cos(x) + 9.75; }",
    },
    { target: "js1k-webgl" },
  );
  expect(writtenAt(map, "cos")).toBe("lib.glsl: float wave(float x) { return cos");
  expect(writtenAt(map, "3.5")).toMatch(/^one.frag: .* 3.5$/);
  expect(writtenAt(map, "7.25")).toMatch(/^main.ts: .* 7.25$/);
});

test.each(["html", "js1024-shader"])("a lone shader is traced for %s", async (target) => {
  const shader = "void mainImage(out vec4 colour, in vec2 at) {\ncolour = vec4(sin(at.x * 7.25));\n}";
  const map = await mapOf({ "main.glsl": shader }, { target, packer: "plain" });
  expect(writtenAt(map, "7.25")).toBe("main.glsl: colour = vec4(sin(at.x * 7.25");
  expect(map.generated > 200).toBe(target === "html");
});

test("a page's own scripts and those that it loads are traced", async () => {
  const map = await mapOf(
    {
      "index.html": '<p>It\'s here</p><script>\nconsole.log(4321)</script><script src="more.js"></script>',
      "more.js": "console.warn(8765)",
    },
    { target: "html" },
  );
  expect(writtenAt(map, "4321")).toBe("index.html: console.log(4321");
  expect(writtenAt(map, "8765")).toBe("more.js: console.warn(8765");
  expect(map.files).toHaveLength(2);
});

test("without rewrites, a comment costs too", async () => {
  const map = await mapOf({ "main.js": "/* note */alert(1)" }, { rewrite: false });
  expect(costOf(map.files[0], { start: 3, end: 3 })).toBe(10);
});

test("a function that became a timer's string is traced past its escapes", async () => {
  const text = "setInterval(() => {\nconsole.log('\"\\'`\\n', 4321);\n}, 9);";
  const { job, source } = await compile({ "main.js": text });
  const starts = [{ packer: "plain", decisions: { "timer-strings": 1 }, tuning: null }];
  const map = heatMap(source, await job.optimise({ effort: "replay", starts }));
  expect(map.text).toMatch(/^setInterval\(["'`]/);
  expect(writtenAt(map, "4321")).toBe("main.js: console.log('\"\\'`\\n', 4321");
});

test("a shader in plain strings has costs on its own tokens, whatever its quotes and line ends", async () => {
  const map = await mapOf(
    {
      "main.ts": `import { head } from "./head.ts";\r\nconst use = (text: string) => g.shaderSource(g.createShader(1), text);\r
use(head + \`void main() { // Bands.\r\n  gl_FragColor = vec4(fract(dim * 7.25));\r\n}\`);\r
use(\`void main() {\r\n  gl_Position = vec4(\${a.width}.0, floor(3.5 * \${a.height}.0), 0, 1);\r\n}\`);`,
      "head.ts": "export const head: string = 'precision lowp float;\\n\\tuniform float dim;\\n';",
    },
    { target: "js1k-webgl" },
  );
  expect(writtenAt(map, "7.25")).toBe("main.ts:   gl_FragColor = vec4(fract(dim * 7.25");
  expect(writtenAt(map, "floor")).toBe("main.ts:   gl_Position = vec4(${a.width}.0, floor");
  expect(writtenAt(map, "uniform")).toMatch(/^head.ts: .*\\tuniform/);
});
