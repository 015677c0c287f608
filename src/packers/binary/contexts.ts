// Which earlier bytes the model looks at.
import type { Json } from "../../search/contract.ts";
import type { Random } from "../../search/random.ts";

/** How far back a byte lies: so many rows of its file, and so many bytes more. */
export type Distance = [rows: number, bytes: number];
export type Context = Distance[];

const DISTANCES: Record<string, Distance | undefined> = {
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8].map((bytes) => [bytes, [0, bytes]])),
  ...Object.fromEntries(
    [-4, -3, -2, -1, 1, 2, 3, 4].map((bytes) => [`row${bytes < 0 ? "" : "+"}${bytes}`, [1, bytes]]),
  ),
  row: [1, 0],
  rows: [2, 0],
};
const NAMES = Object.keys(DISTANCES);
/** More would slow the decoder for little gain. */
const MOST_CONTEXTS = 14;

/** As a lock has them: each is the names of its distances. */
export type Contexts = string[];

/** For code and records, and for pictures. */
export const PRESETS: Contexts[] = [
  ["", "1", "2", "3", "1 2", "1 2 3", "1 2 3 4", "2 3", "row", "1 2 3 4 5 6"],
  [
    "",
    "1",
    "row",
    "1 row",
    "1 2",
    "1 row row+1 row-1",
    "1 row row-1",
    "1 2 3 4",
    "1 2 row row+1 row-1 rows",
    "row rows",
  ],
];

const namesIn = (context: string): string[] => context.split(" ").filter(Boolean);

export const distancesOf = (context: string): Context =>
  namesIn(context).map((name) => DISTANCES[name] ?? [0, 1]);

/** About what their text adds to a deflated decoder. */
export const weightOf = (contexts: Contexts): number =>
  contexts.reduce((bytes, context) => bytes + 1.2 + 0.9 * namesIn(context).length, 0);

/** Undefined if a lock's are not sound. */
export function loadContexts(saved: Json | undefined): Contexts | undefined {
  const isContext = (item: Json): item is string =>
    typeof item === "string" && item.length < 99 && namesIn(item).every((name) => NAMES.includes(name));
  const fits = Array.isArray(saved) && saved.length > 0 && saved.length <= MOST_CONTEXTS;
  return fits && saved.every(isContext) ? saved : undefined;
}

/** With one context dropped, changed, or added as a changed copy of another. */
export function varied(contexts: Contexts, random: Random): Contexts {
  const index = random.below(contexts.length);
  if (contexts.length > 2 && random.chance(0.15)) return contexts.toSpliced(index, 1);
  const names = new Set(namesIn(contexts[index]));
  const drops = names.size > 0 && random.chance(0.5);
  if (drops) names.delete(random.pick([...names]));
  if (!drops || random.chance(0.5)) names.add(random.pick(NAMES));
  const context = NAMES.filter((name) => names.has(name)).join(" ");
  const adds = contexts.length < MOST_CONTEXTS && random.chance(0.4);
  return adds ? [...contexts, context] : contexts.with(index, context);
}
