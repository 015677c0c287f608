import { hostMember } from "../analysis/host.ts";
import { holdsOf, keyName } from "../analysis/queries.ts";
import type { Thing } from "../analysis/thing.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import type * as T from "../syntax/tree.ts";
import { contains } from "../syntax/walk.ts";
import { lineageOf } from "./properties.ts";
import type { Rewrite } from "./rewrite.ts";

/** Drops a "use strict" that repeats an outer one, or where sloppy mode would run the code just the same. */
export const strictness: Rewrite = {
  name: "strictness",
  apply(draft) {
    const { scopes } = draft;
    for (const node of scopes.functions.filter(({ useStrict }) => useStrict)) {
      const parent = scopes.parentOf(node);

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
        return node.use === "write" && mayFail(node, draft);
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

const LOCKS = /^(?:freeze|seal|preventExtensions|definePropert(?:y|ies)|Proxy)$/;

/**
 * Whether the write could be one that sloppy code ignores and strict code throws at. One to an object of the host's
 * is taken to succeed, unless something would catch the error or the program locks objects.
 */
function mayFail(node: T.Member, draft: Draft): boolean {
  const { kinds, things } = holdsOf(node.object);
  const key = keyName(node) ?? "";
  const isUnsure = kinds & V.FOREIGN || things.some(({ kind, escaped }) => kind === "host" || escaped);
  if (isUnsure ? node.act?.exits !== false || draft.has(isLocking) : kinds & ~V.NULLISH) return true;
  return isReadOnlyOn(things, key);
}

/** Whether one of these may have a constant or a getter under this key, which is "" if it is computed. */
export function isReadOnlyOn(things: readonly Thing[], key: string): boolean {
  return lineageOf(things).some(({ kind, hostName, fields }) => {
    if (kind === "host") return hostMember(hostName, key)?.role === "constants";
    return (
      (kind === "function" && (key === "" || key in Function)) ||
      [...fields.values()].some(({ getters }) => getters !== V.NOTHING)
    );
  });
}

export function isLocking(node: T.Node): boolean {
  return (
    (node.type === "Property" && node.kind === "get") ||
    LOCKS.test(keyName(node) ?? (node.type === "Name" ? node.binding.name : ""))
  );
}
