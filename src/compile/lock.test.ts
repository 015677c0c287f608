import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "pathe";
import { expect, test } from "vitest";
import { folderWith } from "../../test/support/folder.ts";
import { NO_CULPRITS } from "../program/avoidance.ts";
import type { Solution } from "../program/optimised.ts";
import { nodeFiles } from "../runtimes/node/files.ts";
import { Lock } from "./lock.ts";

const solution = (name: string): Solution => ({
  packer: "crush",
  decisions: { "name:speed": name },
  tuning: { phrases: ["\ud800", "[\n1]"], rates: [1, 2.5] },
});

function lockFile(text?: string) {
  const path = join(folderWith(text === undefined ? {} : { "bytekiln.lock": text }), "bytekiln.lock");
  return {
    path,
    text: () => readFileSync(path, "utf8"),
    open: (key = "js1024", source = "one") => new Lock(nodeFiles, path, key, source),
  };
}

test("a solution comes back as it was saved, a decision a line", async () => {
  const { open, text } = lockFile();
  expect(await open().load()).toEqual({ starts: [] });
  await open().save(solution("a"), 900, false);
  expect(await open().load()).toEqual({ starts: [solution("a")], size: 900 });
  expect(text()).toMatch(/^ +"name:speed": "a"$/m);
});

test("for one source it only improves, also when builds overlap", async () => {
  const { open } = lockFile();
  const [slow, fast] = [open(), open()];
  await slow.load();
  await fast.save(solution("a"), 890, false);
  await slow.save(solution("b"), 900, false);
  expect((await open().load()).starts).toEqual([solution("a")]);
  await slow.save(solution("c"), 880, false);
  expect((await open().load()).starts).toEqual([solution("c")]);
});

test("builds that save in the same instant lose no record, and keep the smallest", async () => {
  const { open, path } = lockFile();
  await Promise.all([
    ...[880, 890, 900].map((size) => open().save(solution(`${size}`), size, false)),
    open("intro").save(solution("other"), 700, false),
  ]);
  expect([(await open().load()).size, (await open("intro").load()).size]).toEqual([880, 700]);
  expect(readdirSync(dirname(path))).toEqual(["bytekiln.lock"]);
});

test("after an edit it is used with a notice, and replaced even by a larger result", async () => {
  const { open } = lockFile();
  await open().save(solution("a"), 900, false);
  const edited = open("js1024", "two");
  expect(await edited.load()).toEqual({ starts: [solution("a")], notice: expect.stringContaining("older") });
  await edited.save(solution("b"), 950, false);
  expect(await edited.load()).toEqual({ starts: [solution("b")], size: 950 });
});

test("a build with other options starts from the plain one and leaves it alone", async () => {
  const { open } = lockFile();
  await open().save(solution("a"), 900, false);
  const hashed = open("js1024 --allow hash");
  expect((await hashed.load()).starts).toEqual([solution("a")]);
  await hashed.save(solution("b"), 850, false);
  expect((await open().load()).starts).toEqual([solution("a")]);
  expect((await open("intro").load()).starts).toEqual([]);
});

test.each(["", "{", "null", '{"format":1,"builds":{"js1024":{"size":"x"}}}', "[".repeat(100_000)])(
  "a damaged lock gets a notice and is set aside, not lost (%#)",
  async (damaged) => {
    const { open, path } = lockFile(damaged);
    expect(await open().load()).toEqual({ starts: [], notice: expect.stringContaining("damaged") });
    await open().save(solution("a"), 900, false);
    expect(readFileSync(`${path}.damaged`, "utf8")).toBe(damaged);
    expect(await open().load()).toEqual({ starts: [solution("a")], size: 900 });
  },
);

test("a newer lock is neither used nor changed", async () => {
  const { open, text } = lockFile('{"format":2}');
  expect(await open().load()).toEqual({ starts: [], notice: expect.stringContaining("newer") });
  await open().save(solution("a"), 900, false);
  expect(text()).toBe('{"format":2}');
});

test("a merge conflict is settled by keeping the smaller side", async () => {
  const [ours, theirs] = [lockFile(), lockFile()];
  await ours.open().save(solution("a"), 900, false);
  await theirs.open().save(solution("b"), 890, false);
  const conflict = `<<<<<<< HEAD\n${ours.text()}=======\n${theirs.text()}>>>>>>> seed-2\n`;
  writeFileSync(ours.path, `\ufeff${conflict.replaceAll("\n", "\r\n")}`);
  expect((await ours.open().load()).starts).toEqual([solution("a"), solution("b")]);
  await ours.open().save(solution("c"), 895, false);
  expect(ours.text()).toBe(theirs.text());
  expect(existsSync(`${ours.path}.damaged`)).toBe(false);
});

test("a record that knows of a culprit beats a smaller one that doesn't, in a merge and from another build", async () => {
  const story = { difference: "", browsers: [], isOurs: true, cost: 20, seenIn: "" };
  const wary = { ...solution("a"), avoided: { ...NO_CULPRITS, rewrites: ["inline"], ...story } };
  const [ours, theirs] = [lockFile(), lockFile()];
  await ours.open().save(wary, 900, false);
  await theirs.open().save(solution("b"), 880, false);
  const merged = lockFile(`<<<<<<< ours\n${theirs.text()}=======\n${ours.text()}>>>>>>> theirs\n`);
  for (const { open } of [ours, merged]) {
    await open().save(solution("c"), 870, false);
    await open("js1024", "edited").save(solution("d"), 860, false);
    expect(await open().load()).toEqual({ starts: [wary], size: 900 });
  }
});
