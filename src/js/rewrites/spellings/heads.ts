import { isPlainExpression } from "../../print/blocks.ts";
import type { Spelling } from "../rewrite.ts";

const LEADS = [0, 1, 2, Infinity];

/** Prints the statements before a `for`, an `if` or a `return` in its head, which can save a semicolon or braces. */
export const heads: Spelling = {
  name: "heads",
  offer(node, { scopes, isRegular }) {
    if (node.type !== "For" && node.type !== "If" && (node.type !== "Exit" || !node.value)) return undefined;
    const block = scopes.parentOf(node);
    if (block?.type !== "Block" || !block.body.some(isPlainExpression)) return undefined;
    const savesBraces =
      scopes.parentOf(block)?.type !== "Function" &&
      block.body.every((item) => item === node || isPlainExpression(item));
    return {
      count: LEADS.length,
      preferred: savesBraces && !isRegular ? LEADS.length - 1 : Number(node.type === "For"),
      pick(option) {
        node.lead = LEADS[option];
      },
    };
  },
};
