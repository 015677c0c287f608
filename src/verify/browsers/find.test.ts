import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../../../test/support/folder.ts";
import { needsPosix } from "../../../test/support/posix.ts";
import { BROWSER_NAMES } from "../../platform/verdict.ts";
import { openSiteServer } from "../site-server.ts";
import { findBrowser, PLACES } from "./find.ts";
import { launchBrowser } from "./launch.ts";

function folderOfPrograms(...paths: string[]): string {
  const folder = folderWith(Object.fromEntries(paths.map((path) => [path, ""])));
  for (const path of paths) chmodSync(join(folder, path), 0o755);
  return folder;
}

test("a setting wins over the PATH, and has to name a program", () => {
  needsPosix();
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

/** A browser that starts, says which process it is, and then never answers. */
function stuckBrowser(): string {
  needsPosix();
  const script = '#!/bin/sh\necho $$ > "$0.new"\nmv "$0.new" "$0.id"\nexec sleep 600';
  const program = join(folderWith({ stuck: script }), "stuck");
  chmodSync(program, 0o755);
  return program;
}

function hasEnded(id: number): Promise<void> {
  return vi.waitFor(() => expect(() => process.kill(id, 0)).toThrow(), 60_000);
}

test.each(BROWSER_NAMES)("a %s that never answers is given up, and leaves nothing", async (name) => {
  const program = stuckBrowser();
  const [temporary, server] = [folderWith({}), await openSiteServer()];
  onTestFinished(() => {
    vi.unstubAllEnvs();
    vi.useRealTimers();
    server.close();
  });
  vi.stubEnv("TMPDIR", temporary);
  vi.stubEnv(PLACES[name].setting, program);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const launching = launchBrowser(name, { proxyPort: server.port }).catch((error) => error);
  // Where it can't be started at all, there is nothing to wait for.
  while (!existsSync(`${program}.id`)) if (await Promise.race([launching, setImmediate()])) break;
  vi.advanceTimersByTime(60_000);
  vi.useRealTimers();
  expect(String(await launching)).toContain("did not start within 60 seconds");
  await hasEnded(Number(readFileSync(`${program}.id`, "utf8")));
  expect(readdirSync(temporary)).toEqual([]);
});

/** Launches Firefox in a process of its own, between two pieces of code. One of them prints the browser's id. */
async function launcher(before: string, after: string, settings = {}) {
  const temporary = folderWith({});
  const script = `import { launchBrowser } from "${new URL("launch.ts", import.meta.url)}";
    import { openSiteServer } from "${new URL("../site-server.ts", import.meta.url)}";
    ${before};
    const { browser } = await launchBrowser("firefox", { proxyPort: (await openSiteServer()).port });
    ${after}`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "--eval", script], {
    env: { ...process.env, TMPDIR: temporary, TEMP: temporary, TSX_DISABLE_CACHE: "1", ...settings },
  });
  const browserId = Number(await Promise.race([once(child.stdout, "data"), once(child.stdout, "end")]));
  expect(browserId).toBeGreaterThan(1);
  async function leavesNothing(): Promise<void> {
    const leftovers = () => readdirSync(temporary).filter((name) => name.startsWith("bytekiln"));
    await expect.poll(leftovers, { timeout: 60_000 }).toEqual([]);
    await hasEnded(browserId);
  }
  return { child, browserId, leavesNothing };
}

test.each(["SIGTERM", "SIGKILL"] as const)(
  "a launcher that gets %s leaves no folder or browser",
  async (signal) => {
    const { child, browserId, leavesNothing } = await launcher(
      "",
      "console.log(String(browser.process().pid))",
    );
    expect(process.kill(browserId, 0)).toBe(true);
    child.kill(signal);
    await leavesNothing();
  },
);

test("a launcher that is killed in the very moment of the spawn leaves no folder or browser", async () => {
  const dieAtSpawn = `import { ChildProcess } from "node:child_process";
    import { writeSync } from "node:fs";
    const { spawn } = ChildProcess.prototype;
    ChildProcess.prototype.spawn = function (options) {
      const status = spawn.call(this, options);
      if (!options.args.includes(process.env.BYTEKILN_FIREFOX)) return status;
      writeSync(1, String(this.pid));
      process.kill(process.pid, "SIGKILL");
    }`;
  const { leavesNothing } = await launcher(dieAtSpawn, "", {
    BYTEKILN_FIREFOX: stuckBrowser(),
  });
  await leavesNothing();
});
