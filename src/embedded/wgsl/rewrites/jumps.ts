import { binary, not } from "../../shader/algebra.ts";
import { type Context, inEachFunction, type Rewrite } from "../../shader/rewrites/rewrite.ts";
import type { Branch, Loop, Statement } from "../../shader/tree.ts";
import { VOID } from "../../shader/types.ts";
import { eachStatement } from "../../shader/walk.ts";

/** The most guards of one list that become nesting. */
const MAX_NESTED = 8;

function isGuard(statement: Statement | undefined, jump: Statement["kind"]): statement is Branch {
  return statement?.kind === "if" && !statement.otherwise.length && statement.body.at(-1)?.kind === jump;
}

/** `if c{a;return;}b` to `if c{a}else{b}`, in a list whose end does what the jump does. */
function nest(list: Statement[], jump: "return" | "continue", context: Context, depth = 0): boolean {
  const last = list.at(-1);
  if (last?.kind === jump) return list.pop() !== undefined;
  const index = list.findIndex((statement) => isGuard(statement, jump));
  const guard = list[index];
  if (!isGuard(guard, jump) || depth > MAX_NESTED || !context.choose(guard.at, 1)) return false;
  const rest = list.splice(index + 1);
  guard.body.pop();
  nest(rest, jump, context, depth + 1);
  Object.assign(guard, guard.body.length ? { otherwise: rest } : { value: not(guard.value), body: rest });
  return true;
}

/** `for(;a;){if b{break;}…` to `for(;a&&!b;){…`. */
function hoistExit(loop: Loop, { choose }: Context): boolean {
  const [first] = loop.body;
  if (!isGuard(first, "break") || first.body.length > 1 || !choose(first.at, 1)) return false;
  const test = not(first.value);
  loop.value = loop.value ? binary("&&", loop.value, test, test) : test;
  loop.body.shift();
  return true;
}

/** Does without `return`, `continue` and `break` where a condition can do their work. */
export const jumps: Rewrite = {
  name: "jumps",
  finish: inEachFunction(({ routine, body }, context) => {
    let changed = routine.returns === VOID && nest(body, "return", context);
    eachStatement(body, (statement) => {
      if (statement.kind !== "loop") return;
      if (hoistExit(statement, context)) changed = true;
      if (nest(statement.body, "continue", context)) changed = true;
    });
    return changed;
  }),
};
