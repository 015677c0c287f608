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
import { aliases } from "./aliases.ts";
import { entryParameters } from "./entry-parameters.ts";
import { jumps } from "./jumps.ts";
import { localise } from "./localise.ts";
import { spellings } from "./spellings.ts";
import { splitStructs } from "./split-structs.ts";
import { structFields } from "./struct-fields.ts";
import { switches } from "./switches.ts";

/** Each kind of step runs in this order. */
export const rewrites: Rewrite<Shader>[] = [
  extractRepeats,
  foldConstants,
  identities,
  swizzles,
  constructors,
  inlineFunctions,
  switches,
  branches,
  splitStructs,
  splitVariables,
  localise,
  deadCode,
  inlineVariables,
  joinAssignments,
  floatCounters,
  inlineGlobals,
  specialise,
  entryParameters,
  dropConst,
  jumps,
  reuseVariables,
  compoundAssignments,
  structFields,
  aliases,
  spellings,
];

/** Sets these rewrites apart from the script's, in `--disable` and in decisions. */
export const PREFIX = "wgsl-";

export const wgslRewriteNames: string[] = rewriteNamesOf({ prefix: PREFIX, rewrites });
