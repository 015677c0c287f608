import type { Element } from "hast";
import { h } from "hastscript";
import { relative } from "pathe";
import type { BrowserName } from "../../platform/verdict.ts";
import type { HeatMap } from "../heat-types.ts";
import type { Reach } from "../reach.ts";
import type { Built } from "../result.ts";
import { reachSentence, verdictSentences } from "../verdict-sentences.ts";
import { lineLink } from "./code-view.ts";
import { amount, pngImage } from "./document.ts";

const BROWSERS: Record<BrowserName, string> = { chromium: "Chromium", firefox: "Firefox" };

/** A card for each browser in which the file behaved like its source. */
export function verificationSection({ result, pictures }: Built, map: HeatMap, folder: string): Element {
  const { verified, timings, reach } = result;
  const cards = timings.map(({ browser, frames, sourceFrame, resultFrame, unpack }) => {
    const taken = pictures.find((picture) => picture.browser === browser);
    const figure = (label: string, png: Uint8Array | undefined, frame: number): Element =>
      h("figure", [
        png && pngImage(png, `${label} in ${BROWSERS[browser]}`),
        h("figcaption", frame > 0 ? `${label}, ${frame.toFixed(1)} ms a frame` : label),
      ]);
    const moment = taken ? ` Pictures at ${amount(taken.seconds)}\u00a0s.` : "";
    return h(".card.replay", [
      h("p", [
        h("b.good", `✓ ${BROWSERS[browser]}`),
        h(
          "span.soft",
          ` ${frames} frames compared. Unpacking takes ${Math.max(0, Math.round(unpack))} ms.${moment}`,
        ),
      ]),
      figure("The source", taken?.source, sourceFrame),
      figure("The packed file", taken?.result, resultFrame),
    ]);
  });
  const none = h(
    ".card.replay",
    h("p.soft", "The file unpacks to the right text, but no browser has vouched for it."),
  );
  return h("section", [
    h("h2", "Verification"),
    ...(cards.length > 0
      ? [h("p", verdictSentences(verified, result, (file) => relative(folder, file)).join(" ")), ...cards]
      : [none]),
    reach && reachCard(reach, map, folder),
  ]);
}

/** What the verdict covers, and the largest parts that it does not. */
function reachCard(reach: Reach, map: HeatMap, folder: string): Element {
  const rows = reach.unreached.map(({ file, line, text, tokens }) =>
    h("tr", [
      h("td.amount", `${amount((100 * tokens) / reach.tokens)}%`),
      h("td", lineLink(map, folder, file, line)),
      h("td", h("code", text)),
    ]),
  );
  return h(".card.rows.reach", [
    h("p", reachSentence(reach), rows.length > 0 ? " These parts never ran:" : ""),
    h("table", rows),
  ]);
}
