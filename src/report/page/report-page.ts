import type { Element, ElementContent } from "hast";
import { h } from "hastscript";
import { basename } from "pathe";
import { kitFileName } from "../../program/kit-paths.ts";
import { heatMap } from "../heat-map.ts";
import { costliestLines, totalCost } from "../heat-queries.ts";
import type { HeatMap } from "../heat-types.ts";
import type { Built } from "../result.ts";
import { changesSection } from "./changes-section.ts";
import { lineLink, sharedFolder, shownPath } from "./code-view.ts";
import { amount, documentOf } from "./document.ts";
import { heatSection } from "./heat-section.ts";
import { REPORT_SCRIPT, REPORT_STYLE } from "./report-assets.ts";
import { verificationSection } from "./verification-section.ts";

interface ReportFacts extends Built {
  map: HeatMap;
  /** Paths are shown from here. */
  folder: string;
}

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const LINES = { shown: 12, characters: 48 };
const FILE_COLOURS = ["#ea580c", "#f5a524", "#d6457f", "#8b6cf0", "#2b9fb8"];

/** All about one build, as one page that loads nothing. */
export function reportPage(built: Built): string {
  const map = heatMap(built.source, built.optimised);
  const facts = { ...built, map, folder: sharedFolder(built.entry, map) };
  const { result, folder } = facts;
  const stages = result.stages.map(({ name, bytes }): Row => ({ label: [name], cost: bytes }));
  return documentOf({
    title: `${basename(result.out)}: ${result.bytes} ${result.unit}`,
    style: REPORT_STYLE,
    head: [h("meta", { httpEquiv: "Content-Security-Policy", content: POLICY })],
    body: [
      h("main", [
        header(facts),
        h(".columns", [
          h("div", [
            barTable("Size by stage", stages, String),
            barTable("Cost by function", functionRows(facts), amount),
            obstaclesSection(facts),
            changesSection(built, map, folder),
          ]),
          h("div", [
            verificationSection(built, map, folder),
            barTable("Lines by cost", lineRows(facts), amount),
          ]),
        ]),
        heatSection(map, folder, result.unit),
      ]),
      h("script", REPORT_SCRIPT),
    ],
  });
}

function header({ result, map, folder }: ReportFacts): Element {
  const { bytes, budget, unit, hints, notices } = result;
  const kit = map.files.filter(({ path }) => kitFileName(path));
  const files = map.files.filter((file) => file.cost > 0 && !kit.includes(file));
  const rest = files.slice(FILE_COLOURS.length);
  const shares = [
    ...files.slice(0, FILE_COLOURS.length).map(({ path, cost }, index) => ({
      label: shownPath(path, folder),
      cost,
      colour: FILE_COLOURS[index],
    })),
    { label: "other files", cost: totalCost(rest), colour: "#4f9d69" },
    { label: "the kit", cost: totalCost(kit), colour: "#b08d57" },
    { label: "markup and assets", cost: totalCost(map.page), colour: "#a3a83a" },
    { label: "generated code", cost: map.generated, colour: "#5b7ba6" },
    { label: "decoder and container", cost: map.decoder, colour: "#8a8077" },
  ].filter(({ cost }) => cost > 0.05);
  const whole = Math.max(bytes, budget);
  const margin =
    bytes > budget ? h("b.bad", `${bytes - budget} over`) : h("b.good", `${budget - bytes} to spare`);
  const notes = [
    ...hints.map(
      ({ allow, saves }) => `--allow ${allow} would save ${saves} ${unit}, but depends on today's browsers.`,
    ),
    ...notices,
  ];
  return h("header", [
    h("p.soft", `bytekiln report · ${result.target} · packed with ${result.packer}`),
    h(".heading", [
      h("h1", basename(result.out)),
      h("p.size", [h("strong", String(bytes)), ` of ${budget} ${unit}, `, margin]),
    ]),
    h(
      ".shares",
      shares.map(({ cost, colour }) =>
        h("i", { style: `background:${colour};width:${percent(cost, whole)}` }),
      ),
    ),
    h(
      "p.keys",
      shares.map(({ label, cost, colour }) =>
        h("span", [h("i", { style: `background:${colour}` }), `${label} `, h("span.soft", amount(cost))]),
      ),
    ),
    notes.length > 0
      ? h(
          "ul.notes",
          notes.map((note) => h("li", note)),
        )
      : undefined,
  ]);
}

function obstaclesSection({ result, map, folder }: ReportFacts): Element | undefined {
  const rows = result.obstacles.map(({ file, line, message, cost }): Row => {
    const index = map.files.findIndex(({ path }) => path === file);
    return {
      label: [h("a", { href: `#f${index}-${line}` }, `${shownPath(file, folder)}:${line}`), ` ${message}`],
      cost,
    };
  });
  return rows.length > 0 ? barTable("What blocks the optimiser", rows, (cost) => `≈${cost}`) : undefined;
}

const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(2)}%`;

interface Row {
  label: (ElementContent | string)[];
  cost: number;
}

function functionRows({ map, folder }: ReportFacts): Row[] {
  const rows = map.functions.map(({ name, file, line, cost }): Row => {
    const place = `${shownPath(map.files[file].path, folder)}${name ? `:${line}` : ""}`;
    return { label: [`${name || "top level"} `, h("a", { href: `#f${file}-${line}` }, place)], cost };
  });
  return [
    ...rows,
    ...map.page.map(({ name, cost }) => ({ label: [name], cost })),
    { label: ["generated code"], cost: map.generated },
    { label: ["decoder and container"], cost: map.decoder },
  ].filter(({ cost }) => cost > 0.05);
}

function lineRows({ map, folder }: ReportFacts): Row[] {
  return costliestLines(map)
    .slice(0, LINES.shown)
    .map(({ file, line, text, cost }) => {
      const start = text.length > LINES.characters ? `${text.slice(0, LINES.characters)}…` : text;
      return { label: [lineLink(map, folder, file.path, line), " ", h("code", start)], cost };
    });
}

function barTable(title: string, rows: Row[], format: (cost: number) => string): Element {
  const largest = rows.reduce((most, { cost }) => Math.max(most, cost), 1);
  const lines = rows.map(({ label, cost }) =>
    h("tr", [
      h("td", label),
      h("td.amount", format(cost)),
      h("td.bar", h("i", { style: `width:${percent(cost, largest)}` })),
    ]),
  );
  return h("section", [h("h2", title), h(".card.rows", h("table", lines))]);
}
