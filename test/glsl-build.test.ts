import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { describe, expect, test } from "vitest";
import { build } from "../src/compile/build.ts";
import type { BuildOptions } from "../src/compile/project.ts";
import { capture } from "../src/index.ts";
import { nodePlatform } from "../src/runtimes/node/index.ts";
import { loadSource } from "../src/source/load.ts";
import { bytekiln } from "./support/cli.ts";
import { compile } from "./support/compile.ts";
import { type Contents, folderWith } from "./support/folder.ts";
import { verifyingWith } from "./support/session.ts";

const chromium = verifyingWith({ frames: 8, browsers: ["chromium"] });
const both = verifyingWith({ frames: 4, browsers: ["chromium", "firefox"] });

async function built(contents: Contents, options: Omit<BuildOptions, "entry">) {
  const folder = folderWith(contents);
  const platform = options.browsers ? chromium : both;
  const [entry, emitMin] = [join(folder, Object.keys(contents)[0]), join(folder, "min.txt")];
  const result = await build({ entry, emitMin, frozen: true, budget: 4096, ...options }, platform);
  return { ...result, text: readFileSync(emitMin, "utf8") };
}

async function faultOf(contents: Contents, target: string): Promise<string> {
  const folder = folderWith(contents);
  const loading = loadSource(join(folder, Object.keys(contents)[0]), nodePlatform(), { target });
  return loading.then(
    () => "no fault",
    ({ message, position }) =>
      `${position?.file.slice(folder.length + 1)}:${position?.line}:${position?.column}: ${message}`,
  );
}

const SCRIPT = `import fragment from "./glow.glsl";
const vertex: string = glsl\`
  attribute vec2 corner;
  varying vec2 place;
  void main() { place = corner; gl_Position = vec4(corner, 0, 1); }\`;
const program = g.createProgram();
for (const [kind, text] of [[g.VERTEX_SHADER, vertex], [g.FRAGMENT_SHADER, fragment]]) {
  const shader = g.createShader(kind);
  g.shaderSource(shader, text);
  g.compileShader(shader);
  g.attachShader(program, shader);
}
g.bindAttribLocation(program, 0, "corner");
g.linkProgram(program);
g.useProgram(program);
g.bindBuffer(g.ARRAY_BUFFER, g.createBuffer());
g.bufferData(g.ARRAY_BUFFER, Int8Array.of(-3, 1, 1, -3, 1, 1), g.STATIC_DRAW);
g.enableVertexAttribArray(0);
g.vertexAttribPointer(0, 2, g.BYTE, false, 0, 0);
const uniform = (name: string) => g.getUniformLocation(program, name);
console.log("the strength is set once");
g.uniform1f(uniform("strength"), 0.8);
g.uniform1f(uniform("weights[1]"), 0.6);
requestAnimationFrame(function frame(now) {
  g.uniform1f(uniform("seconds"), now / 1000);
  g.drawArrays(g.TRIANGLES, 0, 3);
  requestAnimationFrame(frame);
});`;

const GLOW = `precision highp float;
#include "lib/wave.glsl"
uniform float seconds, strength, weights[2];
varying vec2 place;
void main() { gl_FragColor = vec4(wave(place.x + seconds), wave(place.y) * strength, weights[1], 1); }`;

const WAVE = "float wave(float angle) { return .5 + .5 * sin(angle * 5.); }";

const toy = (colour: string, before = ""): string => `${before}
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 uv = fragCoord / iResolution.xy;
  fragColor = vec4(${colour}, 0);
}`;

test("a script and its shaders are built as one, and renamed where that is provable", async () => {
  const { text, verified, functions } = await built(
    { "demo.ts": SCRIPT, "glow.glsl": GLOW, "lib/wave.glsl": WAVE },
    { target: "js1k-webgl" },
  );
  expect(verified).toEqual(["chromium", "firefox"]);
  expect(text).not.toMatch(/seconds|weights|corner|place|wave/);
  expect(text.match(/.{4}strength/g)).toEqual(["the strength"]);
  expect(functions.find(({ name }) => name === "wave")?.file).toMatch(/lib\/wave.glsl$/);
});

