import { introBytePackers } from "../packers/binary/packers.ts";
import { introPackers } from "../packers/page/page-packers.ts";
import { pageTarget } from "./page-target.ts";

/** One page that may read its own file, as demoparties allow. */
export const intro = pageTarget({
  name: "intro",
  budget: 1024,
  extension: ".html",
  via: "disk-with-access",
  howToOpen:
    "Open it from a web server, or from disk in Firefox or in Chromium with --allow-file-access-from-files.",
  packers: [...introPackers, ...introBytePackers],
});
