import type { Expression, Module, Variable } from "../shader/tree.ts";
import type { Named, Type } from "../shader/types.ts";
import { someNode } from "../shader/walk.ts";

export const STAGES = ["vertex", "fragment", "compute"] as const;
export type Stage = (typeof STAGES)[number];

/** Ways of writing that hold for a whole module. Each is 0 unless `spellings` has run. */
export interface Spelling {
  /** 1 declares with `let` what is never changed. */
  let: number;
  /** 1 writes `vec3(…)` where the arguments or the place tell the type, and 2 only where the arguments do. */
  infer: number;
  /** 1 writes a zero vector as `vec3f()`, and 2 also `var a:vec3f;`. */
  zero: number;
  /** 1 writes `while` and `loop`, where 0 has only `for`. */
  while: number;
  /** 1 keeps the brackets of `if(…)`, which a script has anyway. */
  brackets: number;
}

export interface Shader extends Module {
  /** The keys of the buffers, textures and samplers that each entry point mentions, which make its `layout: "auto"`. */
  resources: ReadonlyMap<string, string[]>;
  aliases: ReadonlyMap<Type, Named>;
  spelling: Spelling;
  /** The source reaches through a pointer as `p.x`, so the browser has that extension. */
  dereferences: boolean;
  /** Some override has become a constant. */
  hasFixedOverrides: boolean;
}

export function attributeOf(named: Named, name: string): (string | Expression)[] | undefined {
  return named.attributes?.find((attribute) => attribute.name === name)?.values;
}

export function stageOf(routine: Named): Stage | undefined {
  return STAGES.find((stage) => attributeOf(routine, stage));
}

/** An override counts as a constant whose value is unknown, since the browser works it out ahead too. */
export function isOverride({ storage, constant }: Variable): boolean {
  return storage === "uniform" && constant !== undefined;
}

export function isConstExpression(expression: Expression): boolean {
  return (
    expression.constant && !someNode(expression, (part) => part.kind === "variable" && isOverride(part.head))
  );
}
