import { appendFileSync } from "node:fs";
import type { BrowserName } from "../../platform/verdict.ts";

/** Names a file that gets a line of JSON for each browser that was wanted, to find out why one gives no verdict. */
export const LAUNCH_LOG_SETTING = "BYTEKILN_BROWSER_LOG";

export interface LaunchRecord {
  browser: BrowserName;
  /** Missing if none was found. */
  path?: string;
  /** Missing if it has no WebGL. */
  renderer?: string;
  /** Why it did not start, with all that it printed. */
  failure?: string;
}

export function logLaunch(record: LaunchRecord): void {
  const log = process.env[LAUNCH_LOG_SETTING];
  try {
    if (log) appendFileSync(log, `${JSON.stringify(record)}\n`);
  } catch {
    // A log that can't be written is no reason to lose a verdict.
  }
}
