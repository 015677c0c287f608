import { readdirSync, readFileSync } from "node:fs";
import { decode } from "fast-png";
import { join } from "pathe";
import { expect, test } from "vitest";
import { type CaptureOptions, capture } from "../src/compile/capture.ts";
import { bytekiln } from "./support/cli.ts";
import { oneThread } from "./support/compile.ts";
import { folderWith } from "./support/folder.ts";

/** Red once W is held. Green tells the source from a result, which has other names. */
const DEMO = `let red = 0;
onkeydown = ({ code }) => { if (code === "KeyW") red = 255; };
setInterval(function paint() {
  c.fillStyle = \`rgb(\${red} \${new Error().stack.includes("paint") ? 99 : 0} 0)\`;
  c.fillRect(0, 0, 99, 99);
}, 16);`;

test("capture takes the packed file or the source, with the project's input, and writes only its pictures", async () => {
  const folder = folderWith({
    "main.js": DEMO,
    "bytekiln.json": '{"entry":"main.js","input":["wait 1","press w"]}',
  });
  expect((await bytekiln(folder, "capture . --out shots/a.PNG --at 1.5,0.5 --size 40x30")).status).toBe(0);
  expect((await bytekiln(folder, "capture . --out shots/b.png --source --size 40x30")).status).toBe(0);
  const colours = readdirSync(join(folder, "shots")).map((name) => [
    name,
    ...decode(readFileSync(join(folder, "shots", name))).data.subarray(0, 2),
  ]);
  expect(colours).toEqual([
    ["a-0.5s.PNG", 0, 0],
    ["a-1.5s.PNG", 255, 0],
    ["b.png", 255, 99],
  ]);
  expect(readdirSync(folder)).toEqual(["bytekiln.json", "main.js", "shots"]);
});

test("a leap moves the kit's loop on in the source, and is refused for a file that counts frames", async () => {
  const code = `import { loop } from "bytekiln/kit";
    loop((time) => { c.fillStyle = \`rgb(\${time} 0 0)\`; c.fillRect(0, 0, 99, 99); });`;
  const entry = join(folderWith({ "a.js": code }), "a.js");
  const options = { entry, format: "png" as const, at: [200], leap: true, size: { width: 16, height: 16 } };
  const { files } = await capture({ ...options, source: true }, oneThread);
  expect(decode(files[0].bytes).data[0]).toBe(200);
  await expect(capture(options, oneThread)).rejects.toThrow("Add --source");
});

test("capture does not write over a picture that the page uses", async () => {
  const folder = folderWith({ "index.html": "<img src=a.png>", "a.png": "picture" });
  const run = await bytekiln(folder, "capture index.html --target js13k --out a.png");
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("it is one of the inputs") });
});

test.each<[Partial<CaptureOptions>, string]>([
  [{ at: [-1] }, "--at: Expected seconds from 0 to 3600."],
  [{ size: { width: 640, height: Number.NaN } }, "--size: Expected WIDTHxHEIGHT"],
  [{ length: 3 }, "A PNG has no --length"],
  [{ format: "gif", at: [1, 2] }, "just one start"],
  [{ format: "gif", rate: 60 }, "at most 50 frames"],
  [{ format: "webm", length: 600 }, "billion pixels"],
  [{ format: "wav", at: [599], length: 2 }, "first 600 seconds"],
  [{ built: "a.js" }, "exclude each other"],
])("%j is refused", async (options, message) => {
  const entry = join(folderWith({ "a.js": DEMO }), "a.js");
  await expect(capture({ entry, format: "png", source: true, ...options }, oneThread)).rejects.toThrow(
    message,
  );
});
