// A module is strict, and a result is sloppy wherever that can't be told. This finds where it can.

import type { Host } from "../../program/host.ts";
import { POSSIBLE, UNLIKELY } from "../analysis/act.ts";
import type { Exposure } from "../analysis/pins.ts";
import { holdsOf, keyName } from "../analysis/queries.ts";
import { Scopes } from "../analysis/scopes.ts";
import * as V from "../analysis/value.ts";
import { isHostName } from "../analysis/window-names.ts";
import { isDirectEval } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";
import { storesOf, walk } from "../syntax/walk.ts";

/** Makes strict each function of a module in which sloppy code would behave otherwise. Says whether there is one. */
export function keepStrictParts(root: T.FunctionNode, host: Host, { handlesErrors }: Exposure): boolean {
  const scopes = new Scopes(root);
  const isCaught = (node: T.Member | T.Store): boolean => handlesErrors && node.act?.exits === true;
  const contextOf = (node: T.Node): T.FunctionNode =>
    scopes.above(node, (outer) => outer.type === "Function" && outer.form !== "arrow") as T.FunctionNode;

  /** Sloppy code has the window in place of `undefined`, and a box in place of a primitive. */
  function seesThis(node: T.Keyword): boolean {
    const { kinds } = holdsOf(node);
    const parent = scopes.parentOf(node);
    if (parent?.type !== "Member" || parent.object !== node || parent.optional)
      return (kinds & ~V.FOREIGN) !== 0;
    // A member of `undefined` is an error. A caller that we can't see is taken to bring an object.
    return (kinds & V.NULLISH) !== 0 && !contextOf(node).usage?.escapes && isCaught(parent);
  }

  /** In sloppy code, `arguments` and the parameters are the same variables. */
  function seesParameters(node: T.Name): boolean {
    const { params } = contextOf(node);
    const parent = scopes.parentOf(node);
    const isOnlyRead =
      parent?.type === "Spread" ||
      (parent?.type === "Member" && parent.use === "read") ||
      (parent?.type === "Call" && keyName(parent.callee) === "apply" && parent.args[1] === node);
    const isAssigned = ({ binding }: T.Store): boolean => scopes.variable(binding).writes.length > 1;
    return params.flatMap(storesOf).some((param) => !isOnlyRead || isAssigned(param));
  }

  /** Sloppy code ignores a write that fails. Few of the browser's do, so one counts only right inside a `try`. */
  function mayBeRefused(node: T.Member): boolean {
    const isInTry = scopes.above(node, ({ type }) => type === "Try" || type === "Function")?.type === "Try";
    return node.act?.refusal === POSSIBLE || (node.act?.refusal === UNLIKELY && isInTry);
  }

  function tellsStrictness(node: T.Node): boolean {
    switch (node.type) {
      case "Keyword":
        return node.word === "this" && seesThis(node);
      case "Name":
        return node.binding.name === "arguments" && !node.binding.free && seesParameters(node);
      case "Store":
        return isCaught(node) && (node.binding.free ? !isHostName(node.binding.name, host) : isOwnName(node));
      case "Member":
        return node.use === "write" && isCaught(node) && mayBeRefused(node);
      case "Call":
        return isDirectEval(node) && node.holds !== undefined;
      default:
        return false;
    }
  }
  const isOwnName = ({ binding }: T.Store): boolean => scopes.variable(binding).kind === "self";

  /** A directive needs plain parameters, and would be lost in a function that is printed as it was written. */
  const takesDirective = (node: T.Node): boolean =>
    node.type === "Function" &&
    node.params.every(({ type }) => type === "Store") &&
    [node, scopes.above(node, isVerbatim)].every((outer) => !outer || !isVerbatim(outer));

  let found = false;
  walk(root, (node) => {
    if (!tellsStrictness(node) || scopes.isStrict(node)) return;
    const bound = node.type === "Keyword" || node.type === "Name" ? contextOf(node) : scopes.ownerOf(node);
    const owner = takesDirective(bound) ? bound : scopes.above(bound, takesDirective);
    (owner as T.FunctionNode).useStrict = true;
    found = true;
  });
  return found;
}

function isVerbatim(node: T.Node): boolean {
  return (node.type === "Function" || node.type === "Class") && node.verbatim !== undefined;
}
