import { plainKey } from "../../print/expressions.ts";
import { QUOTES } from "../../print/literals.ts";
import type { Spelling } from "../rewrite.ts";

/** Any of the three quotes for a string, where that takes no more escapes. */
export const quotes: Spelling = {
  name: "quotes",
  offer(node, { scopes }) {
    if (node.type !== "Literal" || typeof node.value !== "string") return undefined;
    const parent = scopes.parentOf(node);
    if (parent && "key" in parent && parent.key === node && plainKey(node) !== undefined) return undefined;
    return {
      count: QUOTES.length,
      preferred: 0,
      pick(option) {
        node.written = QUOTES[option];
      },
    };
  },
};
