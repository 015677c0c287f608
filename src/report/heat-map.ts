import type { Optimised } from "../program/optimised.ts";
import type { Program } from "../program/program.ts";
import { positionIn } from "../text/text-file.ts";
import { Attribution, type LexedFile, type Located, type Traced } from "./attribution.ts";
import { totalCost } from "./heat-queries.ts";
import type { HeatFile, HeatFunction, HeatMap, HeatPhrase, HeatPiece } from "./heat-types.ts";
import { inlinedCost, overheadCosts } from "./page-costs.ts";

type Priced = Traced & { cost: number };

const costliestFirst = (first: { cost: number }, second: { cost: number }): number =>
  second.cost - first.cost;

/** What each token of the readable source costs in the finished file. */
export function heatMap(
  source: Located & Pick<Program, "page">,
  { text, origins, functions, packed }: Pick<Optimised, "text" | "origins" | "functions" | "packed">,
): HeatMap {
  const attribution = new Attribution(source, origins);
  const priced = attribution.trace(text, origins).map(({ start, end, origin, written }): Priced => {
    let cost = 0;
    for (let at = start; at < end; at++) cost += packed.costs[at];
    return { start, end, origin, written, cost };
  });
  const parts = [...attribution.files.values()].map((file) => fileHeat(file, priced)).sort(costliestFirst);
  const order = parts.map(({ lexed }) => lexed);

  const pieces: HeatPiece[] = [];
  for (const { start, end, cost, written } of priced) {
    const file = written ? order.indexOf(written.file) : -1;
    const token = (written && parts[file].places.get(written.index)) ?? -1;
    const last = pieces.at(-1);
    if (last?.file === file && last.token === token) Object.assign(last, { end, cost: last.cost + cost });
    else pieces.push({ start, end, cost, file, token });
  }

  const owners = functionOwners(functions, source.code.length);
  const rows = new Map<string, HeatFunction>();
  for (const { origin, written, cost } of priced) {
    if (!written) continue;
    const owner = functions[(owners[origin] ?? 0) - 1];
    const head = owner && attribution.tokenAt(owner.start);
    const isInside = head?.file === written.file;
    const file = order.indexOf(written.file);
    const start = isInside ? written.file.tokens[head.index].start : 0;
    const name = isInside ? owner.name || "(anonymous)" : "";
    const key = `${file} ${start} ${name}`;
    const row = rows.get(key) ?? { name, file, start, line: positionIn(written.file, start).line, cost: 0 };
    row.cost += cost;
    rows.set(key, row);
  }

  const generated = priced.filter(({ written }) => !written);
  const inlined = inlinedCost(text, packed.costs, generated);
  const around = overheadCosts(packed, source.page);
  return {
    size: Math.round(totalCost(priced) + packed.overhead),
    decoder: packed.overhead - totalCost(around),
    page: [inlined, ...around].filter(({ cost }) => cost !== 0).sort(costliestFirst),
    generated: totalCost(generated) - inlined.cost,
    files: parts.map(({ lexed: { path, text }, cost, tokens }) => ({ path, text, cost, tokens })),
    functions: [...rows.values()].sort(costliestFirst),
    text,
    pieces,
    phrases: phrasesIn(text, packed.phrases ?? []),
  };
}

/** For each offset of the code, 1 + the index of the innermost function, or 0. */
function functionOwners(functions: Optimised["functions"], length: number): Int32Array {
  const owners = new Int32Array(length + 1);
  for (const [index, { start, end }] of functions.entries()) owners.fill(index + 1, start, end);
  return owners;
}

/** `places` leads from the index of a lexed token to that of its entry in `tokens`. */
function fileHeat(
  lexed: LexedFile,
  priced: Priced[],
): Pick<HeatFile, "cost" | "tokens"> & { lexed: LexedFile; places: Map<number, number> } {
  const costs = new Map<number, number>();
  for (const { written, cost } of priced) {
    if (written?.file === lexed) costs.set(written.index, (costs.get(written.index) ?? 0) + cost);
  }
  const used = [...costs].sort(([first], [second]) => first - second);
  const tokens = used.map(([index, cost]) => {
    const { start, end } = lexed.tokens[index];
    return { start, end, cost };
  });
  return {
    lexed,
    tokens,
    cost: totalCost(tokens),
    places: new Map(used.map(([index], place) => [index, place])),
  };
}

function phrasesIn(text: string, phrases: string[]): HeatPhrase[] {
  const weight = ({ text, starts }: HeatPhrase): number => (text.length - 1) * (starts.length - 1);
  return phrases
    .filter((phrase) => phrase !== "")
    .map((phrase) => {
      const starts: number[] = [];
      for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + phrase.length))
        starts.push(at);
      return { text: phrase, starts };
    })
    .filter(({ starts }) => starts.length > 0)
    .sort((first, second) => weight(second) - weight(first));
}
