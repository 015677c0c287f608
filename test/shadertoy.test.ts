import { join } from "node:path";
import { encode } from "fast-png";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { build } from "../src/compile/build.ts";
import { compilerFor } from "../src/compile/compiler.ts";
import { referenceSite } from "../src/compile/reference.ts";
import type { Site } from "../src/platform/site.ts";
import type { Compiler } from "../src/program/compiler.ts";
import type { Source } from "../src/program/program.ts";
import { compileInput } from "../src/replay/input-script.ts";
import { loadSource } from "../src/source/load.ts";
import { html } from "../src/targets/html.ts";
import { findMismatch } from "../src/verify/compare.ts";
import { openSession } from "../src/verify/session.ts";
import { openVerifier } from "../src/verify/verifier.ts";
import { oneThread } from "./support/compile.ts";
import { type Contents, folderWith } from "./support/folder.ts";
import { sessionForTests } from "./support/session.ts";

const session = await sessionForTests();

const entryOf = (contents: Contents): string => join(folderWith(contents), Object.keys(contents)[0]);
const load = (contents: Contents, target = "html"): Promise<Source> =>
  loadSource(entryOf(contents), oneThread, { target });

const image = (colour: string, above = ""): string =>
  `${above}\nvoid mainImage(out vec4 colour, in vec2 at) { colour = ${colour}; }`;
const fetched = (channel: number, at = "at"): string => `texelFetch(iChannel${channel}, ivec2(${at}), 0)`;

/** In the API's manner, where buffers A to D are 257 to 260. */
const input = (channel: number, ctype: string, id = 0, sampler = {}, src = ""): object => ({
  channel,
  ctype,
  id,
  src,
  sampler: { filter: "linear", wrap: "clamp", vflip: "true", ...sampler },
});
const tab = (type: string, code: string, inputs: object[] = [], id = 37): object => ({
  type,
  name: type === "buffer" ? `Buffer ${"ABCD"[id - 257]}` : type,
  code,
  inputs,
  outputs: [{ id, channel: 0 }],
});
const exported = (...renderpass: object[]): Contents => ({
  "toy.json": JSON.stringify({ Shader: { renderpass } }),
});

/** Its top row is 10 20 30 and 40 50 60, and its bottom row 70 80 90 and 100 110 120. */
const PICTURE = encode({
  width: 2,
  height: 2,
  channels: 3,
  data: Uint8Array.from({ length: 12 }, (_, index) => 10 * index + 10),
});

const READ_CORNER = `{
  const context = new OffscreenCanvas(8, 8).getContext("2d");
  context.drawImage(document.querySelector("canvas"), 0, 0);
  context.getImageData(0, 7, 1, 1).data.join();
}`;

/** The pixel at the bottom left of an 8 x 8 window in frame 5, which is the sixth. */
function cornerOf(site: Site, steps: string[]): Promise<unknown> {
  return session.visit(site, { size: { width: 8, height: 8 } }, async ({ ask, page, errors }) => {
    await ask("begin", 0, compileInput(steps).cues);
    while ((await ask("roll", 5, false)) < 5);
    return errors[0] ?? page.evaluate(READ_CORNER);
  });
}

const COUNTER = image(`${fetched(0)} + 1.`, '#iChannel0 "self"');

