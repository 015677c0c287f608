import { spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  watch,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "pathe";
import { expect, onTestFinished, test } from "vitest";
import { writeWhole } from "../src/runtimes/node/write-whole.ts";
import { Random } from "../src/search/random.ts";
import { bytekiln, CLI, start, startCli } from "./support/cli.ts";
import { DEMO } from "./support/demo.ts";
import { type Contents, folderWith } from "./support/folder.ts";
import { needsPosix } from "./support/posix.ts";

const QUICK = "build . --effort quick --jobs 1";
const BUILD = `${QUICK} --no-verify`;
const SMALL = "c.fillRect(1, 2, 30, 40)";

const project = (code: string, more: Contents = {}): string =>
  folderWith({ "bytekiln.json": '{"entry":"main.ts","out":"o.js"}', "main.ts": code, ...more });
const read = (folder: string, name: string): string => readFileSync(join(folder, name), "utf8");
const written = (folder: string): string[] => [read(folder, "o.js"), read(folder, "bytekiln.lock")];
const namesIn = (folder: string): string[] => readdirSync(folder).sort();
const BUILT_NAMES = ["bytekiln.json", "bytekiln.lock", "main.ts", "o.js"];

test("a build that is killed leaves its output and its lock whole, old or new, and nothing else", async () => {
  const folder = project(SMALL);
  await bytekiln(folder, BUILD);
  const old = written(folder);
  writeFileSync(join(folder, "main.ts"), `${SMALL}; c.fill()`);
  const began = performance.now();
  await bytekiln(folder, BUILD);
  const duration = performance.now() - began;
  const fresh = written(folder);

  // Chance would seldom hit the writes, so most kills wait for the folder's first, second or later change.
  const random = new Random(1);
  for (const changes of [0, 0, 1, 3, 6]) {
    writeFileSync(join(folder, "o.js"), old[0]);
    writeFileSync(join(folder, "bytekiln.lock"), old[1]);
    const { child, finished } = startCli(folder, BUILD);
    let seen = 0;
    const watcher = watch(folder, () => ++seen === changes && child.kill("SIGKILL"));
    if (changes === 0) setTimeout(() => child.kill("SIGKILL"), random.fraction() * duration);
    await finished;
    watcher.close();
    for (const [index, text] of written(folder).entries()) expect([old[index], fresh[index]]).toContain(text);
    await expect.poll(() => namesIn(folder), { timeout: 60_000 }).toEqual(BUILT_NAMES);
  }
  expect((await bytekiln(folder, BUILD)).status).toBe(0);
});

test("a write keeps a link and a mode, and clears away only what an ended process left", async () => {
  needsPosix();
  const [abandoned, busy] = [spawnSync("true").pid, process.pid].map((id) => `.bytekiln-${id}-0.partial`);
  const folder = folderWith({ real: "old", [abandoned]: "", [busy]: "" });
  chmodSync(join(folder, "real"), 0o640);
  symlinkSync("real", join(folder, "link"));
  await writeWhole(join(folder, "link"), "new");
  expect(read(folder, "real")).toBe("new");
  expect(lstatSync(join(folder, "link")).isSymbolicLink()).toBe(true);
  expect(statSync(join(folder, "real")).mode & 0o777).toBe(0o640);
  expect(namesIn(folder)).toEqual([busy, "link", "real"]);
});

test("two builds of one folder at once both succeed, and the lock keeps the smaller", async () => {
  const folder = project(DEMO);
  const runs = await Promise.all(
    [1, 2].map((seed) => bytekiln(folder, `${BUILD} --json --seed ${seed} --emit-min ${seed}.txt`)),
  );
  expect(runs).toMatchObject([{ status: 0 }, { status: 0 }]);
  const sizes = runs.map(({ stdout }) => JSON.parse(stdout).bytes);
  expect(sizes).toContain(statSync(join(folder, "o.js")).size);
  const replayed = JSON.parse((await bytekiln(folder, `${BUILD} --json --frozen`)).stdout);
  expect(replayed.notices).toEqual([]);
  expect(replayed.bytes).toBe(Math.min(...sizes));
  expect(namesIn(folder)).toEqual(["1.txt", "2.txt", ...BUILT_NAMES]);
});

test("a disk that fills up in the middle of a write leaves the old file, and a message", async () => {
  needsPosix();
  const folder = project(`console.log("${"long ".repeat(999)}")`, { "o.js": "earlier" });
  // As on a full disk, the first write is cut short and only the next one fails.
  const words = [
    "-c",
    'ulimit -f 1 && exec "$@"',
    "sh",
    process.execPath,
    CLI,
    ...`${BUILD} --packer plain --no-rewrite`.split(" "),
  ];
  const run = await start(folder, "sh", words).finished;
  expect(run).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Can't write .*o\.js: file too large/),
  });
  expect(read(folder, "o.js")).toBe("earlier");
  expect(namesIn(folder)).toEqual(["bytekiln.json", "main.ts", "o.js"]);
});

