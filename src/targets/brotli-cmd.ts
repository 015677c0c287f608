import { launched, servedBy } from "../packers/brotli/launcher.ts";
import { brotli } from "./brotli.ts";
import { pageTarget } from "./page-target.ts";

/** A Brotli page behind the launcher that serves it, as party entries are handed in. The launcher counts. */
export const brotliCmd = pageTarget({
  name: "brotli-cmd",
  budget: 4096,
  extension: ".cmd",
  via: "http",
  howToOpen:
    "Double-click it on Windows. Verification replays the page and doesn't run the launcher, so try it once.",
  packers: brotli.packers.map(launched),
  filesOf(file) {
    const { stream, type } = servedBy(file);
    return { "index.html": { bytes: stream, headers: { "content-encoding": "br", "content-type": type } } };
  },
});