const PICTURES: [name: string, Contents, corner: number[], input?: string[]][] = [
  [
    "a tab reads this frame of the buffers before it, and the last of the others",
    exported(
      tab("image", image(`vec4(${fetched(0)}.xy, ${fetched(3)}.x, 0) / UNIT`), [
        input(0, "buffer", 257),
        input(3, "buffer", 258),
      ]),
      tab("common", "#define UNIT 255.\nuniform sampler2D first;"),
      tab("buffer", image(`vec4(iFrame * 10, ${fetched(1)}.x, 0, 0)`), [input(1, "buffer", 258)], 257),
      tab("buffer", image("texelFetch(first, ivec2(at), 0) + 1."), [input(0, "buffer", 257)], 258),
    ),
    [50, 41, 51],
  ],
  [
    "the site's own export, with a grey texture, a flipped one and a channel that is not wired",
    {
      "toy.json": `\ufeff${JSON.stringify([
        {
          renderpass: [
            tab(
              "image",
              image(
                `vec4(${fetched(0)}.x + ${fetched(0)}.y, ${fetched(1)}.y, (${fetched(2)}.w + iChannelResolution[1].x) / 255., 0)`,
              ).replaceAll("\n", "\r\n"),
              [
                {
                  channel: 0,
                  type: "texture",
                  id: "4dXGzn",
                  filepath: "/media/a/a.png",
                  sampler: { vflip: "false" },
                },
                {
                  channel: 1,
                  type: "texture",
                  id: "other",
                  filepath: "/media/a/a.png",
                  sampler: { vflip: "true" },
                },
                input(3, "webcam"),
              ],
            ),
          ],
        },
      ])}`,
      "a.png": PICTURE,
    },
    [10, 80, 3],
  ],
  [
    "each pass has its own wrapping and filter of a buffer, and mipmaps are made",
    {
      "main.glsl": image(
        `vec4(texture(iChannel0, vec2(-.1, 0)).x, ${fetched(7)}.xy, 0) / 255.`,
        '#iChannel0 "file://ramp.glsl"\n#iChannel0::WrapMode "Clamp"\n#iChannel7 "file://lib/mean.glsl"',
      ),
      "ramp.glsl": "#define mainImage(O, U) O.x += U.x * 20.",
      "lib/mean.glsl": image(
        "vec4(textureLod(iChannel1, at, 3.).x, textureLod(iChannel1, vec2(-.1, 0), 0.).x, 0, 0)",
        '#include "wires.glsl"',
      ),
      "lib/wires.glsl":
        '#iChannel1 "../ramp.glsl"\n#iChannel1::MinFilter "NearestMipMapNearest"\n#iChannel1::MagFilter "Nearest"',
    },
    [10, 80, 150],
  ],
  [
    "a `main` of its own with no precision may read itself, by the older names",
    {
      "main.glsl": `#iChannel0 "file://self"
        #iUniform color3 tint = color3(1, 2, 3) in { 0, 9 } step 1
        void main() { gl_FragColor = texture2D(iChannel0, gl_FragCoord.xy / iResolution.xy) + vec4(tint, 0) / 255.; }`,
    },
    [6, 12, 18],
  ],
  [
    "the keyboard tells what is down, just pressed and toggled",
    {
      "main.glsl": `#iChannel0 "keys.glsl"\nout vec4 shown;\nvoid main() { shown = ${fetched(0, "gl_FragCoord")}; }`,
      "keys.glsl": image(
        `${fetched(0)} + vec4(${fetched(1, "65, 0")}.x + 10. * ${fetched(1, "65, 1")}.x, ${fetched(1, "65, 2")}.x, isKeyReleased(Key_A), 0) / 255.`,
        '#iChannel0 "self"\n#iChannel1 "keyboard"\n#iKeyboard',
      ),
    },
    [12, 4, 1],
    ["hold a 0.034"],
  ],
  [
    "a pixel that the image discards stays as it was",
    {
      "main.glsl":
        "void mainImage(out vec4 c, vec2 at) { if (iFrame > 2) discard; c = vec4(iFrame) / 255.; }",
    },
    [2, 2, 2],
  ],
  [
    "a click clears the buffers and starts the sound's clock",
    {
      "main.glsl": image(
        `vec4(${fetched(0)}.x, iFrame, iTime * 60., 0) / 255.`,
        '#iChannel0 "count.glsl"\n#pragma sound_seconds 1\nvec2 mainSound(float time) { return vec2(0); }',
      ),
      "count.glsl": COUNTER,
    },
    // The click comes between frames 1 and 2.
    [4, 3, 4],
    ["click"],
  ],
  [
    "twigl's last frame, counter and helpers",
    {
      "main.glsl":
        "float s=3.;o=texture(b,FC.xy/r)+vec4(f,s,hsv(2./3.,1.,(vec2(1,0)*rotate2D(-PI/2.)).y).z,0)/255.;",
    },
    [21, 18, 6],
  ],
];

const compilerOf = (source: Source): Compiler =>
  compilerFor(source, html, { rewrite: true, keep: [], allow: [], disable: [] });
const OTHER_WRAPPER = { "wrappers linking": 1, "wrappers passes": 1, "wrappers sound": 1 };

