import { type Effect, isPure } from "../analysis/effects.ts";
import { hasLiveRange } from "../analysis/liveness.ts";
import { isPrimitive, isValueUsed } from "../analysis/queries.ts";
import type { Variable } from "../analysis/scopes.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { isLogical } from "../syntax/tree.ts";
import { eachBlock, rewriteExpressions, storesOf, walk } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** Drops assignments whose values are never read, and then the variables that are left unused. */
export const deadStores: Rewrite = {
  name: "dead-stores",
  apply(draft) {
    const { scopes } = draft;
    const dead = new Set<T.Node>();
    for (const variable of scopes.variables.values())
      for (const store of deadWrites(variable, draft)) dead.add(store);
    eachBlock(draft.root, (block) => findOverwritten(block, dead, draft));
    walk(draft.root, (node) => {
      if (node.type === "Block") dropUnusedSlots(node, draft);
      if (node.type === "ObjectPattern") dropUnreadMembers(node, dead, draft);
      if (
        node.type === "Catch" &&
        node.param?.type === "Store" &&
        isUnused(scopes.variable(node.param.binding), 1)
      ) {
        node.param = undefined;
        draft.changed();
      }
    });
    rewriteExpressions(draft.root, (node) => {
      const rest = withoutStore(node, dead, draft);
      if (rest) draft.changed();
      return rest;
    });
  },
};

function isUnused({ binding, reads, writes }: Variable, declarations: number): boolean {
  return !binding.shared && reads.length === 0 && writes.length === declarations;
}

function deadWrites(variable: Variable, draft: Draft): T.Store[] {
  const { kind, binding, reads, writes, owner } = variable;
  if (binding.shared || !owner || (kind !== "slot" && kind !== "param")) return [];
  // A variable that is only ever stepped is read by nothing but its own steps.
  const isBlind = (store: T.Store): boolean => {
    const parent = draft.scopes.parentOf(store) as T.Node;
    const isUpdate = parent.type === "Update" || (parent.type === "Assign" && parent.operator !== "");
    return !isUpdate || isNeedlessUpdate(parent, draft);
  };
  if (reads.length === 0 && writes.every(isBlind)) return writes;
  if (!hasLiveRange(variable) || writes.length < 2) return [];
  const { liveWrites } = draft.liveness(owner);
  return writes.filter((store) => !liveWrites.has(store));
}

function isNeedlessUpdate(node: T.Update | T.Assign, draft: Draft): boolean {
  return (
    !isLogical(node.operator) &&
    !isValueUsed(node, draft.scopes) &&
    isPure(draft.effects.ofAct(node)) &&
    (node.type === "Update" || isPrimitive(node.value))
  );
}

/** Finds the stores to captured variables that a later statement of the block repeats before anything can read them. */
function findOverwritten(block: T.Block, dead: Set<T.Node>, { scopes, effects }: Draft): void {
  const targetOf = (item: T.Statement): T.Target | undefined =>
    item.type === "Expression" && item.value.type === "Assign" && item.value.operator === ""
      ? item.value.target
      : undefined;
  const isFollowed = ({ binding }: T.Store): boolean => {
    const variable = scopes.variable(binding);
    return variable.kind === "slot" && variable.writes.length > 1 && !hasLiveRange(variable);
  };
  const pending = new Map<T.Binding, T.Store>();
  for (const item of block.body) {
    const target = targetOf(item);
    const effect: Effect | undefined = pending.size > 0 ? effects.of(item) : undefined;
    for (const binding of pending.keys())
      if (effect?.exits || (effect?.reads ?? 0n) & effects.bitOf(binding)) pending.delete(binding);
    for (const store of item.type === "Expression" ? surelyStored(item.value).filter(isFollowed) : []) {
      const earlier = pending.get(store.binding);
      if (earlier) dead.add(earlier);
      pending.delete(store.binding);
      if (store === target) pending.set(store.binding, store);
    }
  }
}

/** The variables that the expression assigns whichever way it goes. */
function surelyStored(node: T.Expression): T.Store[] {
  if (node.type === "Assign" && node.operator === "")
    return [...surelyStored(node.value), ...storesOf(node.target)];
  return node.type === "Array" || node.type === "Sequence" ? node.items.flatMap(surelyStored) : [];
}

function dropUnusedSlots(block: T.Block, draft: Draft): void {
  const used = block.slots.filter((slot) => !isUnused(draft.scopes.variable(slot), 0));
  if (used.length === block.slots.length) return;
  block.slots = used;
  draft.changed();
}

function dropUnreadMembers(pattern: T.ObjectPattern, dead: Set<T.Node>, draft: Draft): void {
  const { effects, scopes } = draft;
  if (!isPure(effects.ofAct(pattern)) || pattern.members.at(-1)?.type === "Rest") return;
  const isUnread = (member: T.PatternProperty | T.Rest): boolean => {
    const { target } = member;
    const store = target.type === "Default" && effects.isPure(target.value) ? target.target : target;
    if (member.type === "Rest" || member.key.type !== "Literal" || store.type !== "Store") return false;
    const variable = scopes.variable(store.binding);
    return dead.has(store) && (variable.kind === "slot" || isUnused(variable, 1));
  };
  if (!pattern.members.some(isUnread)) return;
  pattern.members = pattern.members.filter((member) => !isUnread(member));
  draft.changed();
}

function withoutStore(node: T.Expression, dead: Set<T.Node>, draft: Draft): T.Expression | undefined {
  if (node.type !== "Assign" && node.type !== "Update") return undefined;
  const { target } = node;
  if (node.type === "Assign" && node.operator === "") {
    const isEmpty =
      target.type === "ObjectPattern" && target.members.length === 0 && isPure(draft.effects.ofAct(target));
    return dead.has(target) || isEmpty ? node.value : undefined;
  }
  if (!dead.has(target) || !isNeedlessUpdate(node, draft)) return undefined;
  return node.type === "Assign" ? node.value : make.literal(0, node.at);
}
