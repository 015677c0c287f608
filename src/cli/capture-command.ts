import { extname, resolve } from "pathe";
import { type CaptureOptions, capture } from "../compile/capture.ts";
import { checkOutputPaths } from "../compile/outputs.ts";
import { FORMATS } from "../platform/film.ts";
import type { Platform } from "../platform/platform.ts";
import { InputError } from "../text/input-error.ts";
import { openLine, progressBar } from "./progress.ts";
import { Status } from "./status.ts";
import { printable, printNotices, shortPath } from "./terminal.ts";

export async function captureCommand(
  { out, ...options }: Omit<CaptureOptions, "format"> & { out: string },
  platform: Platform,
): Promise<number> {
  const { files } = platform;
  const extension = extname(out);
  const format = FORMATS.find((name) => `.${name}` === extension.toLowerCase());
  if (!format) throw new InputError(`--out: Expected a name that ends in .${FORMATS.join(", .")}.`);
  const moments = new Set(options.at);
  const pathFor = (seconds: number): string =>
    resolve(moments.size > 1 ? `${out.slice(0, -extension.length)}-${seconds}s${extension}` : out);

  const outputs = [...new Set((options.at ?? [0]).map(pathFor))];

  // Exiting, unlike dying of the signal, closes the browser.
  process.once("SIGINT", () => process.exit(Status.interrupted));
  const line = await openLine();
  const footage = await capture({ ...options, format }, platform, {
    onInputs: (inputs) => checkOutputPaths(outputs, inputs, files),
    onProgress: (done) => line?.(`${progressBar(done)} Capturing…`),
  }).finally(() => line?.clear());
  printNotices(footage.notices);
  for (const { seconds, bytes } of footage.files) {
    await files.write(pathFor(seconds), bytes);
    console.log(`${printable(shortPath(pathFor(seconds)))}: ${bytes.length} bytes`);
  }
  return Status.fits;
}
