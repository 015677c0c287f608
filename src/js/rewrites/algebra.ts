import { NO_ACT } from "../analysis/act.ts";
import {
  holdsOf,
  hostNameOf,
  isInChain,
  isNumeric,
  isOnlyTested,
  isOwnArray,
  isPrimitive,
  isSame,
  keyName,
  makesObject,
  numberOf,
} from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { contains, rewriteExpressions } from "../syntax/walk.ts";
import { negated, negatesFreely, operation, residue } from "./edits.ts";
import { partsOf } from "./open-objects.ts";
import type { Rewrite } from "./rewrite.ts";

/**
 * Applies identities that are exact for the values involved, such as `x` for `x*1` and `a!=b` for `!(a==b)`. It never
 * regroups floating-point arithmetic.
 */
export const algebra: Rewrite = {
  name: "algebra",
  apply(draft) {
    rewriteExpressions(draft.root, (node) => {
      const simpler = simplified(node, draft);
      if (simpler) draft.changed();
      return simpler;
    });
  },
};

function simplified(node: T.Expression, draft: Draft): T.Expression | undefined {
  switch (node.type) {
    case "Binary":
      return simplifiedBinary(node);

    case "Unary": {
      const { operator, operand } = node;
      if (operator === "+") return isNumeric(operand) ? operand : undefined;
      if (operator !== "!" || !negatesFreely(operand)) return undefined;
      const opposite = negated(operand);
      return V.isOnly(holdsOf(opposite), V.BOOLEAN) || isOnlyTested(node, draft.scopes)
        ? opposite
        : undefined;
    }
    case "Member":
      return (
        withPlainKey(node) ??
        (node.use === "read" && !isInChain(node) ? partOfLiteral(node, draft) : undefined)
      );
    case "Array":
      return withoutSpreads(node);
    case "Call":
      return withoutSpreads(node) ?? asOperator(node) ?? withoutNew(node);
    case "Conditional":
      return node.test.type === "Unary" && node.test.operator === "!"
        ? { ...node, test: node.test.operand, yes: node.no, no: node.yes }
        : testedOnce(node, draft);
    default:
      return undefined;
  }
}

/** `t ? a : c` for `t ? a : t ? b : c`, as is left when a constant makes two limits the same. */
function testedOnce(node: T.Conditional, { effects }: Draft): T.Conditional | undefined {
  const { test, no } = node;
  if (no.type !== "Conditional" || !isSame(no.test, test) || !effects.isPure(test)) return undefined;
  return contains(test, makesObject) ? undefined : { ...node, no: no.no };
}

/** `a[i]` for `a[i + 0]`: all that the sum does is to make a zero positive, and as a key it is so anyway. */
function withPlainKey(node: T.Member): T.Member | undefined {
  const { key } = node;
  const isIdle =
    key.type === "Binary" && key.operator === "+" && numberOf(key.right) === 0 && isNumeric(key.left);
  return isIdle ? { ...node, key: key.left } : undefined;
}

function partOfLiteral(node: T.Member, draft: Draft): T.Expression | undefined {
  const byKey = partsOf(node.object);
  const part = byKey?.get(keyName(node) as string);
  if (!byKey || !part || part.type === "Function" || part.type === "Class") return undefined;
  const parts = [...byKey.values()];
  const index = parts.indexOf(part);
  return parts.slice(index + 1).every((later) => draft.effects.isPure(later))
    ? make.sequence([...parts.slice(0, index).flatMap((earlier) => residue(earlier, draft)), part])
    : undefined;
}

function simplifiedBinary(node: T.Binary): T.Expression | undefined {
  const { operator, left, right, at } = node;
  if (TAKES_NUMBERS.test(operator)) {
    const [first, second] = [left, right].map(withoutConversion);
    if (first !== left || second !== right) return { ...node, left: first, right: second };
  }
  const positive =
    (operator === "+" || operator === "-") && addsAsNumber(left) ? withoutMinus(right) : undefined;
  if (positive) return operation(operator === "+" ? "-" : "+", left, positive, at);
  if (!isNumeric(left) || !isNumeric(right)) return undefined;
  const [first, second] = [numberOf(left), numberOf(right)];
  const isUnsigned = (operand: T.Expression): boolean => !(holdsOf(operand).kinds & V.MINUS_ZERO);
  if (second === 1 && (operator === "*" || operator === "/")) return left;
  if (first === 1 && operator === "*") return right;
  if (operator === "*" && (first === -1 || second === -1))
    return { ...make.unary("-", first === -1 ? right : left), act: NO_ACT };
  if (Object.is(second, 0) && (operator === "-" || (operator === "+" && isUnsigned(left)))) return left;
  if (first === 0 && operator === "+" && isUnsigned(right)) return right;
  if (second === 0 && operator === "|" && V.isInt32(holdsOf(left))) return left;
  return operator === "+" || operator === "-" ? summedSteps(node) : undefined;
}

