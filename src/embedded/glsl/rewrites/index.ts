import { branches } from "./branches.ts";
import { breakAsReturn } from "./break-as-return.ts";
import { commas } from "./commas.ts";
import { compoundAssignments } from "./compound-assignments.ts";
import { constructors } from "./constructors.ts";
import { deadCode } from "./dead-code.ts";
import { dropConst } from "./drop-const.ts";
import { extractRepeats } from "./extract-repeats.ts";
import { floatCounters } from "./float-counters.ts";
import { foldConstants } from "./fold-constants.ts";
import { identities } from "./identities.ts";
import { inlineFunctions } from "./inline-functions.ts";
import { inlineGlobals } from "./inline-globals.ts";
import { inlineVariables } from "./inline-variables.ts";
import { joinAssignments } from "./join-assignments.ts";
import { loops } from "./loops.ts";
import { mergeDeclarations } from "./merge-declarations.ts";
import { reuseOutput } from "./reuse-output.ts";
import { reuseVariables } from "./reuse-variables.ts";
import type { Rewrite } from "./rewrite.ts";
import { specialise } from "./specialise.ts";
import { splitVariables } from "./split-variables.ts";
import { swizzles } from "./swizzles.ts";
import { zeroInitialisers } from "./zero-initialisers.ts";

/** Each kind of step runs in this order. */
export const rewrites: Rewrite[] = [
  extractRepeats,
  foldConstants,
  identities,
  swizzles,
  constructors,
  inlineFunctions,
  branches,
  splitVariables,
  deadCode,
  inlineVariables,
  joinAssignments,
  floatCounters,
  inlineGlobals,
  specialise,
  dropConst,
  reuseVariables,
  compoundAssignments,
  mergeDeclarations,
  zeroInitialisers,
  reuseOutput,
  loops,
  breakAsReturn,
  commas,
];

/** What the printer and the namer do, which can be disabled like a rewrite. */
export const LAYOUT_REWRITES = ["names", "operand-order", "declaration-order", "literals"];

/** Sets the shader's rewrites apart from the script's, in `--disable` and in decisions. */
export const PREFIX = "glsl-";

export const shaderRewriteNames: string[] = [...rewrites.map(({ name }) => name), ...LAYOUT_REWRITES].map(
  (name) => PREFIX + name,
);
