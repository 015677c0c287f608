import { ORDER } from "../layout/order.ts";
import { algebra } from "./algebra.ts";
import { aliases } from "./aliases.ts";
import { arrows } from "./arrows.ts";
import { bitOperators } from "./bit-operators.ts";
import { booleans } from "./booleans.ts";
import { branches } from "./branches.ts";
import { canvasClones } from "./canvas/clones.ts";
import { canvasResets } from "./canvas/resets.ts";
import { chainAssignments } from "./chain-assignments.ts";
import { colours } from "./colours.ts";
import { comparisons } from "./comparisons.ts";
import { compoundAssignments } from "./compound-assignments.ts";
import { constantCalls } from "./constant-calls.ts";
import { constants } from "./constants.ts";
import { constructors } from "./constructors.ts";
import { countDown } from "./count-down.ts";
import { deadCode } from "./dead-code.ts";
import { deadProperties } from "./dead-properties.ts";
import { deadStores } from "./dead-stores.ts";
import { earlyExits } from "./early-exits.ts";
import { elementIds } from "./element-ids.ts";
import { eventPoints } from "./event-points.ts";
import { filledArrays } from "./filled-arrays.ts";
import { firstUse } from "./first-use.ts";
import { flattenRecords } from "./flatten-records.ts";
import { forEachToMap } from "./for-each-to-map.ts";
import { forOf } from "./for-of.ts";
import { frameFunctions } from "./frame-functions.ts";
import { fullCircles } from "./full-circles.ts";
import { functionTables } from "./function-tables.ts";
import { fuseLoops } from "./fuse-loops.ts";
import { globalFunctions } from "./global-functions.ts";
import { growLiterals } from "./grow-literals.ts";
import { handlers } from "./handlers.ts";
import { hash } from "./hash.ts";
import { homes } from "./homes.ts";
import { hostNames } from "./host-names.ts";
import { hostValues } from "./host-values.ts";
import { idleMath } from "./idle-math.ts";
import { ifExpressions } from "./if-expressions.ts";
import { lastUse } from "./last-use.ts";
import { liftSteps } from "./lift-steps.ts";
import { localise } from "./localise.ts";
import { lookUps } from "./look-ups.ts";
import { loopTargets } from "./loop-targets.ts";
import { mathOperators } from "./math-operators.ts";
import { mergeBranches } from "./merge-branches.ts";
import { methods } from "./methods.ts";
import { oneInstance } from "./one-instance.ts";
import { openObjects } from "./open-objects.ts";
import { openParameters } from "./open-parameters.ts";
import { openPatterns } from "./open-patterns.ts";
import { openResults } from "./open-results.ts";
import { parameters } from "./parameters.ts";
import { records } from "./records.ts";
import { repeatedCalls } from "./repeated-calls.ts";
import { repeatedReads } from "./repeated-reads.ts";
import { repeats } from "./repeats.ts";
import type { Rewrite, Spelling } from "./rewrite.ts";
import { sharedArguments } from "./shared-arguments.ts";
import { shortCalls } from "./short-calls.ts";
import { shortProperties } from "./short-properties.ts";
import { singleCalls } from "./single-calls.ts";
import { singleReads } from "./single-reads.ts";
import { slots } from "./slots.ts";
import { bareArrows } from "./spellings/bare-arrows.ts";
import { conditions } from "./spellings/conditions.ts";
import { fillers } from "./spellings/fillers.ts";
import { gaps } from "./spellings/gaps.ts";
import { heads } from "./spellings/heads.ts";
import { holes } from "./spellings/holes.ts";
import { loopTails } from "./spellings/loop-tails.ts";
import { numbers } from "./spellings/numbers.ts";
import { operandOrder } from "./spellings/operand-order.ts";
import { operators } from "./spellings/operators.ts";
import { quotes } from "./spellings/quotes.ts";
import { separators } from "./spellings/separators.ts";
import { spareBrackets } from "./spellings/spare-brackets.ts";
import { taggedCalls } from "./spellings/tagged-calls.ts";
import { timerStrings } from "./spellings/timer-strings.ts";
import { splitVariables } from "./split-variables.ts";
import { statements } from "./statements.ts";
import { strictness } from "./strictness.ts";
import { strings } from "./strings.ts";
import { tableRows } from "./table-rows.ts";
import { tables } from "./tables.ts";
import { webgpu } from "./webgpu.ts";
import { withContext } from "./with-context.ts";
import { withMath } from "./with-math.ts";

