import { effectsOfList, mentions, substituteInList } from "../effects.ts";
import { type Definition, type Expression, type Node, node, type Routine, type Variable } from "../tree.ts";
import { isPlain } from "../types.ts";
import { eachCall, mapNodes, mapRoots, sameExpression } from "../walk.ts";
import { isFixed } from "./inline-globals.ts";
import type { Context, Rewrite } from "./rewrite.ts";

/** Moves the parameter into the function if it can, and says whether calls should now leave it out. */
function absorb(
  definition: Definition,
  parameter: Variable,
  values: Expression[],
  { choose }: Context,
): boolean {
  const [value] = values;
  if (parameter.direction !== "in" || !values.every(({ pure }) => pure)) return false;
  if (!mentions(definition.body, parameter)) return true;
  if (!values.every((other) => sameExpression(other, value)) || !isFixed(value)) return false;
  const isOpaque = !isPlain(parameter.type);
  if (
    isOpaque &&
    (value.kind !== "variable" || value.constant || effectsOfList(definition.body).writes.has(parameter))
  )
    return false;
  if (!choose(parameter.key, 1)) return false;
  const variable: Variable = { ...parameter, storage: "local", direction: undefined };
  substituteInList(definition.body, new Map([[parameter, isOpaque ? value : variable]]));
  if (!isOpaque) definition.body.unshift({ kind: "declare", at: value.at, variable, value });
  return true;
}

/** Drops parameters that are unused, or that every call gives the same constant or uniform. */
export const specialise: Rewrite = {
  name: "specialise",
  program(context) {
    const { functions } = context.shader;
    const calls = new Map<Routine, Node<"call">[]>(functions.map(({ routine }) => [routine, []]));
    for (const { body } of functions) eachCall(body, (call) => calls.get(call.head)?.push(call));
    const changes = new Map<Routine, Routine>();
    for (const definition of functions) {
      const { routine } = definition;
      const sites = calls.get(routine) ?? [];
      if (routine.isEntry || !sites.length) continue;
      const parameters = routine.parameters.filter((parameter, index) => {
        const values = sites.map((call) => call.operands[index]);
        return !absorb(definition, parameter, values, context);
      });
      if (parameters.length === routine.parameters.length) continue;
      definition.routine = { ...routine, parameters };
      changes.set(routine, definition.routine);
    }
    if (!changes.size) return false;
    const shorten = (part: Expression): Expression => {
      const routine = part.kind === "call" && changes.get(part.head);
      if (!routine) return part;
      const operands = part.operands.filter((_, index) =>
        routine.parameters.includes(part.head.parameters[index]),
      );
      return node("call", routine, operands, part.type, part.at);
    };
    for (const { body } of functions) mapRoots(body, (root) => mapNodes(root, shorten));
    return true;
  },
};
