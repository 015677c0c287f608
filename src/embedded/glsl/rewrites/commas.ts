import { choice } from "../../shader/rewrites/branches.ts";
import { inEachFunction, type Rewrite } from "../../shader/rewrites/rewrite.ts";
import { type Expression, evaluation, type Statement, sequence } from "../../shader/tree.ts";
import { isPlain } from "../../shader/types.ts";
import { eachBlock, eachStatement } from "../../shader/walk.ts";

/** A browser nests each comma one deeper, and refuses an expression that is too deep. */
const MAX_PARTS = 40;
const MAX_PART_DEPTH = 150;

/** The statements as one expression. WebGL 2 has no comma on void or on arrays. */
export function joined(list: Statement[]): Expression | undefined {
  const parts: Expression[] = [];
  for (const { kind, value } of list) {
    if (kind !== "expression" || !isPlain(value.type) || value.depth > MAX_PART_DEPTH) return undefined;
    parts.push(value);
  }
  return parts.length && parts.length <= MAX_PARTS ? sequence(parts) : undefined;
}

function takenApart({ kind, value }: Statement): Statement[] | undefined {
  if (kind !== "expression") return undefined;
  if (value.kind === "sequence") return value.operands.map(evaluation);
  if (value.kind !== "conditional") return undefined;
  const [test, first, second] = value.operands;
  return [
    { kind: "if", at: value.at, value: test, body: [evaluation(first)], otherwise: [evaluation(second)] },
  ];
}

/** Takes commas apart for the other rewrites, and at the end uses them, and `?:`, to save braces. */
export const commas: Rewrite = {
  name: "commas",
  statements({ body }) {
    let changed = false;
    eachBlock(body, (block) => {
      for (let index = 0; index < block.length; index++) {
        const parts = takenApart(block[index]);
        if (!parts) continue;
        block.splice(index--, 1, ...parts);
        changed = true;
      }
    });
    return changed;
  },
  finish: inEachFunction(({ body }, { shader, choose, setting }) => {
    let changed = false;
    const braced = new Set<Statement[]>([body]);
    eachStatement(body, (statement) => statement.kind === "block" && braced.add(statement.body));
    eachBlock(body, (block) => {
      block.forEach((statement, index) => {
        if (statement.kind !== "if") return;
        const [first, second] = [joined(statement.body), joined(statement.otherwise)];
        const value = first && second && choice(statement, first, second, shader);
        if (!value || !choose(statement.at, setting("conditionals", 1))) return;
        block[index] = evaluation(value);
        changed = true;
      });
      const last = block.at(-1);
      if (!last || block.length < 2 || braced.has(block)) return;
      const returned = last.kind === "return" && last.value;
      const value = joined(returned ? [...block.slice(0, -1), evaluation(returned)] : block);
      if (!value || !choose(last.at, setting("blocks", 1))) return;
      block.splice(0, block.length, returned ? { kind: "return", at: last.at, value } : evaluation(value));
      changed = true;
    });
    return changed;
  }),
};
