import { holdsOf, isNumeric, isValueUsed, numberOf } from "../../analysis/queries.ts";
import * as V from "../../analysis/value.ts";
import type { Draft } from "../../draft.ts";
import * as make from "../../syntax/make.ts";
import type * as T from "../../syntax/tree.ts";
import type { Options, Spelling } from "../rewrite.ts";
import { alternatives } from "./options.ts";

/** `++i` or `i+=1` for `i++`, `~~x` for `x|0`, and `x/2` for `x*.5`, which is exact for powers of two. */
export const operators: Spelling = {
  name: "operators",
  offer(node, draft) {
    if (node.type === "Update") return steps(node, draft);
    if (node.type !== "Binary") return undefined;
    const { operator, left, right, at } = node;
    const [subject, constant] =
      operator !== "/" && left.type === "Literal" ? [right, numberOf(left)] : [left, numberOf(right)];
    if (constant === undefined) return undefined;
    if (operator === "|" && constant === 0 && !(holdsOf(subject).kinds & (V.BIGINT | V.FOREIGN))) {
      return alternatives(node, [make.unary("~", make.unary("~", subject))]);
    }
    const isHalving =
      operator === "*"
        ? [0.5, 0.25, 0.125].includes(constant)
        : operator === "/" && [2, 4].includes(constant);
    if (!isHalving) return undefined;
    return alternatives(
      node,
      [make.binary(operator === "*" ? "/" : "*", subject, make.literal(1 / constant, at), at)],
      Number(operator === "*"),
    );
  },
};

function steps(node: T.Update, { scopes }: Draft): Options | undefined {
  if (isValueUsed(node, scopes)) return undefined;
  const others: T.Expression[] = [{ ...node, prefix: !node.prefix }];
  // What `++` gives is a number whatever the variable held, so its reads have to vouch for it.
  if (node.target.type === "Store" && scopes.variable(node.target.binding).reads.some(isNumeric))
    others.push({
      ...make.assign(node.target, make.literal(1, node.at)),
      operator: node.operator === "++" ? "+" : "-",
    });
  return alternatives(node, others, Number(node.prefix));
}
