import { effectsOf, mentions } from "../../shader/effects.ts";
import type { Rewrite } from "../../shader/rewrites/rewrite.ts";
import type { Statement, Variable } from "../../shader/tree.ts";
import { eachBlock } from "../../shader/walk.ts";

/** The statement that sets the variable before every use of it, if all those follow it in one inner block. */
function firstSetter(
  variable: Variable,
  list: Statement[],
  isInner: boolean,
): { list: Statement[]; index: number } | undefined {
  const [first, ...others] = list.filter((statement) => mentions([statement], variable));
  if (!first) return undefined;
  if (first.kind === "expression") {
    const [target, value] = first.value.operands;
    const isSetter =
      first.value.head === "=" && target.head === variable && !effectsOf(value).reads.has(variable);
    return isSetter && isInner ? { list, index: list.indexOf(first) } : undefined;
  }
  if (others.length || (first.kind !== "if" && first.kind !== "loop" && first.kind !== "block"))
    return undefined;
  const lists = first.kind === "if" ? [first.body, first.otherwise] : [first.body];
  const [inner, second] = lists.filter((it) => mentions(it, variable));
  const head = { ...first, body: [], otherwise: [] } as Statement;
  return inner && !second && !mentions([head], variable) ? firstSetter(variable, inner, true) : undefined;
}

/** `var a=0.;for(…){a=x;…}` to `for(…){var a=x;…}`, where the value can then be inlined. */
export const localise: Rewrite = {
  name: "localise",
  statements({ body }) {
    let changed = false;
    eachBlock(body, (block) => {
      for (let index = 0; index < block.length; index++) {
        const statement = block[index];
        if (statement.kind !== "declare" || statement.value?.pure === false) continue;
        const found = firstSetter(statement.variable, block.slice(index + 1), false);
        if (!found) continue;
        found.list[found.index] = { ...statement, value: found.list[found.index].value?.operands[1] };
        block.splice(index--, 1);
        changed = true;
      }
    });
    return changed;
  },
};
