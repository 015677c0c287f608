import { readdirSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { folderWith } from "../../test/support/folder.ts";
import { pageSite } from "../../test/support/sites.ts";
import type { Site } from "../platform/site.ts";
import type { BrowserName } from "../platform/verdict.ts";
import { js1kWebgl } from "../targets/js1k-webgl.ts";
import { js1024 } from "../targets/js1024.ts";
import type { Target } from "../targets/target.ts";
import { GifWriter } from "./film-formats.ts";
import { openVerifier } from "./verifier.ts";

const verifier = openVerifier({ frames: 12 });
afterAll(() => verifier.close());
afterEach(() => vi.unstubAllEnvs());

const sourceOf = (code: string, target: Target = js1024) =>
  target.hostSource({ code, kind: "script", hot: [] });
const resultOf = (code: string, target: Target = js1024) => target.hostFile(new TextEncoder().encode(code));

async function differenceOf(source: Site, result: Site, browser: BrowserName = "chromium") {
  const verdict = await verifier.verify(source, result, [browser]);
  expect(verdict.notes).toEqual([]);
  expect(verdict.verified).toEqual(verdict.difference ? [] : [browser]);
  return verdict.difference?.message;
}

/** Uses every sense of the replay, and every source of chance that it has to pin down. */
const DEMO = `
let hue = 0, sound;
class Node {}
onclick = (event) => {
  sound = new AudioContext();
  const tone = sound.createOscillator();
  tone.frequency.value = 440;
  tone.connect(sound.destination);
  tone.start();
  b.append(Object.assign(d.createElement("p"), { textContent: "clicked at " + event.timeStamp }));
};
onkeydown = (event) => console.log(event.code, crypto.getRandomValues(new Uint8Array(1))[0]);
setTimeout(() => { /* late */ }, 20000);
setInterval(() => {
  c.fillStyle = \`hsl(\${hue += 7} 80% 50%)\`;
  c.fillRect(Math.random() * 700, Date.now() % 500, 40, 40);
  c.strokeRect(performance.now(), sound?.currentTime * 99, 9, 9);
}, 16);`;

const SHADER_DEMO = `
const program = g.createProgram();
for (const [kind, text] of [
  [g.VERTEX_SHADER, "attribute vec4 place; void main() { gl_Position = place; }"],
  [g.FRAGMENT_SHADER, "precision highp float; void main() { gl_FragColor = vec4(gl_FragCoord.xy / 800., .5, 1); }"],
]) {
  const shader = g.createShader(kind);
  g.shaderSource(shader, text);
  g.compileShader(shader);
  g.attachShader(program, shader);
}
g.linkProgram(program);
g.useProgram(program);
g.bindBuffer(g.ARRAY_BUFFER, g.createBuffer());
g.bufferData(g.ARRAY_BUFFER, new Int8Array([-1, -1, 3, -1, -1, 3]), g.STATIC_DRAW);
g.enableVertexAttribArray(0);
g.vertexAttribPointer(0, 2, g.BYTE, false, 0, 0);
requestAnimationFrame(() => g.drawArrays(g.TRIANGLES, 0, 3));`;

describe.each(["chromium", "firefox"] as const)("in %s", (browser) => {
  test("a faithful result passes", async () => {
    expect(
      await differenceOf(sourceOf(DEMO), resultOf(DEMO.replaceAll("hue", "h")), browser),
    ).toBeUndefined();
  });

  test.each([
    ["one wrong constant", "+= 7", "+= 8", /frame 1 .* a canvas has other pixels/],
    ["one dropped call", "c.strokeRect", "void ", /a canvas has other pixels/],
    ["one late exception", "/* late */", "null.x", /the source has none, the result has 1 TypeError/],
    ["a wrong pitch", "440", "441", /The sound differs from 0\.0\d s on/],
  ])("%s is caught", async (_name, right, wrong, message) => {
    expect(await differenceOf(sourceOf(DEMO), resultOf(DEMO.replace(right, wrong)), browser)).toMatch(
      message,
    );
  });

  test("WebGL may be off by 2 of 255 and no more", async () => {
    const withBlue = (blue: string) =>
      differenceOf(
        sourceOf(SHADER_DEMO, js1kWebgl),
        resultOf(SHADER_DEMO.replace(".5", blue), js1kWebgl),
        browser,
      );
    expect(await withBlue(".506")).toBeUndefined();
    expect(await withBlue(".52")).toMatch(/WebGL canvas has pixels that are off by up to [56] of 255/);
  });

  test("a page that unpacks itself starts at the same time as its source", async () => {
    const code = `document.body.append(document.createElement("canvas"), "text");
      setInterval(() => console.log(performance.now()), 50); missing()`;
    const head = (length: number) =>
      `<canvas hidden></canvas><body onload="fetch('').then(r=>r.blob()).then(b=>new Response(b.slice(${length}).stream().pipeThrough(new DecompressionStream('deflate-raw'))).text()).then(eval)"><!--`;
    const file = Buffer.concat([Buffer.from(head(head(100).length)), deflateRawSync(code)]);
    const source = pageSite(`<body><script>${code}</script>`);
    expect(await verifier.verify(source, pageSite(file, "disk-with-access"), [browser])).toMatchObject({
      verified: [browser],
      thrown: { message: expect.stringMatching(/^ReferenceError: missing is not defined/), frame: 0 },
    });
  });
});

describe("differences", () => {
  test.each([
    ["a text in the page", "clicked at", "clicked on", /the source's page has 'text "clicked at/],
    [
      "an extra element",
      "tone.start();",
      "tone.start(); b.append(new Image);",
      /where the result's has '<img>'/,
    ],
    [
      "a stored value",
      "tone.start();",
      "tone.start(); localStorage.best = 1;",
      /the result has localStorage\["best"\] '1' in frame 2/,
    ],
    ["a log line", "event.code", "event.keyCode", /console.log 'ArrowRight \d+' in frame 2.*'39 \d+'/],
  ])("in %s are caught", async (_name, right, wrong, message) => {
    expect(await differenceOf(sourceOf(DEMO), resultOf(DEMO.replace(right, wrong)))).toMatch(message);
  });

  test.each([
    ["a part of the canvas", "c.clearRect(0, 0, 5, a.height)", ""],
    ["a moved canvas", "c.save(); c.translate(50, 0); c.clearRect(0, 0, a.width, a.height); c.restore()", ""],
    ["a canvas whose colour lasts", "c.clearRect(0, 0, a.width, a.height)", "if (!x) c.fillStyle = 'red'"],
  ])("between a reset and clearing %s are caught", async (_name, clearing, after) => {
    const demo = (start: string) =>
      `let x = 0; setInterval(() => { ${start}; c.fillRect(x++ % 99, 9, 5, 5) }, 16)`;
    expect(
      await differenceOf(sourceOf(demo(`${clearing}; ${after}`)), resultOf(demo(`a.width |= 0; ${after}`))),
    ).toMatch(/other pixels/);
  });

  test("in the history are caught", async () => {
    const code = 'c.fillRect(0, 0, 9, 9); history.pushState(0, "", "#a")';
    expect(await differenceOf(sourceOf(code), resultOf(code.replace("push", "replace")))).toMatch(
      /History.pushState/,
    );
  });

  test("in the file of an audio element are caught", async () => {
    const code = `new Audio("data:audio/wav;base64,UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQ8AAAA" + "gICA".repeat(5)).play()`;
    expect(await differenceOf(sourceOf(code), resultOf(code.replace("gICA", "gICB")))).toMatch(
      /The sound differs/,
    );
  });

  test("in a sound that the program has rendered are caught, and the order of its sums is free", async () => {
    const code = `const studio = new OfflineAudioContext(1, 88200, 44100), mix = new GainNode(studio, { gain: 0.02 });
      mix.connect(studio.destination);
      for (let voice = 1; voice < 40; voice++) {
        const tone = new OscillatorNode(studio, { frequency: 55 * voice });
        tone.connect(mix);
        tone.start();
      }
      studio.startRendering().then((buffer) => {
        const audio = new AudioContext(), source = new AudioBufferSourceNode(audio, { buffer });
        source.connect(audio.destination);
        source.start();
      })`;
    expect(await differenceOf(sourceOf(code), resultOf(code))).toBeUndefined();
    expect(await differenceOf(sourceOf(code), resultOf(code.replace("55", "56")))).toMatch(
      /The sound differs/,
    );
  });

  test("in an audio element's volume while it plays are caught", async () => {
    const code = `const tune = new Audio("data:audio/wav;base64,UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQ8AAAA" + "gICA".repeat(5));
      tune.loop = true; tune.play(); setTimeout(() => { tune.volume = 0.5 }, 50)`;
    expect(await differenceOf(sourceOf(code), resultOf(code.replace("0.5", "0.4")))).toMatch(
      /The sound differs/,
    );
  });

  test("in names are caught, and short ones that do the same are free", async () => {
    const named = (inSheet: string, inPage: string, path: string) =>
      pageSite(
        `<style>.${inSheet}:hover{color:red}</style><body><script>document.body.innerHTML = '<p class=${inPage}>a<svg><path d="${path}"/>'</script>`,
      );
    const source = named("danger", "danger", "M 0.50 0 a 1 1 0 0 1 0.50 2");
    expect(await differenceOf(source, named("e", "e", "M.5 0a1 1 0 01.5 2"))).toBeUndefined();
    expect(await differenceOf(source, named("e", "t", "M.5 0a1 1 0 01.5 2"))).toMatch(/class="danger"/);
    expect(await differenceOf(source, named("e", "e", "M.5 0a1 1 0 00.5 2"))).toMatch(/<path d=/);
  });

  test("in a style sheet are caught, and its spelling is free", async () => {
    const styled = (rule: string) => pageSite(`<style>p{${rule}}</style><p>text`);
    expect(await differenceOf(styled("color: #ff0000;"), styled("color:red"))).toBeUndefined();
    expect(await differenceOf(styled("color: #ff0000;"), styled("color:tan"))).toMatch(/<p> looks/);
  });

  test("in an alpha count only as far as it is drawn", async () => {
    const styled = (colour: string) => pageSite(`<style>p{color:${colour}}</style><p>text`);
    expect(await differenceOf(styled("rgba(0,0,0,.777)"), styled("#000000c6"), "firefox")).toBeUndefined();
    expect(await differenceOf(styled("rgba(0,0,0,.777)"), styled("#000000c7"), "firefox")).toMatch(
      /<p> looks/,
    );
  });

  test("include packed bytes that show as text", async () => {
    const page = (junk: string) => pageSite(`<body><script>console.log(1)</script>${junk}`);
    expect(await differenceOf(page(""), page("x9#k"))).toMatch(
      /nothing where the result's has 'text "x9#k"'/,
    );
  });

  test("on a canvas that a file from disk has tainted are caught", async () => {
    const drawnAt = (left: number) =>
      pageSite(
        `<canvas id=view></canvas><img src=dot.svg onload="view.getContext('2d').drawImage(this, left, 0)"><script>left = ${left}</script>`,
        "disk",
        { "dot.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>` },
      );
    expect(await differenceOf(drawnAt(0), drawnAt(0))).toBeUndefined();
    expect(await differenceOf(drawnAt(0), drawnAt(1))).toMatch(/the window looks different/);
    // At no place nothing is drawn, so only the source's canvas is tainted.
    expect(await differenceOf(drawnAt(0), drawnAt(Number.NaN))).toMatch(/the window looks different/);
  });
});

test("a bootstrap's own timers don't shift the program's time", async () => {
  const code = "(function step() { console.log(performance.now()); setTimeout(step) })()";
  const result = resultOf(`requestAnimationFrame(() => setTimeout(${JSON.stringify(code)}, 9))`);
  expect(await differenceOf(sourceOf(code), result)).toBeUndefined();
});

describe("no answer", () => {
  async function noteFor(source: Site, chosen = verifier): Promise<string> {
    const verdict = await chosen.verify(source, source, ["chromium"]);
    expect(verdict).toMatchObject({ verified: [], notes: [expect.any(String)] });
    expect(verdict.difference).toBeUndefined();
    return verdict.notes[0];
  }

  test("for a source that shows nothing", async () => {
    expect(await noteFor(sourceOf("let unused = 1"))).toMatch(/nothing to compare/);
    expect(await noteFor(sourceOf("engine.start()"))).toMatch(/nothing but an error.*engine is not defined/);
  });

  test("for a source that differs from itself", async () => {
    const code = `console.log(URL.createObjectURL(new Blob).slice(-12))`;
    expect(await noteFor(sourceOf(code))).toMatch(/differs from itself/);
  });

  test("for a page with an iframe", async () => {
    expect(await noteFor(pageSite("<p>text<iframe></iframe>"))).toMatch(/iframe/);
  });

  test("with a browser that does not start", async () => {
    vi.stubEnv("BYTEKILN_CHROMIUM", process.execPath);
    const broken = openVerifier();
    expect(await noteFor(sourceOf(DEMO), broken)).toMatch(/^Not verified in chromium: .*[^\n]\.$/);
    await broken.close();
  });

  test("for a source that hangs, which leaves nothing behind", async () => {
    const temporary = folderWith({});
    vi.stubEnv("TMPDIR", temporary);
    const impatient = openVerifier({ patience: 1 });
    expect(await noteFor(sourceOf("for (;;);"), impatient)).toMatch(
      /source was still running after 1 second/,
    );
    await impatient.close();
    expect(readdirSync(temporary)).toEqual([]);
  });
});

test("an element with its own `getAttribute` is compared by its real attributes", async () => {
  const page = (place: string) =>
    pageSite(`<script>customElements.define("x-box", class extends HTMLElement { getAttribute() { return {} } })</script>
      <x-box place=${place}>box</x-box>`);
  expect(await differenceOf(page("1"), page("1"))).toBeUndefined();
  expect(await differenceOf(page("1"), page("2"))).toContain("place");
});

test("a shuffle by `sort` draws the same numbers, however hot the engine finds it", async () => {
  const shuffles = `
    const shuffle = () => { let calls = 0; [1, 2, 3, 4, 5, 6, 7, 8].sort(() => (calls++ % 3) - 1); return calls };
    const counts = new Set();
    setInterval(() => { for (let turn = 0; turn < 20000; turn++) counts.add(shuffle()); console.log(counts.size) }, 16)`;
  expect(
    await differenceOf(sourceOf(shuffles), resultOf("setInterval(() => console.log(1), 16)")),
  ).toBeUndefined();
});

test("a GIF that the result meets at another picture is no difference", async () => {
  const gif = new GifWriter(1);
  for (const shade of [0, 255])
    gif.add({ width: 1, height: 1, data: Uint8ClampedArray.of(shade, 0, 0, 255) });
  const files = { "fire.gif": gif.finish() };
  const pageWith = (code: string) =>
    pageSite(`<img src=fire.gif width=99><script>console.log(1);${code}</script>`, "http", files);
  // It takes real time, but none on the virtual clock.
  const dawdles = "requestAnimationFrame(() => { for (let turn = 0; turn < 1e9; turn++); })";
  const { verified, notes } = await verifier.verify(pageWith(""), pageWith(dawdles), ["chromium"]);
  expect(verified).toEqual(["chromium"]);
  expect(notes.filter((note) => !note.includes("screenshots differ"))).toEqual([]);
});

test("a sprite that is never shown is compared on its sheet", async () => {
  const withSecond = (colour: string) => `
    const sheet = d.createElement("canvas"), pen = sheet.getContext("2d");
    pen.fillRect(0, 0, 8, 8);
    pen.fillStyle = "${colour}";
    pen.fillRect(8, 0, 8, 8);
    c.drawImage(sheet, 0, 0, 8, 8, 0, 0, 8, 8)`;
  expect(await differenceOf(sourceOf(withSecond("red")), resultOf(withSecond("#f00")))).toBeUndefined();
  expect(await differenceOf(sourceOf(withSecond("red")), resultOf(withSecond("tan")))).toMatch(
    /other pixels/,
  );
});
