import { holdsOf, isInChain, isOnlyTested, isReplaceable } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { rewriteExpressions, rewriteStatements } from "../syntax/walk.ts";
import { after, hoistedFrom, residue } from "./edits.ts";
import type { Rewrite } from "./rewrite.ts";

/** Drops the branches that a test never takes, and tests whose outcome is known. */
export const branches: Rewrite = {
  name: "branches",
  apply(draft) {
    const { scopes } = draft;
    const noted = <Result>(result: Result | undefined): Result | undefined => {
      if (result) draft.changed();
      return result;
    };

    rewriteExpressions(draft.root, (node) =>
      noted(pruned(node, node.type === "Logical" && isOnlyTested(node, scopes), draft)),
    );
    rewriteStatements(draft.root, (item) => noted(prunedStatement(item, draft)));
  },
};

function pruned(node: T.Expression, isTest: boolean, draft: Draft): T.Expression | undefined {
  switch (node.type) {
    case "Conditional": {
      const truth = V.truthOf(holdsOf(node.test));
      return truth === undefined ? undefined : after(node.test, truth ? node.yes : node.no, draft);
    }
    case "Logical":
      return prunedLogical(node, isTest, draft);
    case "Member":
    case "Call": {
      const object = node.type === "Call" ? node.callee : node.object;
      if (!node.optional || holdsOf(object).kinds & V.NULLISH) return undefined;
      return { ...node, optional: false };
    }
    case "Chain":
      return isInChain(node.value) ? skipped(node, draft) : node.value;
    default:
      return undefined;
  }
}

function prunedLogical(
  { operator, left, right }: T.Logical,
  isTest: boolean,
  draft: Draft,
): T.Expression | undefined {
  const value = holdsOf(left);
  if (operator === "??") {
    if (!(value.kinds & V.NULLISH)) return left;
    return V.isOnly(value, V.NULLISH) ? after(left, right, draft) : undefined;
  }
  const goesOn = operator === "&&";
  // What `x || "text"` gives is truthy, though what `x` holds may not be.
  const endsThere =
    left.type === "Logical" && left.operator === operator && V.truthOf(holdsOf(left.right)) === !goesOn;
  const truth = endsThere ? !goesOn : V.truthOf(value);
  if (truth !== undefined) return truth === goesOn ? after(left, right, draft) : left;
  return isTest && V.truthOf(holdsOf(right)) === goesOn && draft.effects.isPure(right) ? left : undefined;
}

/** A chain whose first `?.` always skips the rest. */
function skipped(chain: T.Chain, draft: Draft): T.Expression | undefined {
  let link = chain.value;
  while (link.type === "Member" || link.type === "Call") {
    const object = link.type === "Call" ? link.callee : link.object;
    if (!isInChain(object)) {
      const isSkipped = V.isOnly(holdsOf(object), V.NULLISH) && isReplaceable(chain) && isReplaceable(object);
      return isSkipped ? after(object, make.literal(undefined, chain.at), draft) : undefined;
    }
    link = object;
  }
  return undefined;
}

function prunedStatement(item: T.Statement, draft: Draft): T.Statement[] | undefined {
  if ((item.type !== "If" && item.type !== "For") || !item.test) return undefined;
  const truth = V.truthOf(holdsOf(item.test));
  if (truth === undefined) return undefined;
  const testing = residue(item.test, draft).map(make.statement);
  if (item.type === "If")
    return [...testing, truth ? item.yes : item.no, ...hoistedFrom([truth ? item.no : item.yes])];
  if (truth) return testing.length === 0 ? [{ ...item, test: undefined }] : undefined;
  return item.init.length === 0 ? [...testing, ...hoistedFrom([item.body])] : undefined;
}
