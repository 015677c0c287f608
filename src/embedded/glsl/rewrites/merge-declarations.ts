import { effectsOfList, independent } from "../../shader/effects.ts";
import { type Context, inEachFunction, type Rewrite } from "../../shader/rewrites/rewrite.ts";
import {
  assignment,
  type Declaration,
  evaluation,
  reference,
  type Statement,
  sameDeclaredType,
} from "../../shader/tree.ts";
import { isPlain } from "../../shader/types.ts";
import { eachBlock, isJump, someStatement } from "../../shader/walk.ts";

const [MOVE, DECLARE_EARLY] = [1, 2];

function mayCross(moved: Statement[], others: Statement[]): boolean {
  if (moved.some(({ value }) => value && !value.pure)) return false;
  const effects = effectsOfList(moved);
  // Across a jump, more pixels work the value out than did, or fewer.
  if ((effects.derivative || effects.slow) && someStatement(others, isJump)) return false;
  return independent(effects, effectsOfList(others));
}

/** Brings the declaration at `index` next to the last one of its type, if the search agrees. */
function merge(
  block: Statement[],
  index: number,
  declaration: Declaration,
  { choose, setting }: Context,
): boolean {
  const { variable, value, at } = declaration;
  const isAlike = (other: Statement): boolean =>
    other.kind === "declare" && sameDeclaredType(other.variable, variable);
  const end = block.slice(0, index).findLastIndex(isAlike) + 1;
  if (end === 0 || end === index) return false;
  const start = block.slice(0, end).findLastIndex((other) => !isAlike(other)) + 1;
  const between = block.slice(end, index);
  const mayRise = mayCross([declaration], between);
  const maySink = !mayRise && mayCross(block.slice(start, end), between);
  const maySplit = value && !variable.constant && isPlain(variable.type);
  const fallback = mayRise || maySink ? setting("move", 1) * MOVE : setting("early", 0) * DECLARE_EARLY;
  const ways = [0, ...(mayRise || maySink ? [MOVE] : []), ...(maySplit ? [DECLARE_EARLY] : [])];
  const way =
    ways.length > 1 ? ways[choose(variable.key, Math.max(ways.indexOf(fallback), 0), ways.length)] : 0;
  if (way === MOVE && mayRise) block.splice(end, 0, ...block.splice(index, 1));
  else if (way === MOVE) block.splice(start, 0, ...block.splice(end, between.length));
  else if (way === DECLARE_EARLY && value) {
    block[index] = evaluation(assignment(reference(variable, at), value));
    block.splice(end, 0, { kind: "declare", at, variable });
  }
  return way !== 0;
}

/** Brings declarations of one type together, so that the type is written once. */
export const mergeDeclarations: Rewrite = {
  name: "merge-declarations",
  finish: inEachFunction(({ body }, context) => {
    let changed = false;
    eachBlock(body, (block) => {
      for (let index = 1; index < block.length; index++) {
        const statement = block[index];
        if (statement.kind === "declare" && merge(block, index, statement, context)) changed = true;
      }
    });
    return changed;
  }),
};
