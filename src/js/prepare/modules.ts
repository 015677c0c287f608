import type { Exposure } from "../analysis/pins.ts";
import { Scopes } from "../analysis/scopes.ts";
import { isWindowName } from "../analysis/window-names.ts";
import * as make from "../syntax/make.ts";
import type { Resolved } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";
import { eachBlock, rewriteExpressions, storesOf, walkOwn } from "../syntax/walk.ts";

/** A module's `this` is undefined, and a script's isn't. */
export function replaceTopThis(root: T.FunctionNode): boolean {
  const scopes = new Scopes(root);
  let found = false;
  rewriteExpressions(root, (node) => {
    if (node.type !== "Keyword" || node.word !== "this") return undefined;
    if (scopes.above(node, (outer) => outer.type === "Function" && outer.form !== "arrow") !== root)
      return undefined;
    found = true;
    return make.literal(undefined, node.at);
  });
  return found;
}

/** Sloppy code would hoist a block's function out of it, which matters once it has to keep its name. */
export function confineBlockFunctions(root: T.FunctionNode): void {
  const isPinned = (item: T.Statement): item is T.Declare =>
    item.type === "Declare" && item.kind === "function" && (item.target as T.Store).binding.named;
  eachBlock(root, (block, parent) => {
    if (parent.type === "Function") return;
    const pinned = block.body.filter(isPinned).map((item): T.Declare => ({ ...item, kind: "let" }));
    block.body = [...pinned, ...block.body.filter((item) => !isPinned(item))];
  });
}

/**
 * Puts a module into a function, so that it can await, or keep a name that the host has too.
 * What other code names is declared outside.
 */
export function wrapModule(root: T.FunctionNode, { top }: Resolved, { exposed }: Exposure): void {
  const outside = new Set(
    [...exposed].filter((binding) => top.has(binding.name) && !isWindowName(binding.name)),
  );
  const lower = (item: T.Statement): T.Statement[] => {
    if (item.type !== "Declare" || !storesOf(item.target).some(({ binding }) => outside.has(binding)))
      return [item];
    for (const { binding } of storesOf(item.target)) outside.add(binding);
    return item.value ? [make.statement(make.assign(item.target, item.value))] : [];
  };
  const isHoisted = (item: T.Statement): boolean => item.type === "Declare" && item.kind === "function";
  root.body.body = [
    ...root.body.body.filter(isHoisted),
    ...root.body.body.filter((item) => !isHoisted(item)),
  ];
  walkOwn(root, (node) => {
    if (node.type === "Block") node.body = node.body.flatMap(lower);
  });
  const main = { ...make.func("arrow", [], root.body, 0), isAsync: root.isAsync, useStrict: root.useStrict };
  const declarations = [...outside].map((binding) => make.declare("var", make.store(binding, binding.at)));
  root.body = make.block([...declarations, make.statement(make.call(main, [], 0))], 0);
  root.isAsync = false;
  root.useStrict = false;
}
