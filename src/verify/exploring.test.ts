// Faults that only show in one frame, late, or after the right input.
import { afterAll, describe, expect, test } from "vitest";
import { pageSite } from "../../test/support/sites.ts";
import { openVerifier } from "./verifier.ts";

const verifier = openVerifier({ browsers: ["chromium"] });
/** Shaders get as much drawn as there is time for. */
const hasty = openVerifier({ browsers: ["chromium"], seconds: 10 });
afterAll(() => Promise.all([verifier.close(), hasty.close()]));

const siteOf = (code: string, markup = "") =>
  pageSite(
    `<body style=margin:0>${markup}<canvas id=a width=800 height=600></canvas><script>${code}</script>`,
  );

async function differenceOf(
  code: string,
  right: string,
  wrong: string,
  markup?: string,
): Promise<string | undefined> {
  expect(code).toContain(right);
  const verdict = await verifier.verify(siteOf(code, markup), siteOf(code.replace(right, wrong), markup));
  expect(verdict.notes).toEqual([]);
  return verdict.difference?.message;
}

const everyFrame = (body: string, start = `const c = a.getContext("2d")`): string =>
  `${start}; let n = 0; requestAnimationFrame(function draw() { n++; ${body}; requestAnimationFrame(draw) })`;

const shaded = (body: string): string => `const g = a.getContext("webgl"), program = g.createProgram();
  for (const [kind, text] of [[35633, "attribute vec4 p; void main() { gl_Position = p; }"],
    [35632, "precision highp float; uniform float n; void main() { ${body} }"]]) {
    const shader = g.createShader(kind); g.shaderSource(shader, text); g.compileShader(shader); g.attachShader(program, shader);
  }
  g.linkProgram(program); g.useProgram(program); g.bindBuffer(34962, g.createBuffer());
  g.bufferData(34962, new Int8Array([-1, -1, 3, -1, -1, 3]), 35044); g.enableVertexAttribArray(0); g.vertexAttribPointer(0, 2, 5120, false, 0, 0)`;

const DRAW_SHADER = `g.uniform1f(g.getUniformLocation(program, "n"), n); g.drawArrays(4, 0, 3)`;

describe("one wrong frame", () => {
  const flat = everyFrame(`c.fillStyle = n == -1 ? "blue" : "red"; c.fillRect(0, 0, 99, 99)`);

  test("of a canvas is caught", async () => {
    expect(await differenceOf(flat, "-1", "333")).toMatch(/^In frame 333 .* other pixels/);
  });

  test("of the page is caught", async () => {
    const code = everyFrame(`score.textContent = n == -1 ? 0 : n`);
    expect(await differenceOf(code, "-1", "333", "<p id=score></p>")).toMatch(/^In frame 333 .*text "333"/);
  });

  test("of WebGL is caught", async () => {
    const code = everyFrame(
      DRAW_SHADER.replace(", n)", ", n == -1 ? 0 : 1)"),
      `a.width = a.height = 99; ${shaded("gl_FragColor = vec4(n, .5, 0, 1);")}`,
    );
    expect(await differenceOf(code, "== -1", "== 333")).toMatch(/^In frame 333 .* WebGL/);
  });

  test("is none if other calls give the same pixels", async () => {
    expect(
      await differenceOf(
        flat,
        "c.fillRect(0, 0, 99, 99)",
        "if (n % 50) c.fillRect(0, 0, 99, 99); else { c.beginPath(); c.rect(0, 0, 99, 99); c.fill() }",
      ),
    ).toBeUndefined();
  });
});

test("a wrong sprite is caught in the frame that first shows it", async () => {
  const start = `const c = a.getContext("2d"), sprite = new OffscreenCanvas(9, 9); sprite.getContext("2d").fillRect(0, 0, 5, 5)`;
  const code = everyFrame(
    "c.clearRect(0, 0, 99, 99); c.fillRect(20, 20, 9, 9); if (n == 444) c.drawImage(sprite, 0, 0)",
    start,
  );
  expect(await differenceOf(code, "5, 5", "5, 6")).toMatch(/^In frame 444 /);
});

test("a wrong note is caught after the first ten seconds", async () => {
  const code = `const sound = new AudioContext(); console.log(1);
    setTimeout(() => { const tone = new OscillatorNode(sound); tone.frequency.value = 300; tone.connect(sound.destination); tone.start() }, 12000)`;
  expect(await differenceOf(code, "300", "301")).toMatch(/^The sound differs from 12\.0\d s on/);
});

test("a shader that is too heavy to draw whole gets a verdict", async () => {
  const body =
    "vec2 z = gl_FragCoord.xy; for (int i = 0; i < 20000; i++) z = sin(z.yx + n); gl_FragColor = vec4(z, .5, 1);";
  const code = everyFrame(DRAW_SHADER, shaded(body));
  expect(await hasty.verify(siteOf(code), siteOf(code))).toMatchObject({
    verified: ["chromium"],
    notes: [expect.stringContaining("too slow to draw whole")],
  });
  const { difference } = await hasty.verify(siteOf(code), siteOf(code.replace("z, .5", "z, .6")));
  expect(difference?.message).toMatch(/WebGL/);
});

test.each([
  ["a key that the program names", `onkeydown = (event) => { if (event.code == "KeyK") secret() }`, ""],
  ["a key by its number", `onkeyup = (event) => { if (event.keyCode == 77) secret() }`, ""],
  [
    "a small button",
    "",
    `<button style="position: fixed; right: 3px; top: 90px; padding: 0" onclick="secret()">?</button>`,
  ],
  [
    "a button below the window",
    "",
    `<button style="position: absolute; top: 1500px" onclick="secret()">?</button>`,
  ],
  [
    "a button that is drawn",
    `a.getContext("2d").fillText("Go", 700, 30); a.onclick = ({ x, y }) => { if (Math.hypot(x - 706, y - 27) < 5) secret() }`,
    "",
  ],
  [
    "a touch",
    `addEventListener("touchend", ({ changedTouches }) => changedTouches[0].pageX && secret())`,
    "",
  ],
  ["the wheel", "onwheel = () => secret()", ""],
  [
    "a gamepad",
    "setInterval(() => navigator.getGamepads()[0]?.buttons.some(({ pressed }) => pressed) && secret(), 16)",
    "",
  ],
])("exploring finds %s", async (_name, listening, markup) => {
  // A long way round, as a game's code is, since little that is left is soon given up.
  const code = `console.log("ready"); function secret() { console.log("right") /* ${"-".repeat(2000)} */ } ${listening}`;
  expect(await differenceOf(code, '"right"', '"wrong"', markup)).toMatch(/console\.log 'right'/);
});

test("the user's own input clicks an element below the window", async () => {
  const markup = `<p id=far style="position: absolute; top: 1500px" onclick="console.log(word)">?</p>`;
  const own = openVerifier({ browsers: ["chromium"], input: ["click #far"], frames: 20 });
  const verdict = await own.verify(siteOf(`word = "right"`, markup), siteOf(`word = "wrong"`, markup));
  await own.close();
  expect(verdict.difference?.message).toMatch(/console\.log 'right'/);
});
