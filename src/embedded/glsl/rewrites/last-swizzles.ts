import { suppliesExactly } from "../../shader/rewrites/constructors.ts";
import { inEachFunction } from "../../shader/rewrites/rewrite.ts";
import { type Expression, withOperands } from "../../shader/tree.ts";
import { mapNodes, mapRoots } from "../../shader/walk.ts";

/** A constructor takes only what it needs of its last argument: `vec4(a,b.xy)` is `vec4(a,b)`. */
function dropLastSwizzle(expression: Expression): Expression {
  const last = expression.operands.at(-1);
  if (expression.kind !== "construct" || last?.kind !== "swizzle" || !expression.type.base) return expression;
  if (!suppliesExactly(expression) || last.head.some((component, index) => component !== index))
    return expression;
  return withOperands(expression, [...expression.operands.slice(0, -1), last.operands[0]]);
}

export const dropLastSwizzles = inEachFunction(({ body }) =>
  mapRoots(body, (root) => mapNodes(root, dropLastSwizzle)),
);
