import { roughLength } from "../analysis/queries.ts";
import { contains } from "../syntax/walk.ts";
import { isReturn } from "./bodies.ts";
import type { Callee } from "./callees.ts";
import { findInlinable, Inliner } from "./inlining.ts";
import type { Rewrite } from "./rewrite.ts";
import { textOf } from "./texts.ts";

/** Copies that add more characters than this never pay. */
const MOST_GROWTH = 400;
const PAYING_IF_REGULAR = 60;

/** Copies a function's body to each of its calls, as `single-calls` would: a packer pays little for a repeat. */
export const repeatedCalls: Rewrite = {
  name: "repeated-calls",
  apply(draft) {
    const inliner = new Inliner(draft);
    for (const callee of findInlinable(draft)) {
      const { node, calls } = callee;
      const length = roughLength(node.body) - "return".length;
      const growth = length * (calls.length - 1);
      if (calls.length < 2 || growth > MOST_GROWTH) continue;
      // Each copy of a tagged template would pass an array of its own.
      if (contains(node, (inner) => inner.type === "Template" && inner.tag !== undefined)) continue;
      const inline = inliner.plan(callee);
      // What a call takes, and about what the definition takes besides its body.
      const overhead = 3 + 2 * node.params.length;
      const isSmall =
        length <= overhead || growth <= 2 * overhead || (draft.isRegular && growth < PAYING_IF_REGULAR);
      if (inline && draft.offer(node, isSmall || fillsInText(callee))) inline();
    }
  },
};

/** Constant arguments become part of the text, so the copies are shorter than they look. */
function fillsInText({ node, calls }: Callee): boolean {
  const [first] = node.body.body;
  const text = first && isReturn(first) && first.value && textOf(first.value);
  return Boolean(text) && calls.every(({ args }) => args.some(({ type }) => type === "Literal"));
}
