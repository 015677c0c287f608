import { CLOSERS, OPENERS, type Spelling } from "./alphabet.ts";

/** A text with a longer word keeps only the ends of its words, or keys would take quadratic memory. */
const LONG_WORD = 200;

/** How the decoder keeps its nodes: each way is longer than the one before, and takes less memory. */
export type Store = "tight" | "roomy" | "pool";

function storeFor(length: number): Store {
  if (length < 13000) return "tight";
  return length < 36000 ? "roomy" : "pool";
}

/** What the decoder has to know of a text, besides the payload. */
export interface Outline {
  length: number;
  store: Store;
  table: string;
  escaped: boolean;
  hasLongWord: boolean;
  hasStrayCloser: boolean;
}

export function outlineOf({ symbols, table, escaped }: Spelling, firstLetter: number): Outline {
  const outline = {
    length: symbols.length,
    store: storeFor(symbols.length),
    table,
    escaped,
    hasLongWord: false,
    hasStrayCloser: false,
  };
  let depth = 0;
  let letters = 0;
  for (const symbol of symbols) {
    letters = symbol >= firstLetter ? letters + 1 : 0;
    if (letters > LONG_WORD) outline.hasLongWord = true;
    if (symbol >= table.length) continue;
    if (OPENERS.includes(table[symbol])) depth++;
    if (CLOSERS.includes(table[symbol]) && --depth < 0) outline.hasStrayCloser = true;
  }
  return outline;
}
