import { effectsOf } from "../../shader/effects.ts";
import { inEachFunction, type Rewrite } from "../../shader/rewrites/rewrite.ts";
import type { Statement } from "../../shader/tree.ts";
import { VOID } from "../../shader/types.ts";
import { eachBlock, listsOf } from "../../shader/walk.ts";

/** The most tokens of a returned value that are worth a copy. */
const MAX_COPIED = 12;

/** The `break`s that leave the loop whose body this is. */
function breaksIn(list: Statement[]): Statement[] {
  return list.flatMap((statement) => {
    if (statement.kind === "break") return statement;
    return statement.kind === "if" || statement.kind === "block" ? listsOf(statement).flatMap(breaksIn) : [];
  });
}

/** `for(;;){if(c)break;}return x;` to `for(;;){if(c)return x;}return x;`, since a repeat costs less than a new word. */
export const breakAsReturn: Rewrite = {
  name: "break-as-return",
  finish: inEachFunction(({ routine, body }, { choose, setting }) => {
    let changed = false;
    eachBlock(body, (block) => {
      block.forEach((loop, index) => {
        if (loop.kind !== "loop" && loop.kind !== "do") return;
        const next: Statement | undefined = block[index + 1];
        if (next ? next.kind !== "return" : block !== body || routine.returns !== VOID) return;
        const value = next?.value;
        if (value && (value.size > MAX_COPIED || effectsOf(value).derivative)) return;
        const breaks = breaksIn(loop.body);
        if (!breaks.length || !choose(loop.at, setting("all", 0))) return;
        for (const exit of breaks) Object.assign(exit, { kind: "return", value });
        changed = true;
      });
    });
    return changed;
  }),
};
