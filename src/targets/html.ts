import { htmlPackers } from "../packers/page/page-packers.ts";
import { pageTarget } from "./page-target.ts";

/** One page that opens by double click, and so may not read its own file. */
export const html = pageTarget({
  name: "html",
  budget: 1024,
  extension: ".html",
  via: "disk",
  packers: htmlPackers,
});
