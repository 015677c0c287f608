import { holdsOf, hostNameOf, isInChain, isNumeric } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { rewriteExpressions } from "../syntax/walk.ts";
import { operation } from "./edits.ts";
import type { Rewrite } from "./rewrite.ts";

/** `x|0` for `Math.floor(x)` where x is from 0 up to 2^31, and `**` for `Math.pow`. */
export const mathOperators: Rewrite = {
  name: "math-operators",
  apply(draft) {
    rewriteExpressions(draft.root, (node, parent) => {
      if (
        node.type !== "Call" ||
        node.isNew ||
        isInChain(node) ||
        node.args.some((arg) => arg.type === "Spread")
      )
        return undefined;
      const shorter = asOperator(
        hostNameOf(node.callee),
        node,
        parent.type === "Member" && parent.key === node,
      );
      return shorter && draft.effects.isPure(node.callee) && draft.offer(node, true)
        ? { ...shorter, holds: node.holds }
        : undefined;
    });
  },
};

function asOperator(
  name: string | undefined,
  { args, at, act }: T.Call,
  isKey: boolean,
): T.Binary | undefined {
  const [first, second] = args;
  if (name === "Math.pow" && args.length === 2) {
    // Two big integers would make the operator succeed where the function throws.
    const isPlain = args.some((arg) => isNumeric(arg));
    return isPlain ? { ...make.binary("**", first, second, at), act } : undefined;
  }
  if ((name !== "Math.floor" && name !== "Math.trunc") || args.length !== 1) return undefined;
  const value = holdsOf(first);
  // As a key, a negative zero is as good as any.
  const isPlain = V.isOnly(value, V.NUMBER | V.FRACTION | (isKey ? V.MINUS_ZERO : 0));
  return isPlain && value.min >= 0 && value.max < 2 ** 31
    ? operation("|", first, make.literal(0, at), at)
    : undefined;
}
