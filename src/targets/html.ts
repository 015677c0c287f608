import { htmlBytePackers } from "../packers/binary/packers.ts";
import { htmlPackers } from "../packers/page/page-packers.ts";
import { pageTarget } from "./page-target.ts";

/** One page that opens by double click, and so may not read its own file. */
export const html = pageTarget({
  name: "html",
  budget: 1024,
  extension: ".html",
  via: "disk",
  packers: [...htmlPackers, ...htmlBytePackers],
  // A browser goes by the byte order mark. A host that decodes the page itself, as the studio does, goes by this.
  filesOf: (bytes) => ({
    "index.html":
      bytes[0] === 0xff ? { bytes, headers: { "content-type": "text/html; charset=utf-16le" } } : { bytes },
  }),
});
