import { NO_ACT } from "../analysis/act.ts";
import { isPure } from "../analysis/effects.ts";
import { hasOwnScope, holdsOf, isInChain } from "../analysis/queries.ts";
import { isLoop } from "../analysis/scopes.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { eachChild, storesOf } from "../syntax/walk.ts";

/** What has to stay of an expression whose value isn't wanted. */
export function residue(node: T.Expression, draft: Draft): T.Expression[] {
  const { effects } = draft;
  const of = (inner: T.Expression): T.Expression[] => residue(inner, draft);
  const isQuiet = (): boolean => isPure(effects.ofAct(node));
  switch (node.type) {
    case "Literal":
    case "Function":
    case "Keyword":
    case "RegExp":
    case "Hole":
    case "Private":
      return [];
    case "Assign":
    case "Update":
    case "Delete":
    case "Pause":
      return [node];
    case "Sequence":
      return node.items.flatMap(of);
    case "Logical": {
      const right = of(node.right);
      if (right.length === 0) return of(node.left);
      const before = node.right.type === "Sequence" ? node.right.items : [node.right];
      return right.length === before.length && right.every((item, index) => item === before[index])
        ? [node]
        : [make.logical(node.operator, node.left, make.sequence(right), node.at)];
    }
    case "Conditional": {
      const [yes, no] = [of(node.yes), of(node.no)];
      if (yes.length + no.length === 0) return of(node.test);
      if (yes.length > 0 && no.length > 0) return [node];
      return [make.logical(yes.length > 0 ? "&&" : "||", node.test, make.sequence([...yes, ...no]), node.at)];
    }
    case "Object":
      if (node.members.some((member) => member.type === "Spread" || !isPure(effects.ofAct(member)))) break;
      return node.members.flatMap((member) =>
        member.type === "Spread" ? [] : [...of(member.key), ...of(member.value)],
      );
    case "Name":
    case "Array":
    case "Unary":
    case "Binary":
    case "Member":
    case "Template":
    case "Call": {
      const operands: T.Expression[] = [];
      eachChild(node, (child) => operands.push(child as T.Expression));
      const isTypeTest = node.type === "Unary" && node.operator === "typeof";
      if (
        !isQuiet() ||
        isInChain(node) ||
        isTypeTest ||
        operands.some((operand) => operand.type === "Spread")
      )
        break;
      return operands.flatMap(of);
    }
  }
  return effects.isPure(node) ? [] : [node];
}

/** The effects of one expression, and then another. */
export function after(first: T.Expression, result: T.Expression, draft: Draft): T.Expression {
  return make.sequence([...residue(first, draft), result]);
}

const OPPOSITES: Partial<Record<T.BinaryOperator, T.BinaryOperator>> = {
  "==": "!=",
  "!=": "==",
  "===": "!==",
  "!==": "===",
};
const ORDERED_OPPOSITES: typeof OPPOSITES = { "<": ">=", ">=": "<", ">": "<=", "<=": ">" };

/** An expression that passes a test just when this one fails it. It shares this one's children. */
export function negated(test: T.Expression): T.Expression {
  if (test.type === "Unary" && test.operator === "!") return test.operand;
  if (test.type === "Binary") {
    const isOrdered = [test.left, test.right].every((operand) =>
      V.isOnly(holdsOf(operand), V.NUMERIC & ~V.NAN),
    );
    const operator = OPPOSITES[test.operator] ?? (isOrdered ? ORDERED_OPPOSITES[test.operator] : undefined);
    if (operator) return { ...make.binary(operator, test.left, test.right, test.at), act: test.act };
  }
  if (test.type === "Logical" && test.operator !== "??" && negatesFreely(test)) {
    return make.logical(
      test.operator === "&&" ? "||" : "&&",
      negated(test.left),
      negated(test.right),
      test.at,
    );
  }
  return make.unary("!", test);
}

