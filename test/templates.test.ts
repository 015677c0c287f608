import { readdirSync, readFileSync } from "node:fs";
import { join } from "pathe";
import { expect, test, vi } from "vitest";
import { newCommand, TEMPLATES } from "../src/cli/new-command.ts";
import { build } from "../src/compile/build.ts";
import { bytekiln } from "./support/cli.ts";
import { folderWith } from "./support/folder.ts";
import { verifyingWith } from "./support/session.ts";

vi.spyOn(console, "log").mockImplementation(() => {});
const platform = verifyingWith({ frames: 4, browsers: ["chromium"] });

test("each folder of templates/ is on offer", () => {
  expect(readdirSync("templates").sort()).toEqual(TEMPLATES.toSorted());
});

test.each(TEMPLATES)("%s builds, fits with no search, and runs", async (template) => {
  const entry = join(folderWith({}), "my demo");
  await newCommand(entry, template);
  const { bytes, budget, verified, notices } = await build({ entry, frozen: true }, platform);
  expect(bytes).toBeLessThanOrEqual(budget);
  expect(verified).toEqual(["chromium"]);
  // One depends on how busy the machine is, and the other is the target's.
  const others = notices.filter((notice) => !/^(A shader is too slow|Open it from)/.test(notice));
  expect(others).toEqual([expect.stringContaining("no lock to replay")]);
});

test("the commands that it suggests work where bytekiln is not on the PATH", async () => {
  await newCommand(join(folderWith({}), "demo"), "canvas");
  expect(console.log).toHaveBeenLastCalledWith(
    expect.stringMatching(/npx bytekiln dev.*\n *npx bytekiln build/),
  );
});

test.each([
  ["new .", "already has main.ts, so nothing was written"],
  ["new main.ts", "Can't make"],
  ["new fresh --template shadr", 'Did you mean "shader"?'],
])("%s changes nothing", async (words, message) => {
  const folder = folderWith({ "main.ts": "mine" });
  expect(await bytekiln(folder, words)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(folder)).toEqual(["main.ts"]);
  expect(readFileSync(join(folder, "main.ts"), "utf8")).toBe("mine");
});
