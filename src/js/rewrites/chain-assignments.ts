import { conflict } from "../analysis/effects.ts";
import { isSame } from "../analysis/queries.ts";
import type * as T from "../syntax/tree.ts";
import { eachBlock } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";
import { Routes } from "./routes.ts";

/** How many statements back to look. */
const REACH = 24;

/** Joins assignments of one constant or variable, as in `x = y = 0`, where the later can move up to the earlier. */
export const chainAssignments: Rewrite = {
  name: "chain-assignments",
  apply(draft) {
    eachBlock(draft.root, (block) => {
      const kept: T.Statement[] = [];
      const routes = new Routes(draft);
      for (const item of block.body) {
        const later = assignmentOf(item);
        const index = later ? partnerOf(later, kept, routes) : -1;
        const earlier = assignmentOf(kept[index]);
        if (
          later &&
          earlier &&
          draft.offer(later, !draft.isRegular && later.target.type === earlier.target.type)
        ) {
          kept[index] = { type: "Expression", at: earlier.at, value: { ...later, value: earlier } };
        } else kept.push(item);
      }
      block.body = kept;
    });
  },
};

function assignmentOf(item: T.Statement | undefined): T.Assign | undefined {
  const value = item?.type === "Expression" ? item.value : undefined;
  const isPlain = value?.type === "Assign" && value.operator === "";
  return isPlain &&
    (value.target.type === "Member" || (value.target.type === "Store" && !value.target.binding.dynamic))
    ? value
    : undefined;
}

function sourceOf(node: T.Expression): T.Expression {
  return node.type === "Assign" && node.operator === "" ? sourceOf(node.value) : node;
}

function partnerOf(later: T.Assign, statements: T.Statement[], routes: Routes): number {
  const { value, target } = later;
  if (value.type !== "Literal" && (value.type !== "Name" || value.binding.shared || value.binding.free))
    return -1;
  const early = target.type === "Member" ? [target.object, target.key, value] : [value];
  for (let index = statements.length - 1; index >= Math.max(0, statements.length - REACH); index--) {
    const effect = routes.effectOf(statements[index]);
    const earlier = assignmentOf(statements[index]);
    const isEarlySafe = (): boolean => early.every((part) => !conflict(routes.effectOf(part), effect));
    if (earlier && isSame(sourceOf(earlier), value) && isEarlySafe()) return index;
    if (effect.exits || conflict(effect, routes.effectOf(later))) break;
  }
  return -1;
}
