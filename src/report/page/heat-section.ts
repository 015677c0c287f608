import type { Element } from "hast";
import { h } from "hastscript";
import { kitFileName } from "../../program/kit-paths.ts";
import { HEAT_STEPS } from "../heat-queries.ts";
import type { HeatMap } from "../heat-types.ts";
import { codeView, minifiedView, shownPath } from "./code-view.ts";
import { amount } from "./document.ts";

const PHRASES_SHOWN = 80;

/** The readable source beside the minified text. `REPORT_SCRIPT` links the two. */
export function heatSection(map: HeatMap, folder: string, unit: string): Element {
  const files = map.files.flatMap((file, index) => {
    const isKit = kitFileName(file.path) !== undefined;
    if (isKit && file.tokens.length === 0) return [];
    return h("details.card", { open: !isKit && file.tokens.length > 0 }, [
      h("summary", [h("code", shownPath(file.path, folder)), h("span.soft", `${amount(file.cost)} ${unit}`)]),
      codeView(file, `f${index}`),
    ]);
  });
  const legend = [`under ${HEAT_STEPS[0]}`, ...HEAT_STEPS.map((step) => `${step}+`)].map((label, level) =>
    h("span", { dataHeat: level }, label),
  );
  return h("section", [
    h(".heading", [
      h("h2", "Heat map"),
      h("p.legend", [h("span.soft", `Packed ${unit} for a token`), ...legend]),
    ]),
    h(".heat", [
      h("#source", files),
      h("aside.card", [
        h("h3", "Minified text"),
        h(
          "output#readout.soft",
          { dataUnit: unit },
          "Point at a token to see its other side, or select code to add it up.",
        ),
        h("#minified", { tabIndex: 0 }, minifiedView(map, true)),
        ...dictionary(map),
      ]),
    ]),
  ]);
}

function dictionary({ phrases }: HeatMap): Element[] {
  if (phrases.length === 0) return [];
  const shown = phrases
    .slice(0, PHRASES_SHOWN)
    .map(({ text, starts }) => h("li", [h("code", text), h("span.soft", ` ×${starts.length}`)]));
  const count = phrases.length > shown.length ? `${shown.length} of ${phrases.length}` : phrases.length;
  return [h("h3", `Dictionary: ${count} phrases`), h("ul.phrases", { tabIndex: 0 }, shown)];
}
