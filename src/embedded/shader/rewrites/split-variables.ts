import { storedValue } from "../algebra.ts";
import { effectsOf, substituteInList } from "../effects.ts";
import type { Variable } from "../tree.ts";
import { isPlain } from "../types.ts";
import { eachBlock, type Replacements } from "../walk.ts";
import type { Rewrite } from "./rewrite.ts";

/**
 * Gives each new value of a variable a variable of its own, which can then be inlined or found dead.
 * `reuse-variables` joins those that are left. It is safe in the block that declares the variable,
 * since no path there leads back to an earlier statement.
 */
export const splitVariables: Rewrite = {
  name: "split-variables",
  statements({ routine, body }, { shader }) {
    let changed = false;
    eachBlock(body, (block) => {
      const parameters =
        block === body ? routine.parameters.filter(({ direction }) => direction === "in") : [];
      // From each variable in use to the one that the statements ahead still call it by.
      const own = new Map<Variable, Variable>(parameters.map((parameter) => [parameter, parameter]));
      const replacements: Replacements = new Map();
      block.forEach((statement, index) => {
        substituteInList([statement], replacements);
        if (statement.kind === "declare") own.set(statement.variable, statement.variable);
        if (statement.kind !== "expression" || statement.value.kind !== "assign") return;
        const [target, value] = statement.value.operands;
        const original = target.kind === "variable" && own.get(target.head);
        if (!original || !value || !isPlain(target.type) || effectsOf(value).writes.has(target.head)) return;
        const first = original.splitFrom ?? original;
        const key = `${first.key}@${shader.sites.get(target.at)}`;
        const variable: Variable = {
          ...first,
          key,
          storage: "local",
          direction: undefined,
          splitFrom: first,
        };
        block[index] = { kind: "declare", at: target.at, variable, value: storedValue(statement.value) };
        own.set(variable, original);
        replacements.set(original, variable);
        changed = true;
      });
    });
    return changed;
  },
};