/** Code for a thread, which runs `fault` as it is about to answer a task. */
function onReply(fault: string): string {
  return `const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function (message, ...rest) {
      if (message.taskId !== undefined) ${fault};
      postMessage.call(this, message, ...rest);
    }`;
}

test.each([
  ["as it starts", "throw new Error('broken thread')", 70, "broken thread"],
  ["in a task", onReply("process.exit(9)"), 70, "ended with status 9"],
  ["of a lack of memory", onReply("for (const all = []; ; ) all.push([all.length])"), 2, "ran out of memory"],
])("a search thread that dies %s ends the build with a message", async (_when, fault, status, message) => {
  const preload = `if (!require("node:worker_threads").isMainThread) { ${fault} }`;
  const folder = project(SMALL, { "o.js": "earlier", "fault.cjs": preload });
  const run = await bytekiln(folder, BUILD, {
    NODE_OPTIONS: "--require ./fault.cjs --max-old-space-size=100",
  });
  expect(run).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(read(folder, "o.js")).toBe("earlier");
});

test("a source that there is no memory for is refused at once", async () => {
  const folder = project("c.fillRect(1,2,3,4);".repeat(50_000));
  const run = await bytekiln(folder, BUILD, { NODE_OPTIONS: "--max-old-space-size=100" });
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("out of memory") });
});

test("with no browser the file is written, and one line says what to do", async () => {
  const [folder, temporary] = [project(SMALL), folderWith({})];
  const absent = join(folder, "absent");
  const run = await bytekiln(folder, `${QUICK} --json`, {
    BYTEKILN_CHROMIUM: absent,
    BYTEKILN_FIREFOX: absent,
    TMPDIR: temporary,
    TEMP: temporary,
  });
  expect(run).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/Not verified in chromium: .*BYTEKILN_CHROMIUM .* is not a program/),
  });
  expect(JSON.parse(run.stdout).verified).toEqual([]);
  expect(namesIn(folder)).toEqual(BUILT_NAMES);
  expect(namesIn(temporary)).toEqual([]);
});

test("a demo that asks for the network gets nothing, and its author is told", async () => {
  let connections = 0;
  const server = createServer((_request, response) => response.end()).on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const [folder, temporary] = [
    project(`${SMALL}; fetch("${origin}/level").then(console.log)`),
    folderWith({}),
  ];
  const run = await bytekiln(folder, `${QUICK} --json --browsers chromium`, {
    TMPDIR: temporary,
    TEMP: temporary,
  });
  expect(JSON.parse(run.stdout)).toMatchObject({
    verified: ["chromium"],
    notices: [`The demo asks for ${origin}, but a replay has no network.`],
    thrown: { message: "TypeError: Failed to fetch" },
  });
  expect(connections).toBe(0);
  expect(namesIn(temporary)).toEqual([]);
});
