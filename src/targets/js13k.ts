import { unzipSync } from "fflate";
import { zipPackers } from "../packers/page/page-packers.ts";
import { pageTarget, siteFiles } from "./page-target.ts";

/** js13kGames: a zip whose `index.html` opens from disk once it is unpacked. */
export const js13k = pageTarget({
  name: "js13k",
  budget: 13 * 1024,
  extension: ".zip",
  via: "disk",
  packers: zipPackers,
  filesOf: (file) => siteFiles(unzipSync(file)),
});
