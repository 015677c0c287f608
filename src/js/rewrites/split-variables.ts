import { hasLiveRange } from "../analysis/liveness.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { isLogical } from "../syntax/tree.ts";
import type { Rewrite } from "./rewrite.ts";

/** Gives each of a variable's live ranges a variable of its own, which can then be inlined or named by itself. */
export const splitVariables: Rewrite = {
  name: "split-variables",
  apply(draft) {
    expandUpdates(draft);
    draft.refresh();
    const { scopes } = draft;
    for (const variable of [...scopes.variables.values()]) {
      const { binding, writes, owner, scope } = variable;
      if (writes.length < 2 || !owner || scope !== owner || !hasLiveRange(variable)) continue;
      const webs = draft.liveness(owner).webs(binding) as (T.Name | T.Store)[][];
      for (const web of webs.slice(1)) {
        if (web.every((use) => scopes.isWithin(use, owner.body))) separate(web, owner, draft);
      }
    }
  },
};

/** Outside loops, `x *= 2` ends one live range and starts another, once it is written `x = x * 2`. */
function expandUpdates(draft: Draft): void {
  const { scopes } = draft;
  for (const variable of scopes.variables.values()) {
    if (variable.writes.length < 2 || !hasLiveRange(variable)) continue;
    for (const store of variable.writes) {
      const node = scopes.parentOf(store);
      if (node?.type !== "Assign" || node.operator === "" || !node.act || scopes.loopOf(node)) continue;
      const { operator, value, holds, act, at } = node;
      if (isLogical(operator)) continue;
      const result = { ...make.binary(operator, make.name(store.binding, at), value, at), holds, act };
      Object.assign(node, { operator: "", value: result, act: undefined });
      draft.changed();
    }
  }
}

/** Gives these uses of a variable a new slot of the function. */
export function separate(uses: (T.Name | T.Store)[], owner: T.FunctionNode, draft: Draft): void {
  const own = make.binding(uses[0].binding.name, uses[0].at);
  for (const use of uses) use.binding = own;
  owner.body.slots.push(own);
  draft.changed();
}
