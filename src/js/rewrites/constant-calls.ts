import { binaryValue, unaryValue } from "../analysis/operators.ts";
import { holdsOf, roughLength } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { isReturn } from "./bodies.ts";
import { findCallees } from "./callees.ts";
import type { Rewrite } from "./rewrite.ts";

/** Works out a call whose arguments are literals, where the function is one formula of its parameters and the result is no longer. */
export const constantCalls: Rewrite = {
  name: "constant-calls",
  apply(draft) {
    for (const { node, calls } of findCallees(draft)) {
      const [first] = node.body.body;
      if (!first || !isReturn(first) || !first.value || node.params.some(({ type }) => type !== "Store"))
        continue;
      for (const call of calls.filter(({ args }) => args.every(({ type }) => type === "Literal"))) {
        const given = new Map(
          node.params.map((param, index) => [(param as T.Store).binding, call.args[index]]),
        );
        const result = V.constantOf(formulaValue(first.value, given));
        const literal = result && make.literal(result.value, call.at);
        if (!literal || roughLength(literal) > roughLength(call)) continue;
        draft.scopes.replace(call, literal);
        draft.changed();
      }
    }
  },
};

/** Nothing, if any part that runs is not a constant. */
function formulaValue(node: T.Expression, given: Map<T.Binding, T.Expression | undefined>): V.Value {
  const of = (part: T.Expression | undefined): V.Value => {
    const value = part ? formulaValue(part, given) : V.NOTHING;
    return V.constantOf(value) ? value : V.NOTHING;
  };
  switch (node.type) {
    case "Literal":
      return holdsOf(node);
    case "Name":
      return of(given.get(node.binding));
    case "Unary":
      return unaryValue(node.operator, of(node.operand));
    case "Binary":
      return /^in/.test(node.operator)
        ? V.NOTHING
        : binaryValue(node.operator, of(node.left), of(node.right));
    case "Conditional": {
      const test = V.constantOf(of(node.test));
      return test ? of(test.value ? node.yes : node.no) : V.NOTHING;
    }
    default:
      return V.NOTHING;
  }
}