test.each(PICTURES)("%s, in our player and in the plain one", async (_name, contents, corner, steps = []) => {
  const source = await load(contents);
  const sites = [html.hostSource(source), referenceSite(html, source)];
  if (source.code.includes("framebufferTexture2D"))
    sites.push(
      html.hostSource({ ...source, kind: "script", code: compilerOf(source).open(OTHER_WRAPPER).print() }),
    );
  for (const site of sites) expect(await cornerOf(site, steps)).toBe([...corner, 255].join());
});

test("twigl's noises have the values that twigl draws", async () => {
  const code =
    "o.xyz=.5+.5*vec3(snoise2D(vec2(3.3,-7.1)),snoise3D(vec3(3.3,-7.1,.4)),snoise4D(vec4(3.3,-7.1,.4,9.6)));";
  expect(await cornerOf(html.hostSource(await load({ "a.glsl": code })), [])).toBe("166,119,128,255");
});

describe("a build", () => {
  const verifier = openVerifier({ frames: 6, browsers: ["chromium"] });
  afterAll(() => verifier.close());
  const platform = { ...oneThread, openVerifier: async () => ({ ...verifier, close: async () => {} }) };

  const TOY = {
    "main.glsl": image(`${fetched(0)} / 9.`, '#iChannel0 "count.glsl"\n#include "sound.glsl"'),
    "count.glsl": COUNTER,
    "sound.glsl": `#pragma sound_seconds 6.5
      vec2 mainSound(int number, float time) { return vec2(time / 8., number % 100 < 50 ? .5 : -.5); }`,
  };

  test("plays mainSound in stereo, past its first square, when a script says so", async () => {
    const script =
      'import { draw, play } from "./main.glsl";\nconst clock = play();\nsetInterval(() => draw(clock.currentTime), 16);';
    const entry = entryOf({ "demo.js": script, ...TOY });
    const built = await build({ entry, target: "html", frozen: true, budget: 4096 }, platform);
    expect(built).toMatchObject({ verified: ["chromium"], reach: { unreached: [] } });
    const site = html.hostFile(await oneThread.files.read(built.out));
    const sound = await session.visit(
      site,
      { size: { width: 8, height: 8 }, setup: { soundSeconds: 7 } },
      async ({ ask }) => {
        await ask("begin", 0, []);
        await ask("roll", 420, true);
        return ask("mixDown", 6, 7);
      },
    );
    const { samples = "", sampleRate = 0 } = sound ?? {};
    const levels = new Int16Array(Uint8Array.from(Buffer.from(samples, "base64")).buffer);
    const at = (seconds: number, side: number): number =>
      levels[2 * Math.round(seconds * sampleRate) + side] / 2 ** 15;
    expect(at(0.25, 0)).toBeCloseTo(6.25 / 8, 2);
    expect(at(0.25, 1)).toBeCloseTo(0.5, 1);
    expect(at(0.75, 0)).toBe(0);
  });

  test("may round its sound differently in Firefox, but not play another pitch", async () => {
    const withPitch = async (pitch: string): Promise<Site> => {
      const sound = `#pragma sound_seconds 1\nvec2 mainSound(float time) { return vec2(sin(time * ${pitch})); }`;
      return html.hostSource(await load({ "a.glsl": image("vec4(1)", sound) }));
    };
    const [source, rounded, other] = await Promise.all(["2000.", "2000.01", "2001."].map(withPitch));
    const firefox = await openSession("firefox");
    onTestFinished(firefox.close);
    const [expected, ...results] = await Promise.all(
      [source, rounded, other].map((site) => firefox.replay(site, { frames: 2, soundSeconds: 1 })),
    );
    expect(results.map((result) => findMismatch(expected, result)?.message)).toEqual([
      undefined,
      "The sound differs: in frame 2, a buffer has other samples.",
    ]);
  });

  test("can try each other wrapper, which sounds and looks the same", async () => {
    const source = await load({ ...TOY, "sound.glsl": TOY["sound.glsl"].replace("6.5", "0.1") });
    const writer = compilerOf(source).open({});
    const trials = writer.trials().filter(({ key }) => key in OTHER_WRAPPER);
    const texts = [writer.print()];
    for (const trial of trials) {
      writer.attempt(trial);
      texts.push(writer.print());
    }
    expect(new Set(texts).size).toBe(4);
    expect(writer.save()).toMatchObject(OTHER_WRAPPER);
    expect(texts.join()).not.toContain("bytekiln");
    const code = `${writer.print()};onclick()`;
    const reference = source.code.concat("\nonclick()");
    const { difference } = await verifier.verify(
      html.hostSource({ ...source, code: reference }),
      html.hostSource({ ...source, kind: "script", code }),
    );
    expect(difference).toBeUndefined();
  });

  test("is compared with the plain player, so a fault in our own is caught", async () => {
    const source = await load(TOY);
    const faulty = html.hostSource({ ...source, code: source.code.replace("frame % 2", "1") });
    const { difference } = await verifier.verify(referenceSite(html, source), faulty);
    expect(difference?.message).toMatch(/a WebGL canvas has pixels that are off/);
  });
});

