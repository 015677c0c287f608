import type { Dialect } from "../shader/dialect.ts";
import { lendsPrecision } from "../shader/precision.ts";
import { node } from "../shader/tree.ts";
import { glslConflicts } from "./conflicts.ts";
import { BUILTIN_FUNCTIONS } from "./front/builtins.ts";
import { arrange, itemKey, planOf } from "./print/plan.ts";
import { printShader } from "./print/print.ts";
import { PREFIX, rewrites } from "./rewrites/index.ts";
import type { Shader } from "./tree.ts";
import { SWIZZLE_SETS } from "./types.ts";

export const GLSL: Dialect = {
  prefix: PREFIX,
  rewrites,
  layOut(shader: Shader) {
    const plan = planOf(shader);
    return {
      conflicts: glslConflicts(plan),
      order: ({ order }) => arrange(plan, order).map(itemKey),
      print: (style, traced) => printShader(plan, style, traced),
    };
  },
  swizzleSets: SWIZZLE_SETS,
  keywords: ["do", "if", "in"],
  isBuiltin: (name) => BUILTIN_FUNCTIONS[100].has(name) || BUILTIN_FUNCTIONS[300].has(name),
  scalarArguments: { min: [1], max: [1], mod: [1], clamp: [1, 2], mix: [2], step: [0], smoothstep: [0, 1] },
  hasLooseConstructors: true,
  assignsParameters: true,
  hasPlainGlobals: true,
  checksExits: false,
  negates: () => true,
  increments: () => true,
  choice: (test, first, second, at, shader) =>
    lendsPrecision(first, second, shader)
      ? undefined
      : node("conditional", undefined, [test, first, second], first.type, at),
};
