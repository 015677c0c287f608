import { brotliBytePackers } from "../packers/binary/packers.ts";
import { brotliPackers } from "../packers/page/page-packers.ts";
import { pageTarget } from "./page-target.ts";

/** A page that the contest's server hands to the browser as a Brotli stream. */
export const brotli = pageTarget({
  name: "brotli",
  budget: 1024,
  extension: ".html.br",
  via: "http",
  howToOpen:
    "Serve it with Content-Type: text/html and Content-Encoding: br, or build for brotli-cmd, which adds a launcher.",
  packers: [...brotliPackers, ...brotliBytePackers],
  filesOf: (bytes) => ({ "index.html": { bytes, headers: { "content-encoding": "br" } } }),
});
