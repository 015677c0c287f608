import { isReplaceable, resultOf, roughLength } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { isExpression, replaceChildren } from "../syntax/walk.ts";
import { after } from "./edits.ts";
import type { Rewrite } from "./rewrite.ts";

/** Puts a literal in the place of an expression that always has the same value, where the literal is no longer. */
export const constants: Rewrite = {
  name: "constants",
  apply(draft) {
    const visit = (node: T.Node): T.Node => {
      const folded = isExpression(node) ? fold(node, draft) : undefined;
      if (folded) draft.changed();
      else replaceChildren(node, visit);
      return folded ?? node;
    };
    visit(draft.root);
  },
};

/** The literal that the expression always equals. */
export function literalFor(node: T.Expression): T.Literal | undefined {
  const isOperation = node.type === "Binary" || node.type === "Unary";
  // Inlining may have put constants where the analysis saw variables.
  const constant =
    node.type === "Literal"
      ? undefined
      : (node.holds && V.constantOf(node.holds)) || (isOperation ? V.constantOf(resultOf(node)) : undefined);
  return constant && isReplaceable(node) ? make.literal(constant.value, node.at) : undefined;
}

function fold(node: T.Expression, draft: Draft): T.Expression | undefined {
  const literal = literalFor(node);
  if (!literal || node.type === "Assign" || node.type === "Sequence" || node.type === "Update")
    return undefined;
  const length = roughLength(literal);
  if (node.type === "Name") {
    if (node.act?.fails || node.act?.exits) return undefined;
    const isOnlyRead = !node.binding.free && draft.scopes.variable(node.binding).reads.length === 1;
    return length <= Math.max(2, roughLength(node)) ||
      isOnlyRead ||
      literal.value === undefined ||
      literal.value === null
      ? literal
      : undefined;
  }
  // Only the host's members stay for good: the program's own may go altogether once nothing reads them.
  const allowance =
    node.type === "Member" && !node.object.holds?.things.some(({ kind }) => kind === "host") ? 2 : 0;
  if (length > roughLength(node) + allowance && typeof literal.value === "number") return undefined;
  if (typeof literal.value === "string" && length > roughLength(node) + 12) return undefined;
  if (draft.effects.isPure(node)) return literal;
  const folded = after(node, literal, draft);
  return folded.type === "Sequence" && folded.items.includes(node) ? undefined : folded;
}
