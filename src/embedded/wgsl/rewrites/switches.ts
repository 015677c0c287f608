import { isTrivial } from "../../shader/moving.ts";
import type { Rewrite } from "../../shader/rewrites/rewrite.ts";
import { type Expression, node, reference, type Statement, type Variable } from "../../shader/tree.ts";
import { BOOL } from "../../shader/types.ts";
import { eachBlock, listsOf } from "../../shader/walk.ts";

/** The most labels that become comparisons, since each nests the rest one level deeper. */
const MAX_LABELS = 12;

function breaks(list: Statement[]): boolean {
  return list.some(
    (it) => it.kind === "break" || ((it.kind === "if" || it.kind === "block") && listsOf(it).some(breaks)),
  );
}

function asBranches(selector: Expression, body: Statement[]): Statement[] {
  const clauses: { labels: (Expression | undefined)[]; body: Statement[]; at: number }[] = [];
  let labels: (Expression | undefined)[] = [];
  for (const statement of body) {
    if (statement.kind === "case") labels.push(statement.value);
    if (statement.kind !== "block") continue;
    clauses.push({ labels, body: statement.body, at: statement.at });
    labels = [];
  }
  const usual = clauses.find((clause) => clause.labels.includes(undefined));
  const joined = (operator: string, left: Expression, right: Expression): Expression =>
    node("binary", operator, [left, right], BOOL, right.at);
  return clauses.reduceRight((otherwise, clause): Statement[] => {
    if (clause === usual) return otherwise;
    const tests = clause.labels.flatMap((label) => (label ? joined("==", selector, label) : []));
    const value = tests.reduce((left, right) => joined("||", left, right));
    return [{ kind: "if", at: clause.at, value, body: clause.body, otherwise }];
  }, usual?.body ?? []);
}

/** Turns a `switch` into `if`s, which saves three words that the text may have nowhere else. */
export const switches: Rewrite = {
  name: "switches",
  statements({ body }, { shader, choose }) {
    let changed = false;
    eachBlock(body, (block) => {
      for (let index = 0; index < block.length; index++) {
        const statement = block[index];
        if (statement.kind !== "switch") continue;
        const { value, at } = statement;
        const labels = statement.body.filter(({ kind }) => kind === "case").length;
        const isLeft = statement.body.some((it) => it.kind === "block" && breaks(it.body));
        if (isLeft || labels > MAX_LABELS || !choose(at, +(labels < 6))) continue;
        const key = `${shader.sites.get(at)}/selector`;
        const variable: Variable = { source: "selector", key, type: value.type, storage: "local" };
        const held: Statement[] = isTrivial(value) ? [] : [{ kind: "declare", at, variable, value }];
        block.splice(
          index,
          1,
          ...held,
          ...asBranches(held.length ? reference(variable, at) : value, statement.body),
        );
        changed = true;
      }
    });
    return changed;
  },
};
