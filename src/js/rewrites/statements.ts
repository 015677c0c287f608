import { hasContinue, hasOwnScope } from "../analysis/queries.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { rewriteStatements } from "../syntax/walk.ts";
import { negated } from "./edits.ts";
import type { Rewrite } from "./rewrite.ts";

/**
 * Gives each step of the program a statement of its own: no commas, no `&&` for `if`, nothing in a loop's head but
 * its test. The other rewrites then have one form to look for, and the search puts the steps together again.
 */
export const statements: Rewrite = {
  name: "statements",
  apply(draft) {
    rewriteStatements(draft.root, (item) => opened(item, draft));
  },
};

function opened(item: T.Statement, draft: Draft): T.Statement[] | undefined {
  const parts = openedOnce(item, draft);
  if (!parts) return undefined;
  draft.changed();
  return parts.flatMap((part) => opened(part, draft) ?? [part]);
}

function stepsOf(value: T.Expression, draft: Draft): T.Statement[] {
  const item = make.statement(value);
  return opened(item, draft) ?? [item];
}

/** Takes all but the last item out of a sequence that is evaluated first. */
function lead(
  value: T.Expression | undefined,
  rest: (last: T.Expression) => T.Statement,
): T.Statement[] | undefined {
  if (value?.type !== "Sequence") return undefined;
  return [...value.items.slice(0, -1).map(make.statement), rest(value.items.at(-1) as T.Expression)];
}

function openedOnce(item: T.Statement, draft: Draft): T.Statement[] | undefined {
  switch (item.type) {
    case "Expression":
      return openedExpression(item.value, draft);
    case "Block":
      return hasOwnScope(item) ? undefined : item.body;
    case "Exit":
      return lead(item.value, (value) => ({ ...item, value }));
    case "If":
      return lead(item.test, (test) => ({ ...item, test })) ?? mergedIf(item);
    case "For":
      return openedLoop(item, draft);
    default:
      return undefined;
  }
}

function openedExpression(value: T.Expression, draft: Draft): T.Statement[] | undefined {
  switch (value.type) {
    case "Sequence":
      return value.items.map(make.statement);
    case "Conditional":
      return [make.ifElse(value.test, stepsOf(value.yes, draft), stepsOf(value.no, draft), value.at)];
    case "Logical":
      if (value.operator === "??") return undefined;
      return [
        make.ifElse(
          value.operator === "&&" ? value.left : make.unary("!", value.left),
          stepsOf(value.right, draft),
          [],
          value.at,
        ),
      ];
    case "Assign":
      if (value.operator !== "" || value.target.type !== "Store" || value.target.binding.dynamic)
        return undefined;
      return lead(value.value, (last) => make.statement({ ...value, value: last }));
    default:
      return undefined;
  }
}

function mergedIf(item: T.If): T.Statement[] | undefined {
  const { test, yes, no } = item;
  const [inner] = yes.body;
  if (yes.body.length === 0 && no.body.length > 0)
    return [{ ...item, test: negated(test), yes: no, no: yes }];
  const isNested =
    yes.body.length === 1 &&
    inner.type === "If" &&
    no.body.length + inner.no.body.length === 0 &&
    !hasOwnScope(yes);
  return isNested
    ? [{ ...item, test: make.logical("&&", test, inner.test, inner.at), yes: inner.yes }]
    : undefined;
}

function openedLoop(loop: T.For, draft: Draft): T.Statement[] | undefined {
  const { init, update, body } = loop;
  // A `let` in the head is copied for each turn, at a fixed point between body and update.
  if (init.some((item) => item.type === "Declare")) return undefined;
  if (init.length > 0) return [...init, { ...loop, init: [] }];
  if (update && !hasContinue(loop) && !hasOwnScope(body)) {
    return [
      { ...loop, update: undefined, body: { ...body, body: [...body.body, ...stepsOf(update, draft)] } },
    ];
  }
  const [first] = body.body;
  const [only] = first?.type === "If" && first.no.body.length === 0 ? first.yes.body : [];
  if (
    first?.type !== "If" ||
    only?.type !== "Jump" ||
    only.word !== "break" ||
    only.label ||
    hasOwnScope(body) ||
    first.yes.body.length > 1
  )
    return undefined;
  const test = loop.test ? make.logical("&&", loop.test, negated(first.test), first.at) : negated(first.test);
  return [{ ...loop, test, body: { ...body, body: body.body.slice(1) } }];
}
