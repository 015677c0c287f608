import { escapeText, QUOTES } from "../js/print/literals.ts";
import type { Cause, Kept } from "../program/obstacles.ts";
import type { Optimised } from "../program/optimised.ts";
import type { Source } from "../program/program.ts";
import { WORDS } from "../text/words.ts";

/** Something in the source that keeps the optimiser from shortening names or functions. */
export interface Obstacle {
  file: string;
  line: number;
  column: number;
  /** What the code there does, and what that keeps. It reads on from the place. */
  message: string;
  names: string[];
  /** An estimate, in the target's unit. */
  cost: number;
}

/** What a use of a one-letter name costs in a packed game, in bytes. */
const SHORT_NAME_COST = 0.5;
/** The share of a function's cost that minifying it saves. */
const MINIFYING_SAVES = 0.3;
/** The same for a string of one line, which has most likely been minified already. */
const MINIFYING_AGAIN_SAVES = 0.1;
const LEAST_COST = 3;
const NAMES_SHOWN = 3;

function calleeOf(name: string): string {
  const [owner, key = name] = name.split(".");
  if (key === "@new") return `new ${owner.replace("typeof ", "")}`;
  if (key.startsWith("@")) return owner;
  return /^(?:Object|Reflect|JSON|Promise|Array|console)$/.test(owner) ? name : key;
}

function deedOf({ how, by }: Cause, isOfText: boolean): string {
  if (how === "unparsed") return `has a string that ${by}`;
  const callee = by && calleeOf(by);
  switch (how) {
    case "escapes":
      return `gives ${isOfText ? "a string" : "an object"} to ${callee ?? "code that the optimiser can't follow"}`;
    case "read":
      return callee ? `has ${callee} read a string` : "looks into a string or compares it";
    case "composed":
      return "gives the page a name that is put together or isn't known";
    case "linked":
      return "lets an id show in an address";
    case "shown":
      return "reads names back from the page";
    case "decoded":
      return "gets text that may come to be markup";
    case "asked":
      return `comes by names through ${callee}`;
    case "computed":
      return "uses a computed key";
    case "listed":
      return callee ? `has ${callee} list an object's keys` : "lists an object's keys";
    case "named":
      return callee
        ? `has ${callee} use an object's keys`
        : "uses a key on an object that the optimiser can't follow";
    case "global":
      return "reaches globals through the window";
    case "exported":
      return "puts a value on the window, where any script may use it";
    case "inspected":
      return "looks at a function's name, length or text";
    case "code":
      return "runs code that the optimiser can't read";
    case "with":
      return "has a `with` statement";
    case "tangled":
      return "has more objects than the optimiser has time to follow";
  }
}

function listOf(names: string[], functions: number): string {
  const shown = [...names.slice(0, NAMES_SHOWN), ...(names.length > NAMES_SHOWN ? ["…"] : [])].join(", ");
  const parts = [
    names.length > 0 && `${names.length} ${names.length === 1 ? "name" : "names"} long (${shown})`,
    functions > 0 && `${functions} ${functions === 1 ? "function" : "functions"} as written`,
  ];
  return parts.filter(Boolean).join(" and ");
}

/** Where a string stands in the printed program, in whichever quotes. */
function indexOfText(program: string, text: string): number {
  return Math.max(...QUOTES.map((quote) => program.indexOf(escapeText(text, quote))));
}

/** A name that is in the script and the page costs about this much for each character that it could lose. */
const PAGE_NAME_COST = 0.6;

function pageNameObstacles(kept: Kept[], source: Pick<Source, "locate">): Obstacle[] {
  const byPlace = new Map<number, { cause: Cause; names: string[] }>();
  for (const { cause, pageNames } of kept) {
    const names = [
      ...(byPlace.get(cause.at)?.names ?? []),
      ...(pageNames ?? []).filter(({ length }) => length > 2),
    ];
    if (pageNames && cause.at >= 0) byPlace.set(cause.at, { cause, names });
  }
  return [...byPlace.values()].flatMap(({ cause, names }) => {
    const position = source.locate(cause.at);
    const cost = Math.round(PAGE_NAME_COST * names.reduce((sum, { length }) => sum + length - 1, 0));
    if (!position || cost < LEAST_COST) return [];
    const { file, line, column } = position;
    const message = `${deedOf(cause, true)}, which keeps ${listOf(names, 0).replace(" long", " of the page long")}`;
    return { file, line, column, message, names, cost };
  });
}

/** Costliest first. Each is priced by what its names and functions cost in the packed file. */
export function obstaclesOf(
  { text, origins, packed, kept = [], functions }: Optimised,
  source: Pick<Source, "locate">,
): Obstacle[] {
  const costOf = (start: number, end: number): number =>
    packed.costs.subarray(start, end).reduce((sum, cost) => sum + cost, 0);
  const excess = new Map<string, number>();
  for (const { 0: word, index } of kept.length > 0 ? text.matchAll(WORDS) : []) {
    // A name in a string would stay there anyway.
    const isQuoted = /["'`]/.test(text[index - 1] ?? "");
    if (!isQuoted)
      excess.set(word, (excess.get(word) ?? 0) + costOf(index, index + word.length) - SHORT_NAME_COST);
  }
  const costOfFunction = (at: number): number => {
    const end = functions.find(({ start }) => start === at)?.end ?? at;
    return (
      MINIFYING_SAVES *
      packed.costs.reduce(
        (sum, cost, index) => sum + (origins[index] >= at && origins[index] < end ? cost : 0),
        0,
      )
    );
  };
  const obstacles = kept.flatMap(({ cause, names: all, functions: whole, texts }): Obstacle[] => {
    const position = source.locate(cause.at);
    const excessOf = (name: string): number => excess.get(name) ?? 0;
    const names = all
      .filter((name) => excessOf(name) > 0)
      .sort((one, other) => excessOf(other) - excessOf(one));
    const costs = whole.map(costOfFunction).filter((cost) => cost > 0);
    const cost = Math.round([...names.map(excessOf), ...costs].reduce((sum, part) => sum + part, 0));
    if (!position || cost < LEAST_COST) return [];
    const { file, line, column } = position;
    return [
      {
        file,
        line,
        column,
        message: `${deedOf(cause, texts !== undefined)}, which keeps ${listOf(names, costs.length)}`,
        names,
        cost,
      },
    ];
  });
  const costOfText = (given: string): number => {
    const start = indexOfText(text, given);
    const share = given.includes("\n") ? MINIFYING_SAVES : MINIFYING_AGAIN_SAVES;
    return start < 0 ? 0 : share * costOf(start, start + given.length);
  };
  for (const { cause, texts } of kept) {
    const position = texts && source.locate(cause.at);
    const costs = texts?.texts.map(costOfText).filter((cost) => cost > 0) ?? [];
    const cost = Math.round(costs.reduce((sum, part) => sum + part, 0));
    if (!position || cost < LEAST_COST) continue;
    const { file, line, column } = position;
    const what = `${costs.length} ${costs.length === 1 ? "string" : "strings"} of ${texts.language}`;
    obstacles.push({
      file,
      line,
      column,
      message: `${deedOf(cause, true)}, which keeps ${what} as written`,
      names: [],
      cost,
    });
  }
  obstacles.push(...pageNameObstacles(kept, source));
  return obstacles.sort((first, second) => second.cost - first.cost);
}
