import { storedValue } from "../algebra.ts";
import { usesIn } from "../effects.ts";
import { MAX_RESULT_DEPTH } from "../moving.ts";
import { keepsPrecision } from "../precision.ts";
import { assignment, type Expression, evaluation, type Statement } from "../tree.ts";
import { eachBlock, someNode, substitute } from "../walk.ts";
import type { Rewrite } from "./rewrite.ts";

function wholeAssignment({ kind, value }: Statement): Expression | undefined {
  if (kind !== "expression" || value.kind !== "assign" || value.operands[0].kind !== "variable")
    return undefined;
  return value.operands[1]?.pure ? value : undefined;
}

/** `x=a;x+=b;` to `x=a+b;`, for variables that `split-variables` can't split. */
export const joinAssignments: Rewrite = {
  name: "join-assignments",
  statements({ body }, { shader, choose }) {
    let changed = false;
    eachBlock(body, (block) => {
      for (let index = 1; index < block.length; index++) {
        const [first, second] = [wholeAssignment(block[index - 1]), wholeAssignment(block[index])];
        const target = first?.operands[0];
        if (!first || target?.kind !== "variable" || second?.operands[0].head !== target.head) continue;
        const [earlier, later] = [storedValue(first), storedValue(second)];
        const { count, lazy } = usesIn(later, target.head);
        const isHidden = someNode(
          later,
          (part) => part.kind === "call" && part.head.effects.reads.has(target.head),
        );
        if (count > 1 || lazy || isHidden || !keepsPrecision(target.head, earlier, shader)) continue;
        const value = substitute(later, new Map([[target.head, earlier]]));
        if (value.unsound || value.depth > MAX_RESULT_DEPTH) continue;
        if (!choose(second.operands[0].at, +(first.head === "=" || count === 0))) continue;
        block.splice(--index, 2, evaluation(assignment(target, value)));
        changed = true;
      }
    });
    return changed;
  },
};