test("only what is used gets into the script", async () => {
  const { code } = await load(
    exported(
      tab("image", image(fetched(0)), [
        input(0, "buffer", 257),
        input(1, "buffer", 258),
        input(2, "keyboard"),
      ]),
      tab("buffer", image("vec4(at, 0, 0)"), [], 257),
      tab("buffer", image("unreadBuffer"), [], 258),
    ),
  );
  expect(code).toContain("createFramebuffer");
  expect(code).not.toMatch(/unreadBuffer|keydown|texParameteri|activeTexture|Audio|mouse/);
  expect((await load({ "a.glsl": "o+=hsv(t,1.,1.).xyzz;" })).code).not.toMatch(/rotate|noise|Framebuffer/);
});

const wired = (line: string): Contents => ({ "a.glsl": image("texture(iChannel0, at)", line) });
const reading = (...given: Parameters<typeof input>): Contents =>
  exported(tab("image", image("vec4(iChannelResolution[1], 1)"), [input(...given)]));

test.each<[Contents, string, string?]>([
  [reading(1, "cubemap"), "toy.json#image.glsl:2: `iChannel1` of image is a cubemap, which is not supported"],
  [reading(1, "musicstream"), "is a SoundCloud stream"],
  [
    reading(1, "texture", 5, {}, "/media/a/8d.jpg"),
    "Save https://www.shadertoy.com/media/a/8d.jpg beside toy.json",
  ],
  [
    exported(tab("image", image("tint")), tab("common", "\n\nvec4 tint = oops;")),
    "toy.json#common.glsl:3: `oops`",
  ],
  [{ "a.json": '{"name": "demo"}' }, "not a shader that Shadertoy exported: renderpass is missing"],
  [{ "a.json": "[{}, {}]" }, "holds 2 shaders"],
  [wired('#iChannel0 "file://song.mp3"'), "a.glsl:1: `iChannel0` is audio/mpeg, which is not supported"],
  [wired('#iChannel0 "https://example.com/a.png"'), "is on the network"],
  [wired('#iChannel0 "b.glsl"'), "b.glsl, but there is no such file"],
  [wired('#iChannel0::WrapMode "repeat"'), "a.glsl:1: WrapMode is one of Repeat, Clamp, Mirror"],
  [wired('#iVertex "v.glsl"'), "`#iVertex` asks for a vertex shader of your own"],
  [
    { "a.glsl": image("texture2D(iChannel0, at)", '#iChannel0 "self"') },
    "`iChannel0` needs WebGL 2 here",
    "js1k-webgl",
  ],
  [
    { "a.glsl": image("vec4(1)", "vec2 mainSound(float t) { return vec2(iTime); }") },
    "a.glsl:1: `mainSound` is computed ahead",
  ],
  [
    { "a.glsl": image("vec4(1)", "vec2 mainSound(float t) { return vec2(t); }") },
    "can't play",
    "js1024-shader",
  ],
  [{ "a.glsl": "\no+=FC/q;" }, "a.glsl:2: `q` is not declared"],
  [{ "a.glsl": "o0=FC;" }, "`o0` is not declared"],
  [{ "a.glsl": "float twice(float o) { return o + o; }" }, "The shader has no `void main()`"],
])("a refusal names its cause and its place: %#", async (contents, message, target) => {
  const fault = await load(contents, target).then(
    () => "no fault",
    ({ position, message }) => `${position?.file}:${position?.line}: ${message}`,
  );
  expect(fault).toContain(message);
});
