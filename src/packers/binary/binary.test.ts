import { describe, expect, test } from "vitest";
import { compile } from "../../../test/support/compile.ts";
import { jobFor, packWith } from "../../../test/support/packing.ts";
import { sprites } from "../../../test/support/png.ts";
import { sessionForTests } from "../../../test/support/session.ts";
import { BROWSER_NAMES } from "../../platform/verdict.ts";
import { Random } from "../../search/random.ts";
import { targets } from "../../targets/index.ts";
import { PAUSE } from "../page/staging.ts";
import { recompressPng } from "../png/recompress.ts";
import { loadContexts } from "./contexts.ts";
import { filesIn } from "./files.ts";
import { htmlBytePackers, introBytePackers, zipBytePackers } from "./packers.ts";

/** Records of seven bytes, each field of which moves a little from the last record's, as in a level. */
function level(count: number, seed = 1): Buffer {
  const random = new Random(seed);
  const fields = [0, 9, 50, 3, 3, 200, 1];
  const next = (): number[] =>
    fields.map((_, index) => (fields[index] ^= Number(random.chance(0.2)) << random.below(3)));
  return Buffer.from(Array.from({ length: count }, next).flat());
}

const noise = (size: number): Buffer => {
  const random = new Random(size);
  return Buffer.from(Array.from({ length: size }, () => random.below(256)));
};
const base64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");
const address = (bytes: Uint8Array): string => `data:;base64,${base64(bytes)}`;
const [plain, mixed] = zipBytePackers;

test("a decoder that runs after the page has loaded takes no page whose microtasks need their turn", () => {
  const jobWith = (markup: string) => ({
    ...jobFor(`fetch("${address(level(400))}")`),
    page: { doctype: "", markup, markupAfter: "", handlers: [], ids: [], assets: {} },
  });
  for (const packer of [htmlBytePackers[0], introBytePackers[0]]) {
    expect(packer.open(jobWith("<p>"))).toBeDefined();
    expect(packer.open(jobWith(`<script src=${PAUSE}></script>`))).toBeUndefined();
  }
});

test.each([
  ["one file", `fetch("${address(level(400))}")`],
  [
    "a file twice, and another of its shape",
    `f("${address(level(300))}",'${address(level(300, 2))}',\`${address(level(300))}\`)`,
  ],
  [
    "bare base64 without its padding, and one within another",
    `atob("${base64(level(400)).replace(/=+$/, "")}"),"${address(level(120))}"`,
  ],
  ["a text that is hard to quote", `"é\\\`\${'</script>\ud800~1,",f("${address(level(400))}")`],
])("gives back %s, in the size that it promised", (_name, text) => {
  for (const packer of zipBytePackers) {
    const job = jobFor(text);
    const { file, promised, costs } = packWith(packer, job, packer === plain ? new Random(1) : undefined);
    expect(file.length).toBe(promised);
    expect(packer.unpack(file, job)).toBe(text);
    expect([costs.length, costs.every((cost) => cost >= 0)]).toEqual([text.length, true]);
  }
});

test("passes over noise, letters that are no base64, and a text with a placeholder of its own", () => {
  expect(mixed.open(jobFor(`f("${address(noise(3000))}")`))).toBeUndefined();
  expect(filesIn(`"${[...level(400)].map((byte) => "abcdefg"[byte % 7]).join("")}"`, [])).toEqual([]);
  expect(plain.open(jobFor(`f("~3,4~","${address(level(400))}")`))?.exact()).toBe(Infinity);
});

test("finds the length of a record, and takes no damaged contexts from a lock", () => {
  expect(filesIn(address(level(400)), [])[0].row).toBe(7);
  expect(loadContexts(["1 row", ""])).toEqual(["1 row", ""]);
  for (const saved of [[], ["constructor"], [1], "1", null]) expect(loadContexts(saved)).toBeUndefined();
});

test("stores a picture's pixels only if it is told that nothing reads the file", () => {
  const picture = recompressPng(sprites(96));
  expect(filesIn(address(picture), [])[0].bytes).toEqual(picture);
  expect(filesIn(address(picture), [base64(picture)])[0].bytes.length).toBeGreaterThan(96 ** 2);
});

const LEVEL = level(500);
const GAME = {
  "index.html": `<!doctype html><canvas id=c></canvas><script>
    const sum = (bytes) => bytes.reduce((hash, byte) => (hash * 31 + byte) | 0, 0);
    const sheet = new Image();
    sheet.onload = async () => {
      const context = c.getContext("2d");
      context.drawImage(sheet, 0, 0);
      console.log(sum(context.getImageData(0, 0, 64, 64).data), sum(await (await fetch("level")).bytes()));
    };
    sheet.src = "sheet.png";
  </script>`,
  "sheet.png": sprites(64),
  level: LEVEL,
};
const PAGE_TARGETS = targets
  .filter(({ takesPages, extension }) => takesPages && extension !== ".cmd")
  .map(({ name }) => name);

describe.each(BROWSER_NAMES)("in %s", async (browser) => {
  const session = await sessionForTests(browser);

  test.each(browser === "firefox" ? ["js13k"] : PAGE_TARGETS)(
    "%s has a game's level and picture",
    async (target) => {
      const { job, source, optimised } = await compile(GAME, { target, packer: "mix" });
      const { logs } = await session.replay(job.target.hostSource(source), { frames: 5 });
      expect(logs).toEqual([expect.stringMatching(/^-?\d{5,} -?\d{5,}$/)]);
      const packer = target === "brotli" ? "brotli" : "deflate";
      const other = browser === "firefox" ? [] : [(await compile(GAME, { target, packer })).optimised];
      for (const { solution, packed } of [optimised, ...other]) {
        expect(solution.packer).toContain("bytes");
        expect((await session.replay(job.target.hostFile(packed.file), { frames: 5 })).logs).toEqual(logs);
      }
    },
  );
});
