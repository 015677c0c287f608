import { alwaysExits, containsOwn, hasOwnScope } from "../analysis/queries.ts";
import { isLoop } from "../analysis/scopes.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { eachBlock, walk } from "../syntax/walk.ts";
import { asValue, isReturn } from "./bodies.ts";
import { negated } from "./edits.ts";
import type { Rewrite } from "./rewrite.ts";

/** Keeps the work on a long function linear. */
const MOST_JOINED = 40;

/** Drops a `return` or `continue` where control would get to the same place anyway, and joins returns with `?:`. */
export const earlyExits: Rewrite = {
  name: "early-exits",
  apply(draft) {
    const lastCases = new Set<T.Node | undefined>();
    walk(draft.root, (node) => node.type !== "Switch" || lastCases.add(node.cases.at(-1)));
    eachBlock(draft.root, (block, parent) => {
      if (isLoop(parent))
        dropFinal(block, (item) => item.type === "Jump" && item.word === "continue" && !item.label, draft);
      if (lastCases.has(parent))
        dropFinal(block, (item) => item.type === "Jump" && item.word === "break" && !item.label, draft);
      if (parent.type === "Function") dropFinal(block, (item) => isReturn(item) && !item.value, draft);
      joinReturns(block, parent.type === "Function" && !parent.isAsync && !parent.isGenerator, draft);
    });
  },
};

/** `isNeedless` tells the jump that goes just where the end of this block does. */
function dropFinal(block: T.Block, isNeedless: (item: T.Statement) => boolean, draft: Draft): void {
  const { body } = block;
  const endsInIt = (branch: T.Block): boolean =>
    branch.body.length > 0 && isNeedless(branch.body.at(-1) as T.Statement);
  const index = body.findIndex((item) => item.type === "If" && (endsInIt(item.yes) || endsInIt(item.no)));
  const guard = body[index];
  const rest = body.slice(index + 1);
  const canMove = rest.length > 0 && !rest.some((item) => item.type === "Declare" && item.kind !== "var");
  if (guard?.type === "If" && canMove && draft.offer(guard, true)) {
    const other = endsInIt(guard.yes) ? guard.no : guard.yes;
    other.body = [...other.body, ...rest];
    block.body = body.slice(0, index + 1);
  }
  const last = block.body.at(-1);
  if (last && isNeedless(last)) {
    block.body = block.body.slice(0, -1);
    draft.changed();
    dropFinal(block, isNeedless, draft);
  } else if (last?.type === "If") {
    dropFinal(last.yes, isNeedless, draft);
    dropFinal(last.no, isNeedless, draft);
    if (last.yes.body.length === 0 && last.no.body.length > 0) {
      Object.assign(last, { test: negated(last.test), yes: last.no, no: last.yes });
      draft.changed();
    }
  }
}

function joinReturns(block: T.Block, endsFunction: boolean, draft: Draft): void {
  const { body } = block;
  if ((!endsFunction && !alwaysExits(body)) || hasOwnScope({ ...block, slots: [] })) return;
  const returnsValue = (item: T.Statement): boolean =>
    containsOwn(item, (node) => isReturn(node) && node.value !== undefined);
  for (let index = Math.max(0, body.length - MOST_JOINED); index < body.length; index++) {
    const item = body[index];
    const value = item.type === "If" && returnsValue(item) ? asValue(body.slice(index), item.at) : undefined;
    if (!value || !draft.offer(item, true)) continue;
    block.body = [...body.slice(0, index), make.returns(value, item.at)];
    return;
  }
}
