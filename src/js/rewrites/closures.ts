import type { Variable } from "../analysis/scopes.ts";
import type { Draft } from "../draft.ts";
import { hostNameOf } from "../queries.ts";
import type { FunctionNode } from "../tree.ts";

const CALLS_IN_PLACE =
  /^(?:array\.(?:forEach|map|filter|find|findLast|findIndex|some|every|reduce|sort)|Array\.from)$/;

/** Whether the function only runs while the expression that it is written in does, like the callback of a `map`. */
export function runsInPlace(node: FunctionNode, { scopes }: Draft): boolean {
  const parent = scopes.parentOf(node);
  if (
    parent?.type !== "Call" ||
    parent.isNew ||
    node.isAsync ||
    node.isGenerator ||
    node.self ||
    node.usage?.escapes !== false
  )
    return false;
  const name = hostNameOf(parent.callee) ?? "";
  return (
    parent.callee === node ||
    (CALLS_IN_PLACE.test(name) && parent.args[name === "Array.from" ? 1 : 0] === node)
  );
}

/** Whether a closure may use the variable after the code around that closure has moved on. */
export function outlivesItsRun({ users, owner }: Variable, draft: Draft): boolean {
  return users.some((user) => {
    for (let inner = user; inner !== owner; inner = draft.scopes.ownerOf(inner))
      if (!runsInPlace(inner, draft)) return true;
    return false;
  });
}
