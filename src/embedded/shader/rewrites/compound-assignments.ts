import { commutes } from "../algebra.ts";
import { effectsOf, overlap } from "../effects.ts";
import { isAll } from "../evaluate.ts";
import { type Expression, node } from "../tree.ts";
import { eachBlock, mapNodes, mapRoots, sameExpression } from "../walk.ts";
import { inEachFunction, type Rewrite } from "./rewrite.ts";

function compound(expression: Expression): Expression {
  const [target, value] = expression.operands;
  if (expression.head !== "=" || value.kind !== "binary" || !/^([-+*/%&|^]|<<|>>)$/.test(value.head))
    return expression;
  if (!target.pure || overlap(effectsOf(value).writes, effectsOf(target).reads)) return expression;
  const [left, right] = value.operands;
  const other = sameExpression(left, target)
    ? right
    : sameExpression(right, target) && commutes(value) && left;
  return other ? node("assign", `${value.head}=`, [target, other], target.type, value.at) : expression;
}

/** Only for an expression whose value is not used. */
function stepped(expression: Expression): Expression {
  if (expression.kind !== "assign" || !/^(\+[+=]|-[-=])$/.test(expression.head)) return expression;
  const [target, amount] = expression.operands;
  if (amount && !isAll(amount, 1)) return expression;
  return node("postfix", expression.head[0].repeat(2), [target], target.type, expression.at);
}

function changesNothing({ head, operands }: Expression): boolean {
  return head === "=" && operands[0].pure && sameExpression(operands[0], operands[1]);
}

/** `x=x*y` to `x*=y`, `x+=1.` to `x++`, and `x=x` to nothing. */
export const compoundAssignments: Rewrite = {
  name: "compound-assignments",
  finish: inEachFunction(({ body }, { shader }) => {
    let changed = mapRoots(body, (root, owner) => {
      const result = root.pure ? root : mapNodes(root, compound);
      const isUnused = owner.kind === "expression" || (owner.kind === "loop" && root === owner.step);
      return isUnused && shader.dialect.increments(root.type) ? stepped(result) : result;
    });
    eachBlock(body, (block) => {
      const left = block.filter(({ kind, value }) => kind !== "expression" || !changesNothing(value));
      changed ||= left.length < block.length;
      block.splice(0, block.length, ...left);
    });
    return changed;
  }),
};