test("a file that a helper puts a line before is compiled with that line", async () => {
  const script = SCRIPT.replace("shader, text)", 'shader, "#define DIM\\n" + text)');
  const glow = GLOW.replace("void main", "#ifdef DIM\n#define strength (strength * .5)\n#endif\nvoid main");
  const { text } = await built(
    { "demo.ts": script, "glow.glsl": glow, "lib/wave.glsl": WAVE },
    { target: "js1k-webgl", verify: false, packer: "plain" },
  );
  expect(text).not.toMatch(/DIM|wave/);
});

describe("code from Shadertoy", () => {
  const browsers: BuildOptions["browsers"] = ["chromium"];

  test("runs on WebGL 1, with the older name for the time and Shadertoy's macro", async () => {
    const scene = toy(
      "uv, phase + fwidth(uv.x)",
      "#if HW_PERFORMANCE == 1\nfloat phase = .5 + .5 * sin(iGlobalTime);\n#endif",
    );
    const { text, verified } = await built({ "scene.glsl": scene }, { target: "js1k-webgl", browsers });
    expect(verified).toEqual(browsers);
    expect(text).not.toMatch(/iGlobalTime|iResolution|mouse/);
  });

  test("gets the mouse, the frame and WebGL 2 in a page", async () => {
    const scene = toy(
      "abs(uv - iMouse.xy / iResolution.xy), float(iFrame % 7) / 7. + tanh(iMouse.z) * .2 + iTimeDelta",
      "#define iFrame (iFrame * 2)\n#define rgb 3",
    );
    const { text, verified } = await built(
      { "scene.glsl": scene },
      { target: "html", browsers, frozen: false, effort: "quick" },
    );
    expect(verified).toEqual(browsers);
    expect(text).toContain("webgl2");
  });

  test("that stands still is drawn once", async () => {
    const { text, verified } = await built({ "scene.glsl": toy("uv, 1") }, { target: "intro", browsers });
    expect(verified).toEqual(browsers);
    expect(text).not.toContain("requestAnimationFrame");
  });

  test.each([
    ["js1k-webgl", "demo.ts"],
    ["intro", "index.html"],
  ])("is drawn on the clock of a script that imports it, in %s", async (target, entry) => {
    const folder = folderWith({
      "index.html": '<p id="kept"></p><script type="module" src="demo.ts"></script>',
      // The bootstrap has an `a`, a `g` and a `frame` of its own.
      "demo.ts": `import { draw } from "./scene.glsl";
        const [a, g, frame] = [0.2, 0.6, () => { draw(a); draw(g); }];
        ${entry === "index.html" ? 'document.getElementById("kept").id = "found";' : ""}
        setInterval(frame, 16);`,
      "scene.glsl": toy("iTime, iTimeDelta, iMouse.x / iResolution.x"),
    });
    const options = { entry: join(folder, entry), target };
    const { files, notices } = await capture({
      ...options,
      format: "png",
      at: [0.5],
      size: { width: 40, height: 30 },
      input: ["click 160 160"],
    });
    expect(notices).toEqual([]);
    const { data, channels } = decode(files[0].bytes);
    const centre = (15 * 40 + 20) * channels;
    expect([...data.slice(centre, centre + 3)]).toEqual(
      [0.6, 0.4, 0.2].map((level) => Math.round(level * 255)),
    );
  });

  test("is an entry for js1024-shader", async () => {
    const waves = [1, 2, 3, 4, 5, 6].map((count) => `smoothstep(0., 1., sin(uv.x * ${count}.5 + iTime))`);
    const { text, verified, packer, bytes } = await built(
      { "scene.glsl": toy(`uv, (${waves.join(" + ")}) / 6.`) },
      { target: "js1024-shader", browsers },
    );
    expect([verified, packer]).toEqual([browsers, "define"]);
    expect(text).toMatch(/^void mainImage\(out vec4 \w,vec2 \w\)/);
    expect(bytes).toBeLessThan(text.length);
  });
});

