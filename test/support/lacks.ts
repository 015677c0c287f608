// What a test may need and a machine may lack. A test that asks for such a thing and then fails counts as skipped.
import type { TestError } from "vitest";
import { BROWSER_NAMES, type BrowserName } from "../../src/platform/verdict.ts";
import { findBrowser } from "../../src/verify/browsers/find.ts";
import type { LaunchRecord } from "../../src/verify/browsers/log.ts";

declare module "vitest" {
  interface TaskMeta {
    /** What it asked for and did not get. */
    lacks?: string[];
  }
}

/** Set where everything is installed, as in CI. A test that can't run then fails. */
export const SKIP_NOTHING_SETTING = "BYTEKILN_TEST_ALL";

export const skipsNothing = Boolean(process.env[SKIP_NOTHING_SETTING]);

/** Programs that give tests a second opinion. */
const TOOLS = ["jsc", "unzip", "python3"];

/** Also one whose setting names no program, which is a way to test without it. */
export function missingBrowsers(): BrowserName[] {
  return BROWSER_NAMES.filter((name) => {
    try {
      return !findBrowser(name);
    } catch {
      return true;
    }
  });
}

/** Only a browser in `missing` counts, since some tests hide one on purpose. */
export function lacksOfLaunch(
  { browser, renderer, failure }: LaunchRecord,
  missing: BrowserName[],
): string[] {
  if (failure) return missing.includes(browser) ? [browser] : [];
  return renderer ? [] : [`WebGL in ${browser}`];
}

export function lacksOfError({ code, syscall, path, status }: TestError): string[] {
  if (code === "EPERM" && syscall === "symlink") return ["the right to make links"];
  // Windows has a `python3` that only points to its store.
  if (status === 9009) return ["python3"];
  return code === "ENOENT" ? TOOLS.filter((tool) => tool === path) : [];
}
