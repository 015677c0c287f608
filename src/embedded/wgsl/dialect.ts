import { conflictsOf } from "../shader/conflicts.ts";
import { type Dialect, isHidden } from "../shader/dialect.ts";
import { effectsOf } from "../shader/effects.ts";
import { node } from "../shader/tree.ts";
import { builtinUse } from "./front/calls.ts";
import { RESERVED } from "./front/cursor.ts";
import { SWIZZLE_SETS } from "./front/operations.ts";
import { isPredeclared } from "./front/parse-expression.ts";
import { arrange, planOf } from "./print/plan.ts";
import { printModule } from "./print/print.ts";
import { PREFIX, rewrites } from "./rewrites/index.ts";
import type { Shader } from "./tree.ts";
import { isInteger } from "./types.ts";

export const WGSL: Dialect = {
  prefix: PREFIX,
  rewrites,
  layOut(rewritten: Shader) {
    const plan = planOf(rewritten);
    return {
      conflicts: conflictsOf(plan.shader, plan.typeNames, { declaresLate: true }),
      order: ({ order }) => arrange(plan, order).map(({ key }) => key),
      print: (style, traced) => printModule(plan, style, traced),
    };
  },
  swizzleSets: SWIZZLE_SETS,
  keywords: [...RESERVED].filter((word) => word.length <= 2),
  isBuiltin: (name) => isPredeclared(name) || RESERVED.has(name),
  scalarArguments: { mix: [2] },
  hasLooseConstructors: false,
  assignsParameters: false,
  hasPlainGlobals: false,
  checksExits: true,
  negates: ({ base, kind }) => base !== "uint" && kind !== "matrix",
  increments: ({ base, kind }) => kind === "scalar" && isInteger(base),
  // `select` works out both values, and before its condition.
  choice(test, first, second, at, shader) {
    const operands = [second, first, test];
    const isCheap = [first, second].map(effectsOf).every(({ slow, derivative }) => !slow && !derivative);
    if (
      isHidden("select", shader) ||
      first.type.kind === "matrix" ||
      !isCheap ||
      !operands.every(({ pure }) => pure)
    )
      return undefined;
    return node("builtin", builtinUse("select", operands), operands, first.type, at);
  },
};