const TAKES_NUMBERS = /^(?:[-*/%&|^]|\*\*|<<|>>>?)$/;

/** The boolean of `+flag` or `flag * 1`, for an operator that would make a number of it anyway. */
function withoutConversion(node: T.Expression): T.Expression {
  const isProduct = node.type === "Binary" && node.operator === "*";
  const inner =
    node.type === "Unary" && node.operator === "+"
      ? node.operand
      : isProduct && (numberOf(node.right) === 1 ? node.left : numberOf(node.left) === 1 && node.right);
  return inner && V.isOnly(holdsOf(inner), V.BOOLEAN) ? inner : node;
}

function addsAsNumber(node: T.Expression): boolean {
  return V.isOnly(holdsOf(node), V.NUMERIC | V.NULLISH | V.BOOLEAN);
}

/** The opposite of a negation, or of a product or quotient that has one. Rounding is the same on both sides of zero. */
function withoutMinus(node: T.Expression): T.Expression | undefined {
  const number = numberOf(node);
  if (number !== undefined) return number < 0 ? make.literal(-number, node.at) : undefined;
  if (node.type === "Unary")
    return node.operator === "-" && addsAsNumber(node.operand) ? node.operand : undefined;
  if (
    node.type !== "Binary" ||
    (node.operator !== "*" && node.operator !== "/") ||
    ![node.left, node.right].every(addsAsNumber)
  )
    return undefined;
  const left = withoutMinus(node.left);
  const right = left ? node.right : withoutMinus(node.right);
  return right && operation(node.operator, left ?? node.left, right, node.at);
}

/** `x - 11 - 1` is `x - 12` for whole numbers, which add exactly. */
function summedSteps({ operator, left, right, at }: T.Binary): T.Expression | undefined {
  if (
    left.type !== "Binary" ||
    (left.operator !== "+" && left.operator !== "-") ||
    !V.isInt32(V.without(holdsOf(left.left), V.NAN))
  )
    return undefined;
  const [first = 0.5, second = 0.5] = [numberOf(left.right), numberOf(right)];
  const sum = (left.operator === "+" ? first : -first) + (operator === "+" ? second : -second);
  const areWhole = [first, second].every((step) => (step | 0) === step);
  return areWhole
    ? operation(sum < 0 ? "-" : "+", left.left, make.literal(Math.abs(sum), right.at), at)
    : undefined;
}

function withoutSpreads(node: T.ArrayLiteral | T.Call): T.Expression | undefined {
  const items = node.type === "Call" ? node.args : node.items;
  const isLiteral = (item: T.Expression): boolean =>
    item.type === "Spread" && item.value.type === "Array" && isOwnArray(item.value);
  if (!items.some(isLiteral)) return undefined;
  const flat = items.flatMap((item) =>
    isLiteral(item)
      ? ((item as T.Spread).value as T.ArrayLiteral).items.map((inner) =>
          inner.type === "Hole" ? make.literal(undefined, inner.at) : inner,
        )
      : [item],
  );
  return node.type === "Call" ? { ...node, args: flat } : { ...node, items: flat };
}

/** `[]` for `Array()`, `+x` for `Number(x)`, `!!x` for `Boolean(x)`, and `x + ""` for a number's `toString()`. */
function asOperator(node: T.Call): T.Expression | undefined {
  const { callee, args, holds, act, at } = node;
  const name = hostNameOf(callee);
  const text = (number: T.Expression): T.Expression => operation("+", number, make.literal("", at), at);
  if (name === "number.toString" && callee.type === "Member" && args.length === 0 && !isInChain(node))
    return isNumeric(callee.object) ? text(callee.object) : undefined;
  if (callee.type !== "Name" || node.optional) return undefined;
  if (name === "Array" && args.length === 0) return { type: "Array", at, items: [], holds };
  const [value] = args;
  if (args.length !== 1 || value.type === "Spread" || node.isNew) return undefined;
  if (name === "Boolean") return make.unary("!", make.unary("!", value));
  if (name === "String" && isNumeric(value)) return text(value);
  const isPlain = isPrimitive(value) && !(holdsOf(value).kinds & V.BIGINT);
  return name === "Number" && isPlain ? { ...make.unary("+", value), act } : undefined;
}

function withoutNew(node: T.Call): T.Expression | undefined {
  return node.isNew && isCallableAlike(node.callee) ? { ...node, isNew: false } : undefined;
}

function isCallableAlike(callee: T.Expression): boolean {
  const isError =
    callee.type === "Name" &&
    callee.binding.free &&
    /^(?:Type|Range|Syntax)?Error$/.test(callee.binding.name);
  return isError ? V.isOnly(holdsOf(callee), V.FOREIGN) : hostNameOf(callee) === "Array";
}
