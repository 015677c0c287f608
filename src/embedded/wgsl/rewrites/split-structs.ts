import { effectsOf, targetsOf } from "../../shader/effects.ts";
import type { Rewrite } from "../../shader/rewrites/rewrite.ts";
import { type Expression, node, reference, type Statement, type Variable } from "../../shader/tree.ts";
import { eachBlock, eachRoot, mapOperands, mapRoots } from "../../shader/walk.ts";
import { zeroOf } from "../front/conversions.ts";

/** How often a struct is used as a whole: Infinity if it is stored into or pointed at as one. */
export function wholeUses(variable: Variable, list: Statement[]): number {
  let count = 0;
  const visit = (part: Expression): void => {
    if (part.kind === "field" && part.operands[0].head === variable) return;
    if (part.head === variable) count++;
    if (targetsOf(part).some(({ head }) => head === variable)) count = Infinity;
    part.operands.forEach(visit);
  };
  eachRoot(list, (root) => effectsOf(root).reads.has(variable) && visit(root));
  return count;
}

/** Puts a variable for each field in a struct's place, and gives them. */
export function splitInto(variable: Variable, list: Statement[]): Variable[] {
  const fields = variable.type.struct?.fields ?? [];
  const parts = fields.map(({ source, type, attributes }): Variable => {
    return { ...variable, source, key: `${variable.key}.${source}`, type, attributes, splitFrom: undefined };
  });
  const replace = (part: Expression): Expression => {
    const { at, operands, type } = part;
    if (part.kind === "field" && operands[0].head === variable)
      return reference(parts[fields.indexOf(part.head)], at);
    if (part.head !== variable) return mapOperands(part, replace);
    return node(
      "construct",
      undefined,
      parts.map((it) => reference(it, at)),
      type,
      at,
    );
  };
  mapRoots(list, (root) => (effectsOf(root).reads.has(variable) ? replace(root) : root));
  return parts;
}

/** `var o:Out;o.a=x;o.b=y;return o;` to a variable for each field, which others then bring to `return Out(x,y);`. */
export const splitStructs: Rewrite = {
  name: "split-structs",
  statements({ body }, { shader, choose }) {
    let changed = false;
    eachBlock(body, (block) => {
      for (let index = 0; index < block.length; index++) {
        const statement = block[index];
        if (statement.kind !== "declare" || !shader.structs.includes(statement.variable.type)) continue;
        const { variable, value, at } = statement;
        const after = block.slice(index + 1);
        const uses =
          variable.constant || (value && value.kind !== "construct") ? Infinity : wholeUses(variable, after);
        if (uses === Infinity || !choose(variable.key, +(uses <= 1))) continue;
        const declarations = splitInto(variable, after).map((part, place): Statement => {
          return {
            kind: "declare",
            at,
            variable: part,
            value: value?.operands[place] ?? zeroOf(part.type, at),
          };
        });
        block.splice(index, 1, ...declarations);
        changed = true;
      }
    });
    return changed;
  },
};