/** Rewrites that are run together. The search redoes only the stages from the first whose choices it changed. */
export interface Stage {
  rewrites: Rewrite[];
  /** Run until they find nothing, after the rewrites have changed something. */
  tidying?: Rewrite[];
  /** Run the whole stage until it finds nothing. */
  repeats?: boolean;
  /** When to analyse the flow again: before each round, or between the rewrites and the tidying. */
  analyses?: "before" | "after";
}

/** These need no new flow analysis, so they repeat until they find nothing, before the slower ones run again. */
const moves = [
  statements,
  liftSteps,
  deadStores,
  splitVariables,
  growLiterals,
  singleCalls,
  loopTargets,
  singleReads,
  openPatterns,
  openObjects,
];

export const stages: Stage[] = [
  { rewrites: [slots, statements] },
  // Near-certain wins, in which the search has little say.
  {
    analyses: "before",
    rewrites: [
      frameFunctions,
      oneInstance,
      methods,
      constructors,
      webgpu,
      constantCalls,
      constants,
      branches,
      deadCode,
      deadProperties,
      parameters,
      hostValues,
      hostNames,
      fullCircles,
      algebra,
      strictness,
      slots,
      localise,
    ],
    tidying: moves,
    repeats: true,
  },
  { rewrites: [tableRows], analyses: "after", tidying: [...moves, constants, deadCode, algebra] },
  { analyses: "before", rewrites: [flattenRecords, records, shortProperties] },
  {
    rewrites: [repeatedCalls],
    analyses: "after",
    tidying: [...moves, slots, constants, branches, deadCode, algebra],
  },
  {
    rewrites: [openResults, openParameters, sharedArguments],
    analyses: "after",
    tidying: [...moves, slots, constants, deadCode, algebra],
  },
  { rewrites: [repeatedReads], tidying: [singleReads, deadStores, constants, deadCode, algebra] },
  { rewrites: [elementIds], tidying: [singleReads, deadStores, deadCode] },
  { rewrites: [forOf], tidying: [loopTargets, singleReads, deadStores, deadCode] },
  { rewrites: [canvasResets, canvasClones], tidying: [deadStores, deadCode] },
  {
    rewrites: [
      shortCalls,
      compoundAssignments,
      globalFunctions,
      arrows,
      earlyExits,
      fuseLoops,
      countDown,
      forEachToMap,
      handlers,
    ],
  },
  {
    rewrites: [
      idleMath,
      mathOperators,
      bitOperators,
      comparisons,
      colours,
      eventPoints,
      strings,
      tables,
      filledArrays,
      algebra,
      functionTables,
      aliases,
      repeats,
    ],
  },
  { rewrites: [chainAssignments, firstUse, lastUse] },
  { rewrites: [ifExpressions, lookUps, mergeBranches, booleans] },
  { rewrites: [hash, homes, withContext, withMath] },
];

export const spellings: Spelling[] = [
  operandOrder,
  conditions,
  operators,
  numbers,
  quotes,
  taggedCalls,
  holes,
  heads,
  loopTails,
  separators,
  spareBrackets,
  bareArrows,
  fillers,
  timerStrings,
  gaps,
];

const all = [
  ...new Set(stages.flatMap(({ rewrites, tidying = [] }) => [...rewrites, ...tidying])),
  ...spellings,
];

/** What `--disable` takes. */
export const rewriteNames: string[] = [...all.map(({ name }) => name), ORDER, "share-names"];
/** Those that wait for `--allow`. */
export const fragileNames: string[] = all.filter(({ fragile }) => fragile).map(({ name }) => name);
