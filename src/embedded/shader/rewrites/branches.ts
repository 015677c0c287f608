import { binary, opposite } from "../algebra.ts";
import { effectsOf, rootVariable } from "../effects.ts";
import {
  assignment,
  type Branch,
  type Expression,
  evaluation,
  type Module,
  type Statement,
  withOperands,
} from "../tree.ts";
import { eachBlock, leaves, sameExpression } from "../walk.ts";
import type { Context, Rewrite } from "./rewrite.ts";

/** Leaves later rewrites room under the depth at which browsers refuse an expression. */
const MAX_JOINED_DEPTH = 100;

export function choice(
  { value, at }: Branch,
  first: Expression,
  second: Expression,
  shader: Module,
): Expression | undefined {
  if (!first.type.base || first.type !== second.type) return undefined;
  const result = shader.dialect.choice(value, first, second, at, shader);
  return result && result.depth < MAX_JOINED_DEPTH ? result : undefined;
}

function onlyAssignment(list: Statement[]): Expression | undefined {
  const value = list.length === 1 && list[0].kind === "expression" ? list[0].value : undefined;
  return value?.kind === "assign" && value.operands.length === 2 && value.operands.every((it) => it.pure)
    ? value
    : undefined;
}

/** `if(c)x=a;else x=b;` to `x=c?a:b`, and `if(c)x=a;` to `x=c?a:x`. */
function asAssignment(
  branch: Branch,
  before: Statement | undefined,
  { choose, shader }: Context,
): Expression | undefined {
  const first = onlyAssignment(branch.body);
  if (!first || !branch.value.pure) return undefined;
  const [target, value] = first.operands;
  if (branch.otherwise.length) {
    const second = onlyAssignment(branch.otherwise);
    const matches = second && second.head === first.head && sameExpression(second.operands[0], target);
    const joined = matches ? choice(branch, value, second.operands[1], shader) : undefined;
    return joined && choose(branch.at, 1) ? withOperands(first, [target, joined]) : undefined;
  }
  const variable = rootVariable(target);
  const joined =
    first.head === "=" && target.kind === "variable" ? choice(branch, value, target, shader) : undefined;
  if (!joined || !variable || variable.storage !== "local") return undefined;
  // It pays when the first value can then move in, and the variable go.
  const isFresh = before?.kind === "declare" && before.variable === variable && before.value !== undefined;
  const isUnread = [branch.value, value].every((part) => !effectsOf(part).reads.has(variable));
  return choose(branch.at, +(isFresh && isUnread)) ? assignment(target, joined) : undefined;
}

/** Changes the `if` at this index, if it can. */
function simplify(branch: Branch, block: Statement[], index: number, context: Context): boolean {
  const { value, body, otherwise, at } = branch;
  const inverse = otherwise.length && (!body.length || value.head === "!") && opposite(value);
  const [only] = body;
  const next = block[index + 1];
  if (inverse) Object.assign(branch, { value: inverse, body: otherwise, otherwise: body });
  else if (otherwise.length && leaves(body)) block.splice(index + 1, 0, ...otherwise.splice(0));
  else if (
    body.length === 1 &&
    !otherwise.length &&
    only.kind === "if" &&
    !only.otherwise.length &&
    value.depth < MAX_JOINED_DEPTH
  ) {
    Object.assign(branch, { value: binary("&&", value, only.value, { ...value, at }), body: only.body });
  } else if (
    body.length === 1 &&
    only.kind === "return" &&
    only.value &&
    next?.kind === "return" &&
    next.value
  ) {
    const joined = choice(branch, only.value, next.value, context.shader);
    if (!joined || (joined.kind !== "conditional" && !context.choose(at, 1))) return false;
    block.splice(index, 2, { kind: "return", at: only.at, value: joined });
  } else {
    const joined = asAssignment(branch, block[index - 1], context);
    if (!joined) return false;
    block[index] = evaluation(joined);
  }
  return true;
}

/** Turns `if` into `?:` or `select` and `&&`, and drops `else` after a jump. */
export const branches: Rewrite = {
  name: "branches",
  statements({ body }, context) {
    let changed = false;
    eachBlock(body, (block) => {
      for (let index = block.length - 1; index >= 0; index--) {
        const statement = block[index];
        if (statement.kind === "if" && simplify(statement, block, index, context)) changed = true;
      }
    });
    return changed;
  },
};
