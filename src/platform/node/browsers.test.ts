import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../test/support/folder.ts";
import { findBrowser } from "./browsers.ts";

function folderOfPrograms(...paths: string[]): string {
  const folder = folderWith(Object.fromEntries(paths.map((path) => [path, ""])));
  for (const path of paths) chmodSync(join(folder, path), 0o755);
  return folder;
}

test("a setting wins over the PATH, and has to name a program", () => {
  const folder = folderOfPrograms("firefox-esr", "nightly");
  const find = (chosen?: string) => findBrowser("firefox", { PATH: folder, BYTEKILN_FIREFOX: chosen });
  expect(find()).toBe(join(folder, "firefox-esr"));
  expect(find(join(folder, "nightly"))).toBe(join(folder, "nightly"));
  expect(() => find(folder)).toThrow(/BYTEKILN_FIREFOX is .* not a program/);
});

test("Windows' folders of programs are searched", () => {
  const folder = folderOfPrograms("Microsoft/Edge/Application/msedge.exe");
  expect(findBrowser("chromium", { LOCALAPPDATA: folder })).toBe(
    join(folder, "Microsoft/Edge/Application/msedge.exe"),
  );
});
