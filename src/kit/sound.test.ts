import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../test/support/folder.ts";
import { sessionForTests } from "../../test/support/session.ts";
import { pageSite } from "../../test/support/sites.ts";
import { build } from "../index.ts";
import { type Replay, SAMPLE_SCALE } from "../replay/protocol.ts";
import { bytebeat, floatbeat, levelOf, mixThree, mixTwo, signedBytebeat } from "./sound.ts";
import { interleavedWavStart, interleavedWavUri, wavStart, wavUri } from "./wav.ts";

const RATES = [8000, 11025, 16000, 22050, 32000, 44100, 48000, 96000];

async function readWav(uri: string): Promise<{ rate: number; samples: number[] }> {
  const file = Buffer.from(await (await fetch(uri)).arrayBuffer());
  const rate = file.readUInt32LE(24);
  expect(file.toString("latin1", 0, 4) + file.toString("latin1", 8, 16)).toBe("RIFFWAVEfmt ");
  expect([16, 20, 22, 32, 34].map((at) => file.readUInt16LE(at))).toEqual([16, 1, 1, 1, 8]);
  expect([4, 28, 40].map((at) => file.readUInt32LE(at))).toEqual([file.length - 8, rate, file.length - 44]);
  return { rate, samples: [...file.subarray(44)] };
}

test("each format gives a byte with silence at 128", () => {
  expect([0, 128, 255.9, 256, -1].map(bytebeat)).toEqual([0, 128, 255, 0, 255]);
  expect([0, -128, 127, 128].map(signedBytebeat)).toEqual([128, 0, 255, 0]);
  expect([0, -1, 0.5, 1, 9, -9, Number.NaN].map(floatbeat)).toEqual([128, 0, 192, 255, 255, 0, 128]);
  expect([0, 128, 192].map(levelOf)).toEqual([-1, 0, 0.5]);
});

test("a mix stays in its voices' range", () => {
  expect([mixTwo(255, 255), mixTwo(-1, 0), mixThree(255, 255, 255), mixThree(0, 0, 9)]).toEqual([
    255, -0.5, 255, 3,
  ]);
});

test.each(RATES)("a WAV at %i Hz holds every byte", async (rate) => {
  const uri = wavUri(wavStart(rate, 256), 256, (sample) => sample + 0.5);
  expect(await readWav(uri)).toEqual({ rate, samples: [...Array(256).keys()] });
});

test("a header survives bytes that mean something in an address", async () => {
  for (const character of "\t\n\r #%?\\") {
    const length = character.charCodeAt(0);
    expect((await readWav(wavUri(wavStart(8000, length), length, () => 32))).samples).toHaveLength(length);
  }
});

test("interleaved voices take turns at three times their rate", async () => {
  const start = interleavedWavStart(8000, 2);
  const uri = interleavedWavUri(
    start,
    2,
    (sample) => sample,
    (sample) => 100.5 + sample,
    (sample) => 255 - sample,
  );
  expect(await readWav(uri)).toEqual({ rate: 24000, samples: [128, 0, 100, 255, 1, 101, 254] });
});

describe.each(["chromium", "firefox"] as const)("in %s", async (browser) => {
  const session = await sessionForTests(browser);

  /** The replay clicks in its second frame. */
  async function play(program: string, frames: number): Promise<Replay> {
    const folder = folderWith({ "main.ts": `import * as kit from "bytekiln/kit";${program}` });
    const [entry, out] = [join(folder, "main.ts"), join(folder, "page.html")];
    await build({
      entry,
      out,
      target: "html",
      packer: "plain",
      rewrite: false,
      verify: false,
      budget: 99999,
    });
    return session.replay(pageSite(readFileSync(out)), { frames });
  }

  test("a WAV waits for the click, and its clock loops with it", async () => {
    const { logs, errors } = await play(
      `const music = kit.playUri(kit.wavUri(kit.wavStart(8000, 4000), 4000, (t) => kit.bytebeat(t * 4)));
      for (const delay of [1, 333, 733]) setTimeout(() => console.log(music.currentTime.toFixed(1)), delay);`,
      50,
    );
    expect({ logs, errors }).toEqual({ logs: ["0.0", "0.3", "0.2"], errors: [] });
  });

  test("Web Audio loops the levels, and its clock runs on", async () => {
    const { logs, errors, tracks } = await play(
      `kit.startOnClick(() => {
        const music = kit.playLevels(8000, 4000, (t) => (t < 2000 ? 0.5 : -0.25));
        setTimeout(() => console.log(music.currentTime.toFixed(1)), 700);
      });`,
      50,
    );
    expect({ logs, errors }).toEqual({ logs: ["0.7"], errors: [] });
    const [{ sampleRate, channels }] = tracks;
    const heard = Buffer.from(channels[0], "base64");
    const levelAt = (time: number): number =>
      heard.readInt16LE(Math.round(time * sampleRate) * 2) / SAMPLE_SCALE;
    expect([0.1, 0.4, 0.6].map(levelAt)).toEqual([0.5, -0.25, 0.5].map((level) => expect.closeTo(level, 2)));
  });
});
