import { effectsOf, mentions } from "../../shader/effects.ts";
import { replaceEverywhere } from "../../shader/rewrites/inline-variables.ts";
import { inEachFunction, type Rewrite } from "../../shader/rewrites/rewrite.ts";
import { assignment, type Expression, evaluation, node, sameDeclaredType } from "../../shader/tree.ts";
import { sameExpression, someStatement } from "../../shader/walk.ts";
import type { Shader } from "../tree.ts";

/** `o=vec4(o.xyz,a)` to `o.w=a`. */
function onlyChange(store: Expression): Expression {
  const [target, { kind, operands, type }] = store.operands;
  const [kept, last] = operands;
  if (kind !== "construct" || operands.length !== 2 || last.type.kind !== "scalar") return store;
  const isKept =
    kept.kind === "swizzle" &&
    sameExpression(kept.operands[0], target) &&
    kept.head.every((component, index) => component === index);
  if (!isKept || last.type.base !== type.base || !last.pure) return store;
  return assignment(node("swizzle", [type.rows - 1], [target], last.type, store.at), last);
}

/**
 * Works in the output itself, if nothing touches that before the last statement sets it:
 * `vec4 c;c+=x;o=vec4(c.xyz,1);` to `o+=x;o.w=1.;`. WebGL starts both at zero.
 */
export const reuseOutput: Rewrite<Shader> = {
  name: "reuse-output",
  finish: inEachFunction(({ routine, body }, { shader, choose }) => {
    const last = body.at(-1);
    if (!routine.isEntry || shader.stage === "vertex") return false;
    if (last?.kind !== "expression" || last.value.head !== "=") return false;
    const [target, value] = last.value.operands;
    if (target.kind !== "variable" || target.head.storage !== "output" || !value.pure) return false;
    const { reads } = effectsOf(value);
    if (reads.has(target.head) || mentions(body.slice(0, -1), target.head)) return false;
    if (someStatement(body, ({ kind }) => kind === "return")) return false;
    const index = body.findLastIndex(
      (it) => it.kind === "declare" && reads.has(it.variable) && sameDeclaredType(it.variable, target.head),
    );
    const declaration = body[index];
    if (declaration?.kind !== "declare" || !choose(declaration.variable.key, 1)) return false;
    if (!replaceEverywhere(declaration.variable, target, body)) return false;
    if (value.kind === "variable") body.pop();
    else last.value = onlyChange(last.value);
    body.splice(index, 1, ...(declaration.value ? [evaluation(assignment(target, declaration.value))] : []));
    return true;
  }),
};
