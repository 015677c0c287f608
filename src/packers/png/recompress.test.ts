import { encode } from "fast-png";
import { expect, onTestFinished, test } from "vitest";
import { chunk, looseFile, sprites } from "../../../test/support/png.ts";
import { BROWSER_NAMES } from "../../platform/verdict.ts";
import { Random } from "../../search/random.ts";
import { openSession } from "../../verify/session.ts";
import { joinBytes, toUtf8 } from "../bytes.ts";
import { chunksOf, long } from "./chunks.ts";
import { readPicture } from "./picture.ts";
import { recompressPng } from "./recompress.ts";
import { storedPngs } from "./stored.ts";

const wave = (x: number, y: number, levels: number): number => ((x * x + 3 * y * (x + 1)) >> 2) % levels;
const grey = (level: number): number[] => [level, level, level];
const GAMMA = chunk("gAMA", ...long(70000));
const PRIMARIES = chunk("cHRM", ...[31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000].flatMap(long));
const SIZE = 24;

/** With the colour type that it should get, and the chunks that it should keep. */
const FILES: [string, Uint8Array, number, string][] = [
  ["black and white", looseFile(SIZE, [8, 6], (x, y) => [...grey(255 * wave(x, y, 2)), 255]), 0, ""],
  [
    "grey with a clear level",
    looseFile(SIZE, [8, 4], (x, y) => [85 * wave(x, y, 4), wave(x, y, 4) === 1 ? 0 : 255]),
    0,
    "tRNS",
  ],
  [
    "colours under zero alpha",
    looseFile(SIZE, [8, 6], (x, y) => [50 * wave(x, y, 4), 9, 200, wave(x, y, 4) > 1 ? 0 : 128]),
    3,
    "PLTE tRNS",
  ],
  [
    "a gradient with a clear colour",
    looseFile(SIZE, [8, 6], (x, y) => (x === y ? [1, 2, 3, 0] : [9 * x, 7 * y, x + y, 255])),
    2,
    "tRNS",
  ],
  [
    "a key colour",
    looseFile(SIZE, [8, 2], (x, y) => [60 * wave(x, y, 4), 1, 2], [chunk("tRNS", 0, 60, 0, 1, 0, 2)]),
    3,
    "PLTE tRNS",
  ],
  [
    "16 bits that are 8",
    looseFile(SIZE, [16, 0], (x, y) => [17 * wave(x, y, 16), 17 * wave(x, y, 16)]),
    0,
    "",
  ],
  [
    "grey under a colour space",
    looseFile(SIZE, [8, 2], (x, y) => grey(85 * wave(x, y, 4)), [GAMMA, PRIMARIES, chunk("tEXt", 65, 0, 66)]),
    0,
    "gAMA cHRM",
  ],
  [
    "colours under a colour space",
    looseFile(SIZE, [8, 2], (x, y) => [60 * wave(x, y, 4), 99, 20], [GAMMA, PRIMARIES]),
    3,
    "gAMA cHRM PLTE",
  ],
  [
    "sRGB beside a gamma",
    looseFile(SIZE, [8, 2], (x, y) => [60 * wave(x, y, 4), 99, 20], [GAMMA, chunk("sRGB", 0)]),
    3,
    "gAMA sRGB PLTE",
  ],
  [
    "grey under a profile for colours",
    looseFile(SIZE, [8, 2], (x, y) => grey(85 * wave(x, y, 4)), [chunk("cICP", 12, 13, 0, 1)]),
    3,
    "cICP PLTE",
  ],
  [
    "interlaced",
    encode(
      {
        width: SIZE,
        height: SIZE,
        channels: 1,
        data: Uint8Array.from({ length: SIZE ** 2 }, (_, at) => 85 * wave(at % SIZE, at >> 4, 4)),
      },
      { interlace: "Adam7" },
    ),
    0,
    "",
  ],
];

test.each(FILES)("%s", (_name, file, type, kept) => {
  const smaller = recompressPng(file);
  expect(smaller.length).toBeLessThan(file.length);
  expect(smaller[25]).toBe(type);
  expect(
    chunksOf(smaller)
      ?.slice(1, -1)
      .map(({ type }) => type)
      .join(" "),
  ).toBe(kept);
  expect(readPicture(smaller)?.pixels).toEqual(readPicture(file)?.pixels);
});

test("noise of two colours takes about a bit a pixel", () => {
  const random = new Random(1);
  const smaller = recompressPng(looseFile(64, [8, 2], () => [99 * random.below(2), 0, 0]));
  expect(smaller.length).toBeLessThan(64 ** 2 / 8 + 150);
});

const plain = sprites(SIZE);

test.each([
  ["animated", looseFile(SIZE, [8, 0], () => [0], [chunk("acTL", ...long(2), ...long(0))])],
  ["of 16 true bits", looseFile(SIZE, [16, 0], (x) => [x, 1])],
  ["with an index past its palette", looseFile(SIZE, [8, 3], (x) => [x % 2], [chunk("PLTE", 1, 2, 3)])],
  ["with a gamma after its palette", looseFile(SIZE, [8, 3], () => [0], [chunk("PLTE", 1, 2, 3), GAMMA])],
  ["with too few pixels", looseFile(SIZE, [8, 6], () => [1, 2, 3])],
  ["with a chunk that has to be understood", looseFile(SIZE, [8, 0], () => [0], [chunk("CgBI", 0)])],
  ["cut short", plain.subarray(0, -16)],
  ["with a wrong checksum", joinBytes(plain.subarray(0, 29), [0, 0, 0, 0], plain.subarray(33))],
  ["that is no PNG", toUtf8("GIF89a")],
])("a file %s stays as it is", (_name, file) => {
  expect(recompressPng(file)).toBe(file);
});

/** Logs a hash of each picture as a canvas has it, and as WebGL has it with nothing multiplied or converted. */
const VIEWER = `const hash = (bytes) => bytes.reduce((sum, byte) => (sum * 31 + byte) | 0, 7);
const gl = new OffscreenCanvas(1, 1).getContext("webgl");
onload = () => { for (const image of document.images) {
  const context = new OffscreenCanvas(${SIZE}, ${SIZE}).getContext("2d");
  context.drawImage(image, 0, 0);
  const texels = new Uint8Array(4 * ${SIZE} ** 2);
  if (gl) {
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.readPixels(0, 0, ${SIZE}, ${SIZE}, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  }
  console.log(hash(context.getImageData(0, 0, ${SIZE}, ${SIZE}).data), hash(texels));
} }`;

test.each(BROWSER_NAMES)("%s shows the same pixels, deflated or stored", async (browser) => {
  const session = await openSession(browser);
  onTestFinished(() => session.close());
  const hashesOf = async (change: (file: Uint8Array) => Uint8Array): Promise<string[]> => {
    const images = FILES.map(
      ([, file]) => `<img src="data:image/png;base64,${Buffer.from(change(file)).toString("base64")}">`,
    );
    const bytes = toUtf8(`${images.join("")}<script>${VIEWER}</script>`);
    return (await session.replay({ via: "http", files: { "index.html": { bytes } } }, { frames: 1 })).logs;
  };
  const given = await hashesOf((file) => file);
  expect(new Set(given).size).toBeGreaterThan(FILES.length - 3);
  expect(await hashesOf(recompressPng)).toEqual(given);
  expect(await hashesOf((file) => storedPngs(file, 9999)[0].bytes)).toEqual(given);
});
