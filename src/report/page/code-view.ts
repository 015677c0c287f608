import type { Element, ElementContent } from "hast";
import { h, type Properties } from "hastscript";
import { dirname, relative } from "pathe";
import { kitFileName } from "../../program/kit-paths.ts";
import { heatLevel } from "../heat-queries.ts";
import type { HeatFile, HeatMap } from "../heat-types.ts";
import { tokensOf } from "../tokens.ts";
import { amount } from "./document.ts";

/** A file's name as its author knows it. */
export function shownPath(path: string, folder: string): string {
  const inKit = kitFileName(path);
  return inKit ? `bytekiln/kit/${inKit}` : relative(folder, path).replace(/^.+\/(?=node_modules\/)/, "");
}

/** The innermost folder that holds the entry and the author's other files. */
export function sharedFolder(entry: string, { files }: HeatMap): string {
  let folder = dirname(entry);
  for (const { path } of files) {
    while (shownPath(path, folder).startsWith("../")) folder = dirname(folder);
  }
  return folder;
}

/** A link to a line in the report's heat map. */
export function lineLink({ files }: HeatMap, folder: string, file: string, line: number): Element {
  const href = `#f${files.findIndex(({ path }) => path === file)}-${line}`;
  return h("a", { href }, `${shownPath(file, folder)}:${line}`);
}

/**
 * A file with its syntax highlighted, each token's heat, and each line's cost. With `key`, a token that costs
 * is named `key.index`, and a line has the id `key-line`.
 */
export function codeView({ path, text, tokens }: HeatFile, key?: string): Element {
  const priced = new Map(tokens.map((token, index) => [token.start, { ...token, index }]));
  const lines: { parts: (ElementContent | string)[]; cost: number }[] = [{ parts: [], cost: 0 }];
  const write = (stretch: string, properties?: Properties): void => {
    for (const [index, part] of stretch.split("\n").entries()) {
      if (index > 0) lines.push({ parts: [], cost: 0 });
      if (part) lines[lines.length - 1].parts.push(properties ? h("span", properties, part) : part);
    }
  };

  let written = 0;
  for (const { start, end, kind } of tokensOf(path, text)) {
    const heat = priced.get(start);
    const className = kind === "name" || kind === "punctuation" ? undefined : kind;
    if (!heat && !className) continue;
    write(text.slice(written, start));
    lines[lines.length - 1].cost += heat?.cost ?? 0;
    write(text.slice(start, end), {
      className,
      dataHeat: heat && heatLevel(heat),
      dataToken: heat && key && `${key}.${heat.index}`,
      dataCost: key && heat?.cost.toFixed(2),
    });
    written = end;
  }
  write(text.slice(written).replace(/\n$/, ""));
  return h(
    ".code",
    lines.map(({ parts, cost }, index) =>
      h("div", { id: key && `${key}-${index + 1}`, dataCost: cost > 0 ? amount(cost) : undefined }, parts),
    ),
  );
}

/** The text that was packed, with its heat. If linked, each piece names its token as `codeView` does under `fN`. */
export function minifiedView({ text, pieces }: HeatMap, isLinked = false): Element {
  const spans = pieces.map(({ start, end, cost, file, token }) => {
    const link = { dataToken: file < 0 ? undefined : `f${file}.${token}`, dataCost: cost.toFixed(2) };
    return h("span", { dataHeat: heatLevel({ cost }), ...(isLinked && link) }, text.slice(start, end));
  });
  return h(".minified", spans);
}
