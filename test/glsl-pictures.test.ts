import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { parseShader } from "../src/embedded/glsl/front/parse.ts";
import { minifyShader } from "../src/embedded/glsl/minify.ts";
import { rewrites } from "../src/embedded/glsl/rewrites/index.ts";
import { ShaderSubject } from "../src/embedded/shader/subject.ts";
import { BROWSER_NAMES } from "../src/platform/verdict.ts";
import { openSession } from "../src/verify/session.ts";
import cases from "./glsl-cases.json" with { type: "json" };
import { fixturesOf } from "./support/shader-fixtures.ts";
import { type Comparison, compareShaders, faultOf, fragmentPair, type Pair } from "./support/shaders.ts";

/** Corners of the language that the generator doesn't write. */
const RARITIES = {
  "prototypes, local structs and array values": `#version 300 es
    precision highp float; out vec4 o; float[2] pair(float); float sum(float a[2]);
    void main() { struct P { float x; vec2 y[2]; } p; p.x = gl_FragCoord.x / 32.; p.y[1].x = sum(pair(p.x));
      float[2] two = pair(p.y[1].x); o = vec4(p.x, p.y[1].x, two[two.length() - 1], 1.0f); }
    float[2] pair(float a) { return float[2](a * .3, a * a); } float sum(float a[2]) { a[0] += a[1]; return a[0]; }`,
  "unsigned hashes and bit casts": `#version 300 es
    precision highp float; precision highp int; layout(location = 0) out vec4 o;
    uint mixed(uint x) { x ^= x >> 16; x *= 0x7feb352dU; x ^= x >> 15u; return x * (0xFFFFFFFFu - 010u); }
    void main() { uvec2 p = uvec2(gl_FragCoord.xy); uint h = mixed(p.x + mixed(p.y)); int low = -2147483647 - 1;
      o = vec4(uintBitsToFloat(h >> 9 | 0x3f800000u) - 1., float(h & 255u) / 255., float(int(h) > low / 2), 1); }`,
  "uniform structs, matrices that aren't square, and modf": `#version 300 es
    precision mediump float; struct Light { vec3 colour; float e; }; uniform Light lights[2]; out vec4 o;
    void main() { float whole; float part = modf(gl_FragCoord.x / 9., whole); mat2x3 m = mat2x3(lights[1].colour, vec3(part));
      o = vec4(m * vec2(lights[0].e, whole * .2), (vec3(.3) * m).y); }`,
  "a dangling else, a do and a switch that falls through": `#version 300 es
    precision highp float; out vec4 o;
    void main() { vec2 p = gl_FragCoord.xy / 32.; o = p.xyxy; int n = 0;
      if (p.x > .3) { for (int i = 0; i < 2; i++) if (p.y > .5) o.x *= .5; } else { o.yz += .1; if (p.y > .9) discard; }
      do { if (++n == 2) continue; o.w *= .9; } while (float(n) < p.x * 5.);
      switch (n) { case 1: o.z = 0.; case 2: float t = o.x; o.y = t * t; break; default: p.x = 0.; } }`,
  "what browsers let through: an overload of mix, and stray commas": `#version 300 es
    precision highp float; out vec4 o; float half_ = (1., .5); float mix(float a) { return a * half_; }
    void main() { vec2 , p = gl_FragCoord.xy / 32.; o = vec4(mix(p.x), mix(p, p.yx, .3), 1); }`,
  "WebGL 1's globals, derivatives and hidden built-ins": `
    #ifdef GL_OES_standard_derivatives
    #extension GL_OES_standard_derivatives : enable
    #endif
    precision mediump float; uniform float time; uniform sampler2D picture; float twice = time * 2., more = twice + 1.;
    float round(float a) { return floor(a + .5); }
    vec4 look(sampler2D from, vec2 at) { float length = at.x; return texture2D(from, at * length); }
    void main() { vec2 p = gl_FragCoord.xy / 32.; twice = p.x; gl_FragData[0] = look(picture, p) * more * .3 + fwidth(round(p.y * 4.)) * twice; }`,
};

function minified(text: string): Pair {
  const { text: result, renamed } = minifyShader({ name: "case", text }, { effort: "quick" });
  return fragmentPair(text, result, renamed);
}

/** Two stages, renamed together. A varying that only one of them uses has to stay in both. */
function linkedPair(): Pair {
  const source = {
    vertex: `attribute vec2 corner; uniform float turn, shade; varying vec2 place; varying float idle, e; invariant gl_Position;
      void main() { place = corner * turn; e = shade; gl_Position = vec4(corner, 0, 1); }`,
    fragment: `precision mediump float; uniform highp float shade; varying vec2 place; varying float idle, e;
      void main() { float spare = idle; gl_FragColor = vec4(fract(place * 3.), shade, e); }`,
  };
  const inputs = Object.entries(source).map(([label, text]) => ({
    label,
    shader: parseShader({ name: label, text }).shader,
  }));
  const renamable = ["corner", "turn", "shade", "place", "idle"];
  const subject = new ShaderSubject(inputs, { renamable });
  const sourceNames = Object.fromEntries(renamable.map((name) => [subject.nameOf(name), name]));
  return { source, result: { vertex: subject.text(0), fragment: subject.text(1), sourceNames } };
}

function marcher(name: string): string {
  const code = readFileSync(new URL(`shaders/${name}.glsl`, import.meta.url), "utf8");
  return `precision highp float; uniform float iTime; uniform vec3 iResolution;
    ${code} void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }`;
}

const named: [string, Pair][] = [
  ...cases.map(({ name, input }): [string, Pair] => [name, minified(input)]),
  ...Object.entries(RARITIES).map(([name, text]): [string, Pair] => [name, minified(text)]),
  ["two shaders of one program link", linkedPair()],
  [
    "the two ray marchers are one picture",
    {
      ...fragmentPair(marcher("marcher"), marcher("marcher-by-hand")),
      uniforms: { iResolution: [32, 32, 1] },
    },
  ],
];

/** The fixtures that fire show that what they expect is right; the others go through every rewrite. */
const fixtures = rewrites.flatMap(({ name }) =>
  fixturesOf(name).map(({ title, input, expected, fires }): [string, Pair] => [
    `${name}: ${title}`,
    fires ? fragmentPair(input, expected) : minified(input),
  ]),
);

describe.each(BROWSER_NAMES)("in %s", (browser) => {
  const all = [...named, ...fixtures];
  let comparisons: Comparison[];
  beforeAll(async () => {
    const session = await openSession(browser);
    comparisons = await compareShaders(
      session,
      all.map(([, pair]) => pair),
    ).finally(() => session.close());
  });

  test.each(all.map(([name], index) => [name, index] as const))("%s", (_, index) => {
    expect(faultOf(comparisons[index]), all[index][1].result.fragment).toBeUndefined();
    if (index < named.length) expect(comparisons[index].colours).toBeGreaterThan(1);
  });
});