/** Whether negating it takes no new `!`. */
export function negatesFreely(test: T.Expression): boolean {
  if (test.type === "Logical")
    return test.operator !== "??" && negatesFreely(test.left) && negatesFreely(test.right);
  const opposite = negated(test);
  return opposite.type !== "Unary" || opposite.operand !== test;
}

/** An operation on primitives, which can do nothing else. */
export function operation(
  operator: T.BinaryOperator,
  left: T.Expression,
  right: T.Expression,
  at: number,
): T.Binary {
  return { ...make.binary(operator, left, right, at), act: NO_ACT };
}

export function nameHolding(binding: T.Binding, holds: V.Value | undefined, at: number): T.Name {
  return { ...make.name(binding, at), holds, act: NO_ACT };
}

/** Expressions that do what these statements do, if there can be such. */
export function asExpressions(block: T.Block): T.Expression[] | undefined {
  if (hasOwnScope(block)) return undefined;
  const items: T.Expression[] = [];
  for (const item of block.body) {
    const value =
      item.type === "Expression" ? item.value : item.type === "If" ? ifAsExpression(item) : undefined;
    if (!value) return undefined;
    items.push(value);
  }
  return items;
}

export function ifAsExpression({ test, yes: yesBlock, no: noBlock, at }: T.If): T.Expression | undefined {
  const [yes, no] = [asExpressions(yesBlock), asExpressions(noBlock)];
  if (!yes || !no) return undefined;
  if (yes.length + no.length === 0) return test;
  const isNegation = test.type === "Unary" && test.operator === "!";
  const [condition, first, second] = isNegation ? [test.operand, no, yes] : [test, yes, no];
  if (first.length > 0 && second.length > 0)
    return make.conditional(condition, make.sequence(first), make.sequence(second), at);
  return make.logical(first.length > 0 ? "&&" : "||", condition, make.sequence([...first, ...second]), at);
}

/**
 * The block whose slots are new each time that this node runs: the body of the loop around it, or of its function.
 * Undefined in a loop's head or a parameter's default, which have no such block.
 */
export function freshBlockOf(node: T.Node, draft: Draft): T.Block | undefined {
  const { scopes } = draft;
  const holder = scopes.above(
    node,
    (outer) => outer.type === "Function" || outer.type === "With" || isLoop(outer),
  );
  const { body } = holder as T.FunctionNode;
  if (scopes.isWithin(node, body)) return body;
  const runsOnce =
    holder?.type === "With" || (holder?.type === "ForEach" && scopes.isWithin(node, holder.subject));
  return runsOnce ? freshBlockOf(holder, draft) : undefined;
}

/** The block for slots that no closure sees: the body of the function, or of a `with` in it. */
export function widestBlockOf(node: T.Node, draft: Draft): T.Block | undefined {
  const { scopes } = draft;
  const holder = scopes.above(
    node,
    (outer) => outer.type === "Function" || (outer.type === "With" && scopes.isWithin(node, outer.body)),
  );
  const { body } = holder as T.FunctionNode;
  return scopes.isWithin(node, body) ? body : undefined;
}

/** What is left of statements that never run: the declarations that are hoisted out of them. */
export function hoistedFrom(statements: T.Statement[]): T.Statement[] {
  const kept: T.Statement[] = [];
  const visit = (node: T.Node): void => {
    const isHoisted = (node.type === "Declare" || node.type === "ForEach") && node.kind === "var";
    if (isHoisted) kept.push(...storesOf(node.target).map((store) => make.declare("var", store)));
    else if (
      node.type === "Declare" &&
      node.kind === "function" &&
      node.target.type === "Store" &&
      node.target.binding.named
    ) {
      kept.push(make.declare("var", node.target));
    }
    if (node.type !== "Function") eachChild(node, visit);
  };
  statements.forEach(visit);
  return kept;
}

/** The plain assignment that the statement is. */
export function assignmentIn(item: T.Statement): T.Assign | undefined {
  return item.type === "Expression" && item.value.type === "Assign" && !item.value.operator
    ? item.value
    : undefined;
}
