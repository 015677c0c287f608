import type { Thing } from "../analysis/thing.ts";
import type { Draft } from "../draft.ts";
import type * as T from "../syntax/tree.ts";
import { contains, isExpression, replaceChildren, walk } from "../syntax/walk.ts";
import { nameHolding } from "./edits.ts";
import { dependsOnStrictness } from "./strictness.ts";

export function isThis(node: T.Node): node is T.Keyword {
  return node.type === "Keyword" && node.word === "this";
}

/** The expressions that may evaluate to each of the program's functions and classes. Needs a fresh flow analysis. */
export function holdersOfFunctions(root: T.Node): Map<Thing, T.Expression[]> {
  const holders = new Map<Thing, T.Expression[]>();
  walk(root, (node) => {
    if (!isExpression(node)) return;
    for (const thing of node.holds?.things ?? []) {
      if (thing.kind !== "function") continue;
      if (!holders.has(thing)) holders.set(thing, []);
      holders.get(thing)?.push(node);
    }
  });
  return holders;
}

/** Whether the function could take its `this` as a plain variable, and run in this place's mode. */
export function canLoseThis(node: T.FunctionNode, place: T.Node, draft: Draft): boolean {
  const { scopes } = draft;
  const isTied = (inner: T.Node): boolean =>
    inner.type === "Private" ||
    inner.type === "Class" ||
    (inner.type === "Keyword" && inner.word !== "this") ||
    (inner.type === "Name" && inner.binding.name === "arguments");
  if (node.isGenerator || node.self || node.useStrict || scopes.barrierOf(node) || contains(node, isTied))
    return false;
  return (
    scopes.isStrict(node) === scopes.isStrict(place) ||
    (scopes.isStrict(node) && !dependsOnStrictness(node, draft))
  );
}

/** Puts a variable in the place of the function's own `this`. */
export function replaceThis(node: T.FunctionNode, binding: T.Binding): void {
  const visit = (inner: T.Node): T.Node => {
    if (isThis(inner)) return nameHolding(binding, inner.holds, inner.at);
    if (inner.type === "Member" && inner.act?.fresh) inner.act = { ...inner.act, fresh: false };
    if (inner.type !== "Function" || inner.form === "arrow") replaceChildren(inner, visit);
    return inner;
  };
  replaceChildren(node, visit);
}
