import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../../test/support/folder.ts";
import { verifyingWith } from "../../test/support/session.ts";
import { compareShaders, faultOf, fragmentPair } from "../../test/support/shaders.ts";
import { build } from "../index.ts";
import { openSession } from "../verify/session.ts";

const INCLUDES = ["distance", "toon"].map((name) =>
  readFileSync(new URL(`${name}.glsl`, import.meta.url), "utf8"),
);

const VALUES: [call: string, value: number][] = [
  ["toSphere(vec3(3, 0, 4), 1.)", 4],
  ["toSphere(vec3(0), 1.)", -1],
  ["toBox(vec3(-4, 6, 1), vec3(1, 2, 3))", 5],
  ["toTube(vec3(3, 4, 99), 2.)", 3],
  ["toRing(vec3(0, 5, 4), 2., 1.)", 4],
  ["toCylinder(vec3(0, 4, -6), 1., 2.)", 5],
  ["melt(1., 3., .5)", 1],
  ["melt(1., 1., 2.)", 0.5],
  ["repeat(-9., 4.)", 1],
  // What lay along x is found along y.
  ["(vec2(0, 1) * rotation(1.5708)).x", 1],
  ["NORMAL_AT(ball, vec3(0, 6, -8)).z", -0.8],
  ["toonBands(UP, vec3(0, .6, .8), 4.)", 0.75],
  ["toonBands(UP, -UP, 4.)", 0.25],
  ["toonHighlight(UP, vec3(.6, .8, 0), vec3(.6, -.8, 0), .01)", 1],
  ["toonHighlight(UP, UP, vec3(.6, -.8, 0), .1)", 0],
  ["toonOutline(UP, -UP, .3)", 1],
  ["toonOutline(UP, vec3(.96, -.28, 0), .3)", 0],
  ["colourWheel(0.).r", 1],
  ["colourWheel(2.283).b", 1],
];

/** Shows a number from -2 to 6 as a grey. */
const showing = (value: string): string => `precision highp float;
  ${INCLUDES.join("")}
  const vec3 UP = vec3(0, 1, 0);
  float ball(vec3 point) { return toSphere(point, 10.); }
  void main() { gl_FragColor = vec4(vec3((${value} + 2.) / 8.), 1); }`;

test("the includes' functions have their values on a GPU", async () => {
  const session = await openSession("chromium");
  onTestFinished(() => session.close());
  const pairs = VALUES.map(([call, value]) => fragmentPair(showing(call), showing(value.toFixed(2))));
  const comparisons = await compareShaders(session, pairs, 1, 1);
  expect(VALUES.filter((_, index) => faultOf(comparisons[index]))).toEqual([]);
});

// The script has a tag of its own beside the kit's.
const DEMO = `import { drawShader, fullScreenShader, loop, webglStage } from "bytekiln/kit";
const stage = webglStage();
const program = fullScreenShader(stage.gl, glsl\`
  #include "bytekiln/kit/screen.glsl"
  #include "bytekiln/kit/toon.glsl"
  void mainImage(out vec4 colour, vec2 pixel) { colour.rgb = colourWheel(pixel.x / iResolution.x * 6. + iTime); }\`);
loop((time) => drawShader(stage, program, time));`;

const platform = verifyingWith({ frames: 8, browsers: ["chromium"] });

test.each(["js1k-webgl", "js1024", "intro"])("a full-screen shader draws on %s", async (target) => {
  const folder = folderWith({ "demo.ts": DEMO });
  const [entry, emitMin] = [join(folder, "demo.ts"), join(folder, "min.js")];
  const { verified } = await build(
    {
      entry,
      emitMin,
      target,
      effort: "quick",
    },
    {},
    platform,
  );
  expect(verified).toEqual(["chromium"]);
  expect(readFileSync(emitMin, "utf8")).not.toMatch(/corner|sizeAndTime|colourWheel|String/);
});
