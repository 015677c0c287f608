// A size for a small edit, from the last build's costs, while the exact one is being worked out.
import { totalCost } from "../../report/heat-queries.ts";
import type { HeatFile, HeatMap } from "../../report/heat-types.ts";

/** An edit whose parts cost more than this share of the size may be out by more. */
const LARGEST_SHARE = 0.01;

/** The stretch of the compiled text that has been replaced, and what stands there now. */
function editOf(before: string, after: string): { start: number; end: number; text: string } {
  const shortest = Math.min(before.length, after.length);
  let [start, kept] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  while (kept < shortest - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}

function costWithin({ tokens }: HeatFile, start: number, end: number): number {
  return tokens.reduce((sum, token) => {
    const shared = Math.max(0, Math.min(end, token.end) - Math.max(start, token.start));
    return sum + (token.cost * shared) / Math.max(1, token.end - token.start);
  }, 0);
}

/** Undefined if nothing was edited, or too much. `textOf` gives a file as it now stands. */
export function estimateSize(
  heat: HeatMap,
  textOf: (path: string) => string | undefined,
): number | undefined {
  const perCharacter = (heat.size - heat.decoder - totalCost(heat.page)) / Math.max(1, heat.text.length);
  const edited = heat.files.filter(({ path, text }) => (textOf(path) ?? text) !== text);
  let [removed, added] = [0, 0];
  for (const file of edited) {
    const { start, end, text } = editOf(file.text, textOf(file.path) as string);
    removed += costWithin(file, start, end);
    added += perCharacter * text.replace(/\s/g, "").length;
  }
  const isSmall = edited.length > 0 && removed + added <= LARGEST_SHARE * heat.size;
  return isSmall ? Math.round(heat.size - removed + added) : undefined;
}
