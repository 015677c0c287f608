import type { Library } from "../../program/host.ts";
import type { Exposure } from "../analysis/pins.ts";
import { Scopes } from "../analysis/scopes.ts";
import * as make from "../syntax/make.ts";
import { freeBinding, pin, type Resolved } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";

/**
 * Makes an assignment to the window of each top-level function that the host's library calls. It can then become an
 * arrow, and is a global even under a decoder's strict `eval`. One that is used as a value stays, as it has a name to show.
 */
export function assignLibraryCalls(
  root: T.FunctionNode,
  { top, free }: Resolved,
  { exposed, anyGlobal }: Exposure,
  { calls }: Library,
): void {
  const scopes = new Scopes(root);
  const isOnlyCalled = (binding: T.Binding): boolean => {
    const { reads, writes } = scopes.variable(binding);
    return writes.length === 1 && reads.every((read) => (scopes.parentOf(read) as T.Call).callee === read);
  };
  const hasSelf = !top.has("self") && !free.get("self")?.shared && !anyGlobal;
  const assignments: T.Statement[] = [];
  root.body.body = root.body.body.filter((item) => {
    if (item.type !== "Declare" || item.kind !== "function" || item.target.type !== "Store") return true;
    const { binding, at } = item.target;
    const value = item.value as T.FunctionNode;
    if (!calls.includes(binding.name) || !isOnlyCalled(binding) || value.verbatim !== undefined) return true;
    if (root.useStrict && !hasSelf) return true;
    binding.free = true;
    top.delete(binding.name);
    exposed.delete(binding);
    free.set(binding.name, binding);
    const target = root.useStrict
      ? make.member(make.name(freeBinding(free, "self"), at), make.literal(binding.name, at), "write")
      : item.target;
    assignments.push(make.statement(make.assign(target, value)));
    return false;
  });
  root.body.body.unshift(...assignments);
  // So that `window.setup = ...` has a variable to become.
  for (const name of calls) if (!top.has(name)) pin(freeBinding(free, name));
}
