import { type ChildProcess, spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { dirname, resolve } from "node:path";

/** Its input ends when this process does, or hands the path over. It then tries once a second, for two minutes. */
const WATCHDOG = `
function remove(tries) {
  try {
    require("node:fs").rmSync(process.argv[1], { recursive: true, force: true });
  } catch {
    if (tries > 1) setTimeout(remove, 1000, tries - 1);
  }
}
process.stdin.on("error", () => {}).on("close", () => setTimeout(remove, 1000, 120)).resume();`;

export interface Watchdog {
  /** Never fails and never waits: what is still held, as Windows holds a browser's profile, goes in the background. */
  remove(): void;
}

/** Sees to it that a temporary file or folder goes, even if this process is killed outright. */
export function startWatchdog(path: string): Watchdog {
  const watchdog = spawnWatchdog(path);
  return {
    remove() {
      if (tryToRemove(path)) watchdog?.kill();
      watchdog?.stdin?.destroy();
    },
  };
}

/** Tidying up is never worth a failed build. */
export function tryToRemove(path: string): boolean {
  try {
    rmSync(path, { recursive: true, force: true });
    return true;
  } catch {
    return false;
  }
}

/** With no process to spare, the work itself can still be done. */
function spawnWatchdog(path: string): ChildProcess | undefined {
  try {
    const watchdog = spawn(process.execPath, ["--eval", WATCHDOG, resolve(path)], {
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
      windowsHide: true,
      // It may outlive the build, and Windows won't delete a folder in which a process works.
      cwd: dirname(process.execPath),
      env: { ...process.env, NODE_OPTIONS: "" },
    });
    watchdog.on("error", () => {}).unref();
    return watchdog;
  } catch {
    return undefined;
  }
}
