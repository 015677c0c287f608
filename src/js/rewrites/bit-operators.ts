import { holdsOf, numberOf } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { rewriteExpressions } from "../syntax/walk.ts";
import { operation } from "./edits.ts";
import type { Rewrite } from "./rewrite.ts";

/** `t>>11` for `t/2048|0`, and `t&7` for `t%8` on a whole number, where `t` is from 0 up to 2^31. */
export const bitOperators: Rewrite = {
  name: "bit-operators",
  apply(draft) {
    rewriteExpressions(draft.root, (node) => {
      if (node.type !== "Binary") return undefined;
      const shift = asShift(node);
      const other = shift ?? asMask(node);
      // By itself a mask is no shorter, and needs parentheses more often.
      const pays = shift !== undefined || (node.left.type === "Binary" && node.left.operator === ">>");
      return other && draft.offer(node, pays) ? { ...other, holds: node.holds } : undefined;
    });
  },
};

/** The exponent, if the node is a power of two from 2 to 2^30. */
function exponentOf(node: T.Expression): number | undefined {
  const number = numberOf(node) ?? 0;
  const exponent = 31 - Math.clz32(number);
  return exponent >= 1 && exponent <= 30 && number === 1 << exponent ? exponent : undefined;
}

function isInRange(node: T.Expression, kinds: number): boolean {
  const value = holdsOf(node);
  return V.isOnly(value, kinds) && value.min >= 0 && value.max < 2 ** 31;
}

function asShift({ operator, left, right, at }: T.Binary): T.Binary | undefined {
  const [quotient, zero] = left.type === "Literal" ? [right, left] : [left, right];
  if (operator !== "|" || numberOf(zero) !== 0 || quotient.type !== "Binary" || quotient.operator !== "/")
    return undefined;
  const exponent = exponentOf(quotient.right);
  return exponent && isInRange(quotient.left, V.NUMERIC)
    ? operation(">>", quotient.left, make.literal(exponent, quotient.right.at), at)
    : undefined;
}

function asMask({ operator, left, right, at }: T.Binary): T.Binary | undefined {
  const exponent = operator === "%" ? exponentOf(right) : undefined;
  return exponent && isInRange(left, V.NUMBER)
    ? operation("&", left, make.literal(2 ** exponent - 1, right.at), at)
    : undefined;
}
