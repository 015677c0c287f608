import { holdsOf } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { storesOf } from "../syntax/walk.ts";
import { type Callee, changeParameters } from "./callees.ts";
import { nameHolding } from "./edits.ts";
import { keyedStores } from "./open-patterns.ts";
import type { Rewrite } from "./rewrite.ts";
import { haveOneShape, isOnlyTakenApart, partListOf, reshaped } from "./shapes.ts";

/** Passes the parts of a record or a tuple one by one, where every call writes out a literal of one shape. */
export const openParameters: Rewrite = {
  name: "open-parameters",
  apply(draft) {
    changeParameters(draft, open);
  },
};

function open({ node, calls }: Callee, index: number, draft: Draft): boolean {
  const { scopes } = draft;
  const param = node.params[index];
  const literals = calls.map(({ args }) => args[index]);
  const isPlain = (target: T.Target): boolean =>
    target.type === "Store" || (/Pattern/.test(target.type) && keyedStores(target) !== undefined);
  // Another pattern would be matched before this one, in place of after.
  const passesPattern =
    param.type !== "Store" && node.params.slice(index + 1).some(({ type }) => type !== "Store");
  if (!haveOneShape(literals) || !node.params.every(isPlain) || passesPattern) return false;
  const variables = storesOf(param).map(({ binding }) => scopes.variable(binding));
  const isOpenable =
    param.type === "Store"
      ? variables[0].writes.length === 1 && variables[0].reads.every((read) => isOnlyTakenApart(read, scopes))
      : (param.type === "ArrayPattern") === (literals[0].type === "Array");
  if (
    !isOpenable ||
    variables.some(({ binding }) => binding.shared || binding.named) ||
    !draft.offer(param, true)
  )
    return false;

  const columns = literals.map(partListOf);
  const parts = columns[0].map(({ at }, column) => make.binding(`part${column}`, at));
  const names = parts.map((part, column) =>
    nameHolding(part, columns.map((row) => holdsOf(row[column])).reduce(V.join), param.at),
  );
  node.params.splice(index, 1, ...parts.map((part) => make.store(part, param.at)));
  node.body.slots.push(...variables.map(({ binding }) => binding));
  node.body.body.unshift(make.statement(make.assign(param, reshaped(literals[0], names, param.holds))));
  calls.forEach(({ args }, call) => {
    args.splice(index, 1, ...columns[call]);
  });
  return true;
}
