import { type UnpackOptions, unpackFile } from "../compile/unpack-file.ts";
import type { Platform } from "../platform/platform.ts";
import { Status } from "./status.ts";
import { printable, printNotices, shortPath } from "./terminal.ts";

/** Writes the program to `--out`, or else to standard output. */
export async function unpackCommand(
  { json, ...options }: UnpackOptions & { json?: boolean },
  platform: Platform,
): Promise<number> {
  const result = await unpackFile(options, platform);
  const { text, out, files, wasPacked, notices } = result;
  printNotices(notices);
  if (json) console.log(JSON.stringify(result));
  else if (out) console.error(`Wrote ${printable(shortPath(out))}.`);
  // A stranger's text may hold control sequences for a terminal.
  else process.stdout.write(process.stdout.isTTY ? `${text.split("\n").map(printable).join("\n")}\n` : text);
  if (!json && !wasPacked && notices.length === 0)
    console.error("It has no decoder, so it is only formatted.");
  if (!json && !out && files.length > 1) console.error(`--out FOLDER writes all its ${files.length} files.`);
  return Status.fits;
}
