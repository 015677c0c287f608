// What a program needs of its packer.

import type { Needs } from "../../packers/packer.ts";
import type { Host } from "../../program/host.ts";
import type { Exposure } from "../analysis/pins.ts";
import { keyName } from "../analysis/queries.ts";
import { Scopes } from "../analysis/scopes.ts";
import type { MemberUses } from "../analysis/uses/members.ts";
import { listensForLoad, needsParser } from "../analysis/uses/page-timing.ts";
import { isHostName } from "../analysis/window-names.ts";
import * as make from "../syntax/make.ts";
import type { Resolved } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";
import { contains, storesOf, walk } from "../syntax/walk.ts";

export function needsOf(uses: MemberUses, { free, top }: Resolved, exposure: Exposure, host: Host): Needs {
  const named = [...top.values()].filter(({ binding }) => binding.named).map(({ binding }) => binding.name);
  return {
    reserved: [...new Set([...Object.keys(host.globals), ...free.keys(), ...exposure.words, ...named])],
    anyGlobal: exposure.anyGlobal,
    ownScript: false,
    loadEvents: host.library !== undefined || listensForLoad(uses),
    parser: needsParser(uses),
  };
}

/**
 * A decoder's `eval` would hide a top-level `let` from other code, so those that it names become properties
 * of the global object. Returns whether some couldn't, and need a script of their own.
 */
export function makeRealGlobals(
  root: T.FunctionNode,
  { top }: Resolved,
  { exposed, words }: Exposure,
  host: Host,
): boolean {
  const scopes = new Scopes(root);
  // A `var` that `eval` declares can be deleted, and a script's can't.
  const deletesVar = (node: T.Node): boolean =>
    node.type === "Delete" &&
    top.get(node.target.type === "Store" ? node.target.binding.name : (keyName(node.target) ?? ""))?.binding
      .shared === true;
  let remains = (root.useStrict && !root.isAsync && exposed.size > 0) || contains(root, deletesVar);
  remains ||= exposed.size > 0 && words.has("delete");
  const windowKeys = new Set<string | undefined>();
  walk(root, (node) => {
    if (node.type === "Member" && node.object.holds?.things.some(({ type }) => type === "window"))
      windowKeys.add(keyName(node));
  });
  root.body.body = root.body.body.map((item) => {
    if (item.type !== "Declare" || item.kind === "var" || item.kind === "function") return item;
    const bindings = storesOf(item.target).map(({ binding }) => binding);
    if (!bindings.some((binding) => exposed.has(binding))) return item;
    const isReassignedConstant = (binding: T.Binding): boolean =>
      item.kind !== "let" && scopes.variable(binding).writes.length > 1;
    const isTaken = ({ name }: T.Binding): boolean => isHostName(name, host) || windowKeys.has(name);
    if (bindings.some((binding) => isTaken(binding) || isReassignedConstant(binding))) {
      remains = true;
      return item;
    }
    if (root.useStrict || !bindings.every((binding) => exposed.has(binding))) return { ...item, kind: "var" };
    for (const binding of bindings) {
      binding.free = true;
      top.delete(binding.name);
    }
    return make.statement(make.assign(item.target, item.value ?? make.literal(undefined, item.at)));
  });
  return remains;
}