test.each([
  [{ "a.glsl": toy("uv, 5 % 2") }, "js1k-webgl", "a.glsl:4:26: The operator `%` needs GLSL ES 3.00"],
  [
    { "a.glsl": toy("texture(iChannel0, uv).rgb") },
    "intro",
    "a.glsl:4:28: `iChannel0` belongs to Shadertoy's channels",
  ],
  [{ "a.glsl": toy("uv, iFrameRate") }, "js1024-shader", "a.glsl:4:24: Shadertoy's `iFrameRate` is neither"],
  [
    { "a.glsl": "#version 300 es\nvoid main(){}" },
    "js1k-webgl",
    "a.glsl:1:1: `#version 300 es` needs WebGL 2",
  ],
  [{ "a.glsl": GLOW, "lib/wave.glsl": WAVE }, "html", "a.glsl:3:15: Nothing supplies `seconds`"],
  [
    { "a.js": 'import text from "./b.glsl"; f(text)', "b.glsl": toy("uv, 1") },
    "intro",
    "Shadertoy code, with no `main`, exports `draw(time)`",
  ],
  [
    { "a.js": 'import { draw } from "./b.glsl"; draw(0)', "b.glsl": toy("uv, 5 % 2") },
    "js1k-webgl",
    "b.glsl:4:26: The operator `%` needs GLSL ES 3.00",
  ],
  [{ "a.glsl": toy("uv, 1") }, "js1024", "which js1024 does not take"],
  [
    { "a.ts": "let a: number;\nconsole.log(glsl`void main() {\n  b; }`)" },
    "html",
    "a.ts:3:3: `b` is not declared",
  ],
  [{ "a.js": "const glsl = String.raw; f(head + glsl`void main() { b; }`)" }, "html", "no fault"],
  [{ "a.js": "f(glsl`${glsl`float b;`} void main() { ${b} }`)" }, "html", "no fault"],
  [
    { "a.js": 'import b from "./b.frag?raw"; f(head + b)', "b.frag": "void main() { b; }" },
    "html",
    "no fault",
  ],
  [{ "a.js": "const glsl = (parts, b) => parts.join(b); f(glsl`not ${b} a shader`)" }, "html", "no fault"],
  [
    { "a.ts": SCRIPT, "glow.glsl": GLOW, "lib/wave.glsl": `\n${WAVE.replace("5.)", "5)")}` },
    "html",
    "lib/wave.glsl:2:54: `*` can't take",
  ],
])("a fault has the author's place: %#", async (contents, target, fault) => {
  expect(await faultOf(contents, target)).toContain(fault);
});

test.each(["", "const glsl = String.raw;"])(
  "tags with holes are compiled as their pieces are: %s",
  async (start) => {
    const code = `${start} const SIZE = 4, part = glsl\`float half_() { return 0.5; } // a part\n\`;
    g.shaderSource(g.createShader(1), glsl\`\${part} void main() { gl_Position = vec4(half_() * \${SIZE}.0); }\`);`;
    const { optimised } = await compile({ "a.js": code }, { target: "js1k-webgl" });
    expect(optimised.text).toContain("void main(){gl_Position=vec4(2);}");
  },
);

describe("bytekiln glsl", () => {
  const files = { "glow.glsl": GLOW, "lib/wave.glsl": WAVE, "bad.glsl": "void main() {\r\n  oops;\r\n}" };

  test("prints the shader, and says what the uniforms are called", async () => {
    const { status, stdout, stderr } = await bytekiln(folderWith(files), "glsl glow.glsl --effort quick");
    expect([status, stdout.includes("seconds"), stdout.includes("place")]).toEqual([0, false, true]);
    expect(stderr).toMatch(/seconds is now \w,/);
  });

  test("keeps the interface, and writes a file", async () => {
    const folder = folderWith(files);
    expect((await bytekiln(folder, "glsl glow.glsl --keep-interface --out small.glsl")).status).toBe(0);
    expect(readFileSync(join(folder, "small.glsl"), "utf8")).toMatch(/^[^\n]*seconds[^\n]*}$/);
  });

  test.each([
    ["bad.glsl", "bad.glsl:2:3: `oops` is not declared."],
    ["glow.glsl --out lib/wave.glsl", "it is one of the inputs"],
    ["glow.glsl --effort much", "--effort"],
  ])("refuses %s", async (words, message) => {
    const { status, stderr } = await bytekiln(folderWith(files), `glsl ${words}`);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
