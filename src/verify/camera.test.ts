import { ALL_FORMATS, BufferSource, Input } from "mediabunny";
import { afterAll, expect, test } from "vitest";
import { pageSite } from "../../test/support/sites.ts";
import type { Pixels } from "../platform/film.ts";
import { openCamera } from "./camera.ts";

const camera = await openCamera();
afterAll(() => camera.close());

const size = { width: 64, height: 48 };
const siteOf = (code: string) => pageSite(`<body><script>${code}</script>`);
const colourOf = ({ data }: Pixels): number[] => [...data.subarray(0, 4)];

/** Red is the time in tenths of a second, green counts frames, and blue counts clicks. */
const COUNTER = `let frames = 0, clicks = 0;
onclick = () => clicks++;
requestAnimationFrame(function draw(time) {
  document.body.style.background = \`rgb(\${time / 100} \${++frames} \${clicks})\`;
  requestAnimationFrame(draw);
});`;

/** From a click: a level of 0.25 from Web Audio for seconds 1 to 65, and a looping file of half a second at 0.5 and half of silence. */
const MUSIC = `onclick = () => {
  const context = new AudioContext(), level = new ConstantSourceNode(context, { offset: 0.25 });
  level.connect(context.destination);
  level.start(1);
  level.stop(65);
  const file = "RIFF\\x64\\x1f\\0\\0WAVEfmt \\x10\\0\\0\\0\\x01\\0\\x01\\0\\x40\\x1f\\0\\0\\x40\\x1f\\0\\0\\x01\\0\\x08\\0data\\x40\\x1f\\0\\0";
  const audio = new Audio("data:audio/wav;base64," + btoa(file + "\\xc0".repeat(4000) + "\\x80".repeat(4000)));
  audio.play();
  audio.loop = true;
  setTimeout(() => (audio.volume = 0.5), 63000);
  setTimeout(() => audio.pause(), 67000);
};`;

test("pictures are taken at their moments, after one click, at the size asked for", async () => {
  const pictures = await camera.pixels(siteOf(COUNTER), { moments: [0, 1, 3], size, scale: 0.5 });
  expect(pictures.map(colourOf)).toEqual([
    [0, 1, 0, 255],
    [10, 60, 1, 255],
    [30, 180, 1, 255],
  ]);
  expect(pictures[0]).toMatchObject({ width: 32, height: 24 });
});

test("a leap skips frames, but no input", async () => {
  const [picture] = await camera.pixels(siteOf(COUNTER), {
    moments: [20],
    size,
    leap: true,
    input: ["click", "wait 5", "click"],
  });
  expect(colourOf(picture)).toEqual([200, 6, 2, 255]);
});

test("after a leap, a timer has drawn the new time", async () => {
  const code =
    "setInterval(() => (document.body.style.background = `rgb(${performance.now() / 100} 0 0)`), 16)";
  const pictures = await camera.pixels(siteOf(code), { moments: [5, 20], size, leap: true });
  expect(pictures.map(({ data }) => data[0])).toEqual([50, 200]);
});

test("a WAV mixes Web Audio and audio elements, past a minute", async () => {
  const levelsOf = async (from: number, length: number, moments: number[]) => {
    const { files, notices } = await camera.record(siteOf(MUSIC), {
      format: "wav",
      at: [from],
      length,
      size,
    });
    const wav = Buffer.from(files[0].bytes);
    expect(notices).toEqual([]);
    expect([wav.readUInt32LE(24), wav.readUInt32LE(40), wav.length]).toEqual([
      48_000,
      length * 192_000,
      44 + length * 192_000,
    ]);
    return moments.map(
      (seconds) => Math.round(wav.readInt16LE(44 + (seconds - from) * 192_000) / 1638.4) / 20,
    );
  };
  expect(await levelsOf(0, 2, [0, 0.25, 0.75, 1.25, 1.75])).toEqual([0, 0.5, 0, 0.75, 0.25]);
  expect(await levelsOf(61.5, 7, [61.75, 62.25, 63.25, 65.25, 65.75, 67.25])).toEqual([
    0.25, 0.75, 0.5, 0.25, 0, 0,
  ]);
});

test("a GIF loops, and its delays add up to its length", async () => {
  const { files } = await camera.record(siteOf(COUNTER), { format: "gif", length: 0.2, rate: 30, size });
  const gif = Buffer.from(files[0].bytes).toString("latin1");
  expect(gif).toMatch(/^GIF89a@.0.*NETSCAPE2\.0.*;$/s);
  const delays = gif
    .split("\x21\xf9\x04")
    .slice(1)
    .map((block) => block.charCodeAt(1));
  expect(delays).toEqual([3, 4, 3, 3, 4, 3]);
});

test.each([
  ["with its sound", COUNTER + MUSIC, ["vp9", "opus"]],
  ["of a silent demo", COUNTER, ["vp9"]],
])("a WebM %s", async (_kind, code, codecs) => {
  const { files } = await camera.record(siteOf(code), {
    format: "webm",
    length: 1,
    rate: 5,
    size: { width: 65, height: 49 },
  });
  const tracks = await new Input({
    source: new BufferSource(files[0].bytes),
    formats: ALL_FORMATS,
  }).getTracks();
  expect(tracks.map(({ codec }) => codec)).toEqual(codecs);
  expect((await tracks[0].computePacketStats()).packetCount).toBe(5);
  for (const track of tracks) expect(await track.computeDuration()).toBeCloseTo(1, 1);
});

test("silence, an error and a missing element are told of", async () => {
  const recipe = { format: "wav", length: 1, size, input: ["click #absent"] } as const;
  await expect(camera.record(siteOf("broken()"), recipe)).rejects.toThrow(
    /no sound from 0 to 1 s.*"#absent".*broken is not defined/,
  );
});

test("a demo that never returns is given up", async () => {
  const impatient = await openCamera(undefined, 1);
  const pictures = impatient.pixels(siteOf("setTimeout(() => { for (;;); }, 99)"), { moments: [1], size });
  await expect(pictures).rejects.toThrow("Look for an endless loop").finally(impatient.close);
});
