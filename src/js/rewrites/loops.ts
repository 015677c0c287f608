import { conflict, isPure } from "../analysis/effects.ts";
import { hasLiveRange } from "../analysis/liveness.ts";
import { hasContinue, holdsOf, numberOf } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import type * as T from "../syntax/tree.ts";
import { eachBlock } from "../syntax/walk.ts";

/** `i = 0; for (; i < limit; ) { ...; i++ }`, where the loop has the counter to itself. */
export interface CountedLoop {
  block: T.Block;
  start: T.ExpressionStatement & { value: T.Assign };
  loop: T.For;
  counter: T.Binding;
  limit: T.Expression;
  /** The body without the step. */
  body: T.Statement[];
  /** The counter's reads in the body. */
  reads: T.Name[];
}

export function countedLoops(draft: Draft): CountedLoop[] {
  const found: CountedLoop[] = [];
  eachBlock(draft.root, (block) => {
    for (const loop of block.body) {
      const counted = loop.type === "For" ? asCounted(loop, block, draft) : undefined;
      if (counted) found.push(counted);
    }
  });
  return found;
}

function asCounted(loop: T.For, block: T.Block, { scopes }: Draft): CountedLoop | undefined {
  const { test, update, body, init } = loop;
  if (init.length > 0 || test?.type !== "Binary" || test.operator !== "<" || test.left.type !== "Name")
    return undefined;
  const counter = test.left.binding;
  const step = stepOf(loop);
  if (step?.operator !== "++" || step.target.type !== "Store" || step.target.binding !== counter)
    return undefined;
  const variable = scopes.variable(counter);
  const first = variable.writes.find((store) => store !== step.target);
  const assignment = first && scopes.parentOf(first);
  if (
    !hasLiveRange(variable) ||
    variable.writes.length !== 2 ||
    assignment?.type !== "Assign" ||
    assignment.operator !== ""
  )
    return undefined;
  const start = scopes.parentOf(assignment) as CountedLoop["start"];
  const reads = variable.reads.filter((read) => read !== test.left);
  if (numberOf(assignment.value) !== 0 || block.body[block.body.indexOf(loop) - 1] !== start)
    return undefined;
  if (!reads.every((read) => scopes.isWithin(read, body))) return undefined;
  return {
    block,
    start,
    loop,
    counter,
    limit: test.right,
    body: update ? body.body : body.body.slice(0, -1),
    reads,
  };
}

/** Whether the limit is a whole number from 0 up that stays the same while the loop runs. */
export function hasFixedCount({ limit, loop }: CountedLoop, { effects }: Draft): boolean {
  const value = holdsOf(limit);
  const effect = effects.of(limit);
  return (
    V.isOnly(value, V.NUMBER | V.MINUS_ZERO) &&
    value.min >= 0 &&
    value.max < 2 ** 53 &&
    isPure(effect) &&
    !conflict(effect, effects.of(loop))
  );
}

export function dropStep(loop: T.For): void {
  if (!loop.update) loop.body.body = loop.body.body.slice(0, -1);
  loop.update = undefined;
}

/** The `++` or `--` that ends every turn of the loop. */
export function stepOf(loop: T.For): T.Update | undefined {
  const last = loop.body.body.at(-1);
  const step = loop.update ?? (last?.type === "Expression" && !hasContinue(loop) ? last.value : undefined);
  return step?.type === "Update" ? step : undefined;
}
