import type { Routine, Variable } from "../shader/tree.ts";
import type { Named } from "../shader/types.ts";
import { attributeOf, isOverride, type Shader } from "./tree.ts";

export function entryPointsOf({ functions }: Shader): Routine[] {
  return functions.map(({ routine }) => routine).filter(({ isEntry }) => isEntry);
}

/** One with an `@id` goes by its number. */
export function namedOverridesOf({ globals }: Shader): Variable[] {
  return globals.map(({ variable }) => variable).filter((it) => isOverride(it) && !attributeOf(it, "id"));
}

/** What a script can ask for by name. */
export function interfaceOf(shader: Shader): Named[] {
  return [...entryPointsOf(shader), ...namedOverridesOf(shader)];
}

export function expose(names: Named[]): void {
  for (const named of names) named.exposed = true;
}
