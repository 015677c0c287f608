import type * as T from "../../syntax/tree.ts";
import { contains } from "../../syntax/walk.ts";
import { Effects } from "../effects.ts";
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
  const local = [...chosen].flatMap(([owner, bindings]) => [
    ...new Liveness(owner, scopes, bindings).reachingWrites(),
  ]);
  return new Map([...local, ...constantsIn(root, scopes)]);
}

/** The reads of each `var` of the top level that is assigned once, before anything can read it. A bundler makes those of constants. */
function constantsIn(root: T.FunctionNode, scopes: Scopes): [T.Node, T.Node[]][] {
  const effects = new Effects(scopes);
  const found: [T.Node, T.Node[]][] = [];
  let read = 0n;
  for (const item of root.body.body) {
    // Callbacks may run in a pause, or after a return.
    const stops = (node: T.Node): boolean =>
      node.type === "Pause" || (node.type === "Exit" && node.word === "return");
    if (contains(item, stops, ({ type }) => type !== "Function")) break;
    read |= effects.of(item).reads;
    if (item.type !== "Declare" || item.kind !== "var" || !item.value || item.target.type !== "Store")
      continue;
    const { binding, reads, writes } = scopes.variable(item.target.binding);
    if (writes.length > 1 || binding.shared || binding.dynamic || read & effects.bitOf(binding)) continue;
    for (const use of reads) found.push([use, writes]);
  }
  return found;
}
