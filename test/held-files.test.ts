// Windows refuses to remove, replace or read a file that a browser, a scanner or a server still has open.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "pathe";
import { expect, test } from "vitest";
import { bytekiln, type Finished } from "./support/cli.ts";
import { folderWith } from "./support/folder.ts";

const BUILD = "build . --effort quick --jobs 1 --json";
const NAMES = ["bytekiln.json", "bytekiln.lock", "fault.cjs", "main.ts", "o.js"];

/** `refuse` makes a function fail with a code, where its first argument matches, so many times. */
const PRELUDE = `const fs = require("node:fs"), processes = require("node:child_process");
  function refuse(owner, name, code, pattern = /./, times = Infinity) {
    const real = owner[name];
    owner[name] = function (first, ...rest) {
      if (!pattern.test(String(first)) || times-- <= 0) return real.call(this, first, ...rest);
      const error = Object.assign(new Error(code), { code });
      if (owner === fs.promises) return Promise.reject(error);
      throw error;
    };
  }`;

async function buildWith(
  fault: string,
  flags: string,
): Promise<Finished & { folder: string; temporary: string }> {
  const folder = folderWith({
    "bytekiln.json": '{"entry":"main.ts","out":"o.js"}',
    "main.ts": "c.fillRect(1, 2, 30, 40)",
    "o.js": "earlier",
    "fault.cjs": `${PRELUDE}; ${fault}; require("node:module").syncBuiltinESMExports()`,
  });
  const temporary = folderWith({});
  const env = { NODE_OPTIONS: "--require ./fault.cjs", TMPDIR: temporary, TEMP: temporary };
  return { ...(await bytekiln(folder, `${BUILD} ${flags}`, env)), folder, temporary };
}

const output = (folder: string): string => readFileSync(join(folder, "o.js"), "utf8");

test.each([
  ["one rename fails", 'refuse(fs.promises, "rename", "EPERM", /./, 1)'],
  ["every rename fails", 'refuse(fs.promises, "rename", "EBUSY")'],
  ["nothing can be removed", 'refuse(fs, "rmSync", "EPERM"); refuse(fs.promises, "rm", "EPERM")'],
  ["the disk has no modes", 'refuse(fs.promises, "chmod", "EPERM")'],
  ["an editor holds the source for a moment", 'refuse(fs.promises, "readFile", "EBUSY", /main.ts$/, 2)'],
  ["the claim on the lock is held for a moment", 'refuse(fs.promises, "writeFile", "EPERM", /turn$/, 2)'],
  ["no watchdog may start", 'refuse(processes, "spawn", "EPERM", /node(.exe)?$/)'],
])("the output and the lock are written when %s", async (_when, fault) => {
  const { folder, ...run } = await buildWith(fault, "--no-verify");
  expect(run).toMatchObject({ status: 0, stderr: "" });
  expect(output(folder)).toContain("fillRect");
  await expect.poll(() => readdirSync(folder).sort(), { timeout: 60_000 }).toEqual(NAMES);
});

test("an output that can be neither replaced nor written stays, and the message names it", async () => {
  const { folder, ...run } = await buildWith(
    'refuse(fs.promises, "rename", "EPERM"); refuse(fs.promises, "writeFile", "EBUSY", /o.js$/)',
    "--no-verify",
  );
  expect(run).toMatchObject({ status: 2, stderr: expect.stringMatching(/Can't write .*o\.js: .*locked/) });
  expect(output(folder)).toBe("earlier");
});

test.each([
  ["its profile stays locked", 'refuse(fs, "rmSync", "EBUSY"); refuse(fs.promises, "rm", "EBUSY")'],
  [
    "it can't be killed",
    `const { kill } = process;
    process.kill = (id, signal) => id < 0 || kill(id, signal);
    refuse(processes, "execSync", "EPERM", /^taskkill/)`,
  ],
])("a build is verified, written and ended, and its browser goes later, when %s", async (_when, fault) => {
  const { folder, temporary, ...run } = await buildWith(fault, "--browsers chromium");
  expect(run).toMatchObject({ status: 0, stderr: "" });
  expect(JSON.parse(run.stdout).verified).toEqual(["chromium"]);
  expect(output(folder)).toContain("fillRect");
  await expect.poll(() => readdirSync(temporary), { timeout: 60_000 }).toEqual([]);
});
