import { functionBit } from "../analysis/effects.ts";
import { hostNameOf } from "../analysis/queries.ts";
import type { Variable } from "../analysis/scopes.ts";
import type { Draft } from "../draft.ts";
import type { FunctionNode } from "../syntax/tree.ts";
import { calleeOf, isReadInItsBlock } from "./callees.ts";

const CALLS_IN_PLACE =
  /^(?:array\.(?:forEach|map|flatMap|filter|find\w*|some|every|reduce\w*|sort|toSorted)|(?:map|set)\.forEach|Array\.from)$/;

/** Whether the function only runs while the expression that it is written in does, like the callback of a `map`. */
function runsInPlace(node: FunctionNode, { scopes }: Draft): boolean {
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

/** Whether the function is only called by name, while the block that it is written in runs. */
function runsInItsBlock(node: FunctionNode, draft: Draft, assumed: Set<FunctionNode>): boolean {
  const holder = calleeOf(node, draft.scopes)?.holder;
  return (
    holder !== undefined &&
    isReadInItsBlock(holder, draft.scopes) &&
    !outlivesItsRun(holder, draft, assumed.add(node))
  );
}

/** Whether a closure may use the variable after the code around that closure has moved on. */
export function outlivesItsRun(
  { users, owner }: Variable,
  draft: Draft,
  assumed = new Set<FunctionNode>(),
): boolean {
  return users.some((user) => {
    for (let inner = user; inner !== owner; inner = draft.scopes.ownerOf(inner))
      if (!assumed.has(inner) && !runsInPlace(inner, draft) && !runsInItsBlock(inner, draft, assumed))
        return true;
    return false;
  });
}

/** Whether a local could be a global: nothing keeps it, and its function never starts while it is running. */
export function hasOneInstanceAtATime(variable: Variable, draft: Draft): boolean {
  const owner = variable.owner as FunctionNode;
  return (
    !owner.isAsync &&
    !owner.isGenerator &&
    !outlivesItsRun(variable, draft) &&
    [...owner.params, owner.body].every((part) => !(draft.effects.of(part).runs & functionBit(owner.id)))
  );
}
