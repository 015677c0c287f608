import { ELEMENTS, NO_ACT } from "../analysis/act.ts";
import { isPure } from "../analysis/effects.ts";
import type { Draft } from "../draft.ts";
import * as make from "../make.ts";
import { isOwnArray } from "../queries.ts";
import { type CountedLoop, countedLoops, dropStep, hasFixedCount } from "./loops.ts";
import type { Rewrite } from "./rewrite.ts";

/** `for (i = n; i--; )` for a loop that counts up, where its turns commute: it ignores the counter, or only fills an array. */
export const countDown: Rewrite = {
  name: "count-down",
  apply(draft) {
    for (const counted of countedLoops(draft)) {
      const { loop, start, counter, limit, reads } = counted;
      if (
        (reads.length > 0 && !onlyFills(counted, draft)) ||
        !hasFixedCount(counted, draft) ||
        !draft.offer(loop, true)
      )
        continue;
      start.value = { ...start.value, value: limit, holds: undefined };
      loop.test = {
        type: "Update",
        at: loop.at,
        operator: "--",
        prefix: false,
        target: make.store(counter, loop.at),
        act: NO_ACT,
      };
      dropStep(loop);
    }
  },
};

function onlyFills({ body, counter }: CountedLoop, { effects }: Draft): boolean {
  const [item] = body;
  const step = body.length === 1 && item.type === "Expression" ? item.value : undefined;
  if (step?.type !== "Assign" || step.operator !== "" || step.target.type !== "Member") return false;
  const { object, key } = step.target;
  const effect = effects.of(step.value);
  return (
    object.type === "Name" &&
    isOwnArray(object) &&
    key.type === "Name" &&
    key.binding === counter &&
    isPure(effect) &&
    !(effect.heapReads & ELEMENTS)
  );
}
