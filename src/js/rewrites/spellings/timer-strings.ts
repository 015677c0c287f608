import { differsAsString, isTimer } from "../../prepare/timer-strings.ts";
import { QUOTES } from "../../print/literals.ts";
import { contains } from "../../syntax/walk.ts";
import type { Spelling } from "../rewrite.ts";

/**
 * A timer's callback as a string, if it declares nothing, doesn't return and uses only globals that were made by assignment.
 * A string that the author wrote is read as code like the rest, unless a name in it would then mean something else.
 */
export const timerStrings: Spelling = {
  name: "timer-strings",
  offer(node, { scopes, globals, ownWiths, script }) {
    // A dweet's `t` is a parameter.
    if (script.host.runs !== "once" && !script.handlerScope) return undefined;
    if (
      node.type !== "Function" ||
      node.form !== "arrow" ||
      node.isAsync ||
      node.params.length > 0 ||
      node.spare
    )
      return undefined;
    const call = scopes.parentOf(node);
    if (call?.type !== "Call" || call.args[0] !== node || !isTimer(call)) return undefined;
    if (ownWiths.size > 0 || scopes.barrierOf(node) || scopes.isStrict(node) || scopes.isHot(node))
      return undefined;
    const usesLocals = contains(node, (inner) => {
      if (inner.type === "Literal") return inner.live !== undefined;
      if (inner.type !== "Name" && inner.type !== "Store") return false;
      const { binding } = inner;
      const { scope } = scopes.variable(binding);
      // Under a `with`, such a name may still be one of the variables around it.
      if (binding.dynamic)
        return script.handlerScope?.has(binding.name) === true || scopes.pinnedNames.has(binding.name);
      return (
        scope !== undefined && !globals.has(binding) && (scope === node || !scopes.isWithin(scope, node))
      );
    });
    if (differsAsString(node) || usesLocals) return undefined;
    return {
      count: QUOTES.length + 1,
      preferred: Number(node.wasString === true),
      pick(option) {
        node.quoted = QUOTES[option - 1];
      },
    };
  },
};
