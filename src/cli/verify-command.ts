import { type VerifyOptions, verifyFile } from "../compile/verify-file.ts";
import type { Platform } from "../platform/platform.ts";
import { Status } from "./status.ts";
import { verdictLines } from "./summary.ts";
import { printable, printNotices } from "./terminal.ts";

export async function verifyCommand(
  options: VerifyOptions & { json?: boolean },
  platform: Platform,
): Promise<number> {
  // Exiting, unlike dying of the signal, closes the browsers.
  process.once("SIGINT", () => process.exit(Status.interrupted));
  const result = await verifyFile(options, platform);
  const { difference, notes } = result;
  printNotices(notes);
  if (difference) {
    console.error(
      printable(`${options.built} differs from its source in ${difference.browser}: ${difference.message}`),
    );
  }
  if (options.json) console.log(JSON.stringify(result));
  else if (!difference) console.log(verdictLines(result).join("\n"));
  if (difference) return Status.differs;
  return result.verified.length > 0 ? Status.fits : Status.unanswered;
}
