import { usesContext } from "../analysis/queries.ts";
import { isHostName } from "../analysis/window-names.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import { freeBinding, keepName } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";
import type { Rewrite } from "./rewrite.ts";

/**
 * Assigns a top-level function that has to keep its name, such as one that the markup calls, in place of declaring it.
 * It can then become an arrow. The assignment goes first, since the declaration was hoisted.
 */
export const globalFunctions: Rewrite = {
  name: "global-functions",
  apply(draft) {
    const { root, scopes, script } = draft;
    const { host, needs, surroundings } = script;
    const isScript = host.runs === "once" && !host.thread && !surroundings.isModule;
    // A script of its own is needed where a global may be deleted, which only an assigned one can be.
    if (!isScript || root.useStrict || needs.ownScript) return;
    const assignments: T.Statement[] = [];
    const others = root.body.body.filter((item) => {
      if (item.type !== "Declare" || item.kind !== "function" || item.target.type !== "Store") return true;
      const [{ binding }, value] = [item.target, item.value as T.FunctionNode];
      if (!mayBeAssigned(binding, value, draft)) return true;
      const suitsArrow = binding.followed === "window" && !usesContext(value) && !value.usage?.constructed;
      if (!draft.offer(item, suitsArrow)) return true;
      const global = freeBinding(script.free, binding.name);
      keepName(global, binding.followed);
      const { reads, writes } = scopes.variable(binding);
      for (const use of [...reads, ...writes]) use.binding = global;
      assignments.push(make.statement(make.assign(item.target, value)));
      return false;
    });
    if (assignments.length > 0) root.body.body = [...assignments, ...others];
  },
};

function mayBeAssigned(binding: T.Binding, value: T.FunctionNode, { scopes, script }: Draft): boolean {
  return (
    script.exposure.exposed.has(binding) &&
    binding.followed !== "variable" &&
    scopes.variable(binding).writes.length === 1 &&
    // Assigning such a name may run a setter of the window's.
    !isHostName(binding.name, script.host) &&
    value.verbatim === undefined &&
    !value.portable
  );
}
