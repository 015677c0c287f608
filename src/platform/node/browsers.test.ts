import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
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

test.each(["SIGTERM", "SIGKILL"] as const)(
  "a launcher that gets %s leaves no browser and no folder",
  async (signal) => {
    const temporary = folderWith({});
    const script = `import { launchBrowser } from "${new URL("browsers-launch.ts", import.meta.url)}";
    const { browser } = await launchBrowser("firefox", { proxyPort: (await openSiteServer()).port });
    console.log(String(browser.process().pid));`;
    const server = `import { openSiteServer } from "${new URL("../../verify/site-server.ts", import.meta.url)}";`;
    const launcher = spawn(
      process.execPath,
      ["--import", "tsx", "--input-type=module", "--eval", server + script],
      {
        env: { ...process.env, TMPDIR: temporary, TSX_DISABLE_CACHE: "1" },
      },
    );
    const browserId = Number(await once(launcher.stdout, "data"));
    launcher.kill(signal);
    const leftovers = () => readdirSync(temporary).filter((name) => name.startsWith("bytekiln"));
    await expect.poll(leftovers, { timeout: 60_000 }).toEqual([]);
    await vi.waitFor(() => expect(() => process.kill(browserId, 0)).toThrow(), 60_000);
  },
);
