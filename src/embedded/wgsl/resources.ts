// A pipeline's automatic layout has just the bindings that its entry point mentions, even in code that never runs.
// A bind group has to match that layout, so no rewrite may take the last mention away.
import { type Definition, evaluation, type Module, reference, type Variable } from "../shader/tree.ts";
import { eachNode, eachRoot } from "../shader/walk.ts";
import { attributeOf, type Shader } from "./tree.ts";

/** What each entry point mentions, by its key. */
export function resourcesOf({ functions }: Module): Map<string, Variable[]> {
  const mentioned = new Map<string, Set<Variable>>();
  for (const { routine, body } of functions) {
    const own = new Set<Variable>();
    eachRoot(body, (root) =>
      eachNode(root, (part) => {
        if (part.kind === "variable" && attributeOf(part.head, "binding")) own.add(part.head);
        if (part.kind === "call")
          for (const variable of mentioned.get(part.head.key) ?? []) own.add(variable);
      }),
    );
    mentioned.set(routine.key, own);
  }
  const entries = functions.filter(({ routine }) => routine.isEntry);
  return new Map(entries.map(({ routine: { key } }) => [key, [...(mentioned.get(key) ?? [])]]));
}

/** The functions, with `_=resource;` in each entry point for what it no longer mentions. */
export function withAllResources(shader: Shader): Definition[] {
  const left = resourcesOf(shader);
  return shader.functions.map((definition) => {
    const { key } = definition.routine;
    const lost = shader.globals.filter(
      ({ variable }) =>
        shader.resources.get(key)?.includes(variable.key) && !left.get(key)?.includes(variable),
    );
    const mentions = lost.map(({ variable, at }) => evaluation(reference(variable, at)));
    return lost.length ? { ...definition, body: [...mentions, ...definition.body] } : definition;
  });
}
