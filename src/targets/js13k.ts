import { unzipSync } from "fflate";
import { zipBytePackers } from "../packers/binary/packers.ts";
import { zipPackers } from "../packers/page/page-packers.ts";
import { pageTarget, siteFiles } from "./page-target.ts";
import type { Target } from "./target.ts";

const zipped = pageTarget({
  name: "js13k",
  budget: 13 * 1024,
  extension: ".zip",
  via: "http",
  packers: [...zipPackers, ...zipBytePackers],
  filesOf: (file) => siteFiles(unzipSync(file)),
});

/** js13kGames: a zip that the contest unpacks and serves, and whose `index.html` opens from disk too. */
export const js13k: Target = {
  ...zipped,
  hostFile: (file) => ({
    ...zipped.hostFile(file),
    alsoFromDisk: true,
    forbids: ["console errors", "localStorage.clear"],
  }),
};
