import { rewriteNamesOf } from "../../shader/dialect.ts";
import { branches } from "../../shader/rewrites/branches.ts";
import { compoundAssignments } from "../../shader/rewrites/compound-assignments.ts";
import { constructors } from "../../shader/rewrites/constructors.ts";
import { deadCode } from "../../shader/rewrites/dead-code.ts";
import { dropConst } from "../../shader/rewrites/drop-const.ts";
import { extractRepeats } from "../../shader/rewrites/extract-repeats.ts";
import { floatCounters } from "../../shader/rewrites/float-counters.ts";
import { foldConstants } from "../../shader/rewrites/fold-constants.ts";
import { identities } from "../../shader/rewrites/identities.ts";
import { inlineFunctions } from "../../shader/rewrites/inline-functions.ts";
import { inlineGlobals } from "../../shader/rewrites/inline-globals.ts";
import { inlineVariables } from "../../shader/rewrites/inline-variables.ts";
import { joinAssignments } from "../../shader/rewrites/join-assignments.ts";
import { reuseVariables } from "../../shader/rewrites/reuse-variables.ts";
import type { Rewrite } from "../../shader/rewrites/rewrite.ts";
import { specialise } from "../../shader/rewrites/specialise.ts";
import { splitVariables } from "../../shader/rewrites/split-variables.ts";
import { swizzles } from "../../shader/rewrites/swizzles.ts";
import type { Shader } from "../tree.ts";
import { breakAsReturn } from "./break-as-return.ts";
import { commas } from "./commas.ts";
import { dropLastSwizzles } from "./last-swizzles.ts";
import { loops } from "./loops.ts";
import { mergeDeclarations } from "./merge-declarations.ts";
import { reuseOutput } from "./reuse-output.ts";
import { zeroInitialisers } from "./zero-initialisers.ts";

/** Each kind of step runs in this order. */
export const rewrites: Rewrite<Shader>[] = [
  extractRepeats,
  foldConstants,
  identities,
  swizzles,
  { ...constructors, finish: dropLastSwizzles },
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

/** Sets the shader's rewrites apart from the script's, in `--disable` and in decisions. */
export const PREFIX = "glsl-";

export const shaderRewriteNames: string[] = rewriteNamesOf({ prefix: PREFIX, rewrites });
