import { keyName, stringOf } from "../../analysis/queries.ts";
import type * as T from "../../syntax/tree.ts";
import type { Spelling } from "../rewrite.ts";
import { alternatives } from "./options.ts";

/** `f(...[,,5])` for a call that leaves out arguments, as those of ZzFX do. */
export const holes: Spelling = {
  name: "holes",
  offer(node, draft) {
    if (node.type !== "Call" || node.direct || !node.args.some(isLeftOut)) return undefined;
    const isImport = node.callee.type === "Keyword" && node.callee.word === "import";
    if (isImport || draft.scopes.isHot(node) || draft.has(mayFillHoles)) return undefined;
    const { at } = node;
    const items = node.args.map((arg): T.Expression => (isLeftOut(arg) ? { type: "Hole", at: arg.at } : arg));
    const spread: T.Spread = { type: "Spread", at, value: { type: "Array", at, items } };
    return alternatives(node, [{ ...node, args: [spread] }], Number(node.args.filter(isLeftOut).length > 1));
  },
};

function isLeftOut(argument: T.Expression): boolean {
  return argument.type === "Literal" && argument.value === undefined;
}

/** A hole reads as whatever a prototype has at its index. */
function mayFillHoles(node: T.Node): boolean {
  return (
    node.type === "Member" &&
    node.use === "write" &&
    keyName(node.object) === "prototype" &&
    !stringOf(node.key)
  );
}
