// The places where a program makes a string of what it takes for a function, whatever else the analysis sees there.
import type * as T from "../syntax/tree.ts";
import { walk } from "../syntax/walk.ts";
import { holdsOf, keyName, stringOf } from "./queries.ts";
import type { Scopes } from "./scopes.ts";

export function meantAsFunctionTexts(root: T.FunctionNode, scopes: Scopes): T.Expression[] {
  const found: T.Expression[] = [];
  walk(root, (node) => {
    if (node.type !== "Name" && node.type !== "Member" && node.type !== "Keyword") return;
    // As in `entity[part.constructor]`.
    if (node.type === "Member" && keyName(node.key) === "constructor") found.push(node.key);
    if (!becomesText(node, scopes)) return;
    if (isCalledInText(node, scopes) || isTested(node, scopes) || isSelfOfFunctions(node, scopes))
      found.push(node);
  });
  return found;
}

function becomesText(node: T.Expression, scopes: Scopes): boolean {
  const parent = scopes.parentOf(node);
  if (parent?.type === "Call")
    return parent.callee !== node && parent.callee.type === "Name" && parent.callee.binding.name === "String";
  if (parent?.type === "Member") return parent.object === node && keyName(parent) === "toString";
  return parent?.type === "Template" ? !parent.tag : parent?.type === "Binary" && parent.operator === "+";
}

/** As in `"(" + work + ")()"`. */
function isCalledInText(node: T.Expression, scopes: Scopes): boolean {
  const parent = scopes.parentOf(node) as T.Node;
  const outer = scopes.parentOf(parent);
  const isBetween = parent.type === "Binary" && parent.right === node && outer?.type === "Binary";
  const after =
    parent.type === "Template"
      ? parent.texts[parent.parts.indexOf(node) + 1]
      : isBetween && stringOf(outer.right);
  return /^\s*\)\s*\(/.test(after || "");
}

/** In the branch that `typeof value == "function"` leads to. */
function isTested(node: T.Expression, scopes: Scopes): boolean {
  if (node.type !== "Name") return false;
  const isItsType = (side: T.Expression): boolean =>
    side.type === "Unary" &&
    side.operator === "typeof" &&
    side.operand.type === "Name" &&
    side.operand.binding === node.binding;
  const proves = (test: T.Node): boolean =>
    test.type === "Binary" &&
    /^===?$/.test(test.operator) &&
    [test.left, test.right].some(isItsType) &&
    [test.left, test.right].some((side) => stringOf(side) === "function");
  return Boolean(
    scopes.above(
      node,
      (outer) =>
        (outer.type === "If" || outer.type === "Conditional") &&
        proves(outer.test) &&
        scopes.isWithin(node, outer.yes),
    ),
  );
}

/** `this`, in what is put on `Function.prototype`. */
function isSelfOfFunctions(node: T.Expression, scopes: Scopes): boolean {
  const isOnFunctions = (outer: T.Node): boolean => {
    if (outer.type !== "Assign" || outer.target.type !== "Member") return false;
    return holdsOf(outer.target.object).things.some(({ hostName }) => hostName === "function.prototype");
  };
  return node.type === "Keyword" && node.word === "this" && Boolean(scopes.above(node, isOnFunctions));
}
