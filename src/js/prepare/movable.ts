// Whether a script could as well be a handler's code, or the other way round.
import { usesContext } from "../analysis/queries.ts";
import type { Scopes, Variable } from "../analysis/scopes.ts";
import { addedToNodes, looksInsideElements, mayRestart } from "../analysis/uses/handler-uses.ts";
import type * as T from "../syntax/tree.ts";
import type { Analysed } from "./analyse.ts";

/** A script's are globals, and a handler's are not. */
export const topVariables = (scopes: Scopes, root: T.FunctionNode): Variable[] =>
  [...scopes.variables.values()].filter(({ scope }) => scope === root);

/** Leaves aside what it declares, which differs between the text as given and a rewritten one. */
export function mayMove({ root, host, exposure, uses, handlerScope }: Analysed, scopes: Scopes): boolean {
  if (host.runs !== "once" || exposure.anyGlobal || exposure.hasEval) return false;
  const isOfHandler = ({ binding }: Variable): boolean =>
    binding.dynamic && handlerScope?.has(binding.name) === true;
  if (handlerScope && (usesContext(root.body) || [...scopes.variables.values()].some(isOfHandler)))
    return false;
  const added = addedToNodes(uses);
  return added !== "any" && added.length === 0 && !mayRestart(uses) && !looksInsideElements(uses);
}
