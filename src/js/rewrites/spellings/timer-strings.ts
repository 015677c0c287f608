import { containsOwn, hostNameOf, usesContext } from "../../analysis/queries.ts";
import { QUOTES } from "../../print/literals.ts";
import { contains } from "../../syntax/walk.ts";
import type { Spelling } from "../rewrite.ts";

/** A timer's callback as a string, if it declares nothing, doesn't return and uses only globals that were made by assignment. */
export const timerStrings: Spelling = {
  name: "timer-strings",
  offer(node, { scopes, globals, ownWiths, script }) {
    // There the text is a function's body, and some of its free names are parameters.
    if (script.host.runs !== "once") return undefined;
    if (
      node.type !== "Function" ||
      node.form !== "arrow" ||
      node.isAsync ||
      node.params.length > 0 ||
      node.spare
    )
      return undefined;
    const call = scopes.parentOf(node);
    if (
      call?.type !== "Call" ||
      call.args[0] !== node ||
      !/^Window\.set(?:Interval|Timeout)$/.test(hostNameOf(call.callee) ?? "")
    )
      return undefined;
    if (
      ownWiths.size > 0 ||
      scopes.barrierOf(node) ||
      scopes.isStrict(node) ||
      scopes.isHot(node) ||
      usesContext(node)
    )
      return undefined;
    const isStuck = containsOwn(
      node,
      (inner) =>
        /^(?:Exit|Declare)$/.test(inner.type) ||
        (inner.type === "Expression" && inner.declares !== undefined) ||
        (inner.type === "ForEach" && inner.kind === "var"),
    );
    const usesLocals = contains(node, (inner) => {
      if (inner.type === "Literal") return inner.live !== undefined;
      if (inner.type !== "Name" && inner.type !== "Store") return false;
      const { scope } = scopes.variable(inner.binding);
      return (
        scope !== undefined &&
        !globals.has(inner.binding) &&
        (scope === node || !scopes.isWithin(scope, node))
      );
    });
    if (isStuck || usesLocals) return undefined;
    return {
      count: QUOTES.length + 1,
      preferred: 0,
      pick(option) {
        node.quoted = QUOTES[option - 1];
      },
    };
  },
};
