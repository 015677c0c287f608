import { isPlainExpression } from "../../print/blocks.ts";
import type { Spelling } from "../rewrite.ts";

/** Commas or semicolons between a block's statements, and braces even where commas could do without them. */
export const separators: Spelling = {
  name: "separators",
  offer(node, { isRegular }) {
    if (node.type !== "Block" || node.body.length < 2 || !node.body.some(isPlainExpression)) return undefined;
    return {
      count: 3,
      preferred: isRegular ? 2 : 0,
      pick(option) {
        node.commas = option === 0;
        node.braced = option === 2;
      },
    };
  },
};
