import { containsOwn, hasOwnScope, numberOf } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { nameHolding, operation } from "./edits.ts";
import { countedLoops, dropStep } from "./loops.ts";
import type { Rewrite } from "./rewrite.ts";

/** One loop for two nested ones with constant counts, with `i / width | 0` and `i % width` for their counters. */
export const fuseLoops: Rewrite = {
  name: "fuse-loops",
  apply(draft) {
    const loops = countedLoops(draft);
    const fused = new Set<T.For>();
    for (const outer of loops) {
      const inner = loops.find(
        ({ start, loop }) => outer.body.length === 2 && outer.body[0] === start && outer.body[1] === loop,
      );
      const [height = 0, width = 0] = [numberOf(outer.limit), numberOf(inner?.limit)];
      if (
        !inner ||
        fused.has(inner.loop) ||
        ![height, width].every((count) => Number.isInteger(count) && count > 0) ||
        width * height >= 2 ** 31
      )
        continue;
      const { loop, counter } = outer;
      const hasJumps = containsOwn(loop, (node) => node.type === "Jump");
      if (hasJumps || hasOwnScope(loop.body) || draft.scopes.isHot(loop) || !draft.offer(loop, false))
        continue;
      fused.add(loop);
      const index = (at: number): T.Name => nameHolding(counter, V.ofRange(0, width * height), at);
      const part = (operator: "/" | "%", at: number): T.Binary =>
        operation(operator, index(at), make.literal(width, at), at);
      for (const read of outer.reads)
        draft.scopes.replace(read, operation("|", part("/", read.at), make.literal(0, read.at), read.at));
      for (const read of inner.reads) draft.scopes.replace(read, part("%", read.at));
      dropStep(inner.loop);
      const step = loop.update ?? (loop.body.body.at(-1) as T.ExpressionStatement).value;
      Object.assign(loop, {
        test: operation("<", index(loop.at), make.literal(width * height, outer.limit.at), loop.at),
        update: step,
        body: inner.loop.body,
      });
    }
  },
};
