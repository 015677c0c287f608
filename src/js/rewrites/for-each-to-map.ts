import { hostNameOf, isOwnArray, isValueUsed } from "../analysis/queries.ts";
import * as make from "../syntax/make.ts";
import { walk } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** `map` for `forEach` on a proven array, where the result isn't used. */
export const forEachToMap: Rewrite = {
  name: "for-each-to-map",
  apply(draft) {
    walk(draft.root, (node) => {
      if (
        node.type !== "Call" ||
        node.callee.type !== "Member" ||
        hostNameOf(node.callee) !== "array.forEach"
      )
        return;
      const { callee } = node;
      if (
        callee.key.type === "Literal" &&
        isOwnArray(callee.object) &&
        !isValueUsed(node, draft.scopes) &&
        !draft.scopes.isHot(node) &&
        draft.offer(node, true)
      ) {
        callee.key = make.literal("map", callee.key.at);
      }
    });
  },
};
