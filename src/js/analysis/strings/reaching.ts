import type * as T from "../../syntax/tree.ts";
import { Liveness } from "../liveness.ts";
import { isCaptured, Scopes } from "../scopes.ts";
import { heldBy } from "../uses/members.ts";
import * as V from "../value.ts";

const KINDS = new Set(["slot", "param", "var", "let", "const"]);

/**
 * The writes that may reach each read of a variable that holds strings, where only its own function touches it. Without
 * them `text += line` would look like a loop, and a minifier's reused variable would mix all that it has held.
 */
export function reachingWrites(root: T.FunctionNode): Map<T.Node, (T.Node | undefined)[]> {
  const scopes = new Scopes(root);
  const chosen = new Map<T.FunctionNode, Set<T.Binding>>();
  for (const variable of scopes.variables.values()) {
    const { binding, kind, owner, writes } = variable;
    const isOwn = KINDS.has(kind) && !binding.shared && !binding.dynamic && !isCaptured(variable);
    const isHoisted = writes.some((store) => {
      const parent = scopes.parentOf(store);
      return parent?.type === "Declare" && parent.kind === "function";
    });
    const mayGain =
      (writes.length > 1 || kind === "var") && writes.some((store) => heldBy(store).kinds & V.STRING);
    if (owner && isOwn && mayGain && !isHoisted)
      chosen.set(owner, (chosen.get(owner) ?? new Set()).add(binding));
  }
  return new Map(
    [...chosen].flatMap(([owner, bindings]) => [...new Liveness(owner, scopes, bindings).reachingWrites()]),
  );
}
