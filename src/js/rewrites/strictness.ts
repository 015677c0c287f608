import { POSSIBLE, UNLIKELY } from "../analysis/act.ts";
import { holdsOf } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import type * as T from "../syntax/tree.ts";
import { contains } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** Drops a "use strict" that repeats an outer one, or where sloppy mode would run the code just the same. */
export const strictness: Rewrite = {
  name: "strictness",
  apply(draft) {
    const { scopes } = draft;
    for (const node of scopes.functions.filter(({ useStrict }) => useStrict)) {
      const parent = scopes.parentOf(node);
      if (!parent && draft.script.host.thread?.isModule) continue;
      if (!(parent && scopes.isStrict(parent) && !node.portable) && dependsOnStrictness(node, draft))
        continue;
      node.useStrict = false;
      draft.changed();
    }
  },
};

export function dependsOnStrictness(root: T.Node, draft: Draft): boolean {
  return contains(root, (node) => {
    switch (node.type) {
      case "Keyword":
        return node.word === "this" && (holdsOf(node).kinds & ~V.FOREIGN) !== 0;
      case "Name":
        return node.binding.name === "arguments" || node.binding.name === "eval";
      case "Store":
        return (
          node.binding.shared ||
          (node.binding.free &&
            !Object.hasOwn(draft.script.host.globals, node.binding.name) &&
            !/^on[a-z]{3}/.test(node.binding.name))
        );
      case "Member":
        return node.use === "write" && mayFail(node);
      case "Declare":
        return (
          node.kind === "function" &&
          draft.scopes.parentOf(draft.scopes.parentOf(node) as T.Node)?.type !== "Function"
        );
      default:
        return node.type === "Delete";
    }
  });
}

/**
 * Whether the write could be one that sloppy code ignores and strict code throws at. One to an object of the host's
 * is taken to succeed, unless something would catch the error.
 */
function mayFail({ act }: T.Member): boolean {
  return !act || act.refusal === POSSIBLE || (act.refusal === UNLIKELY && act.exits);
}
