import { isInChain, isValueUsed, soleAssignment, usesArguments } from "../analysis/queries.ts";
import type { Scopes, Variable } from "../analysis/scopes.ts";
import type { Draft } from "../draft.ts";
import type * as T from "../syntax/tree.ts";

/** A function whose every use is a plain call, and which runs to its end there. */
export interface Callee {
  node: T.FunctionNode;
  calls: T.Call[];
  /** The variable that holds it, unless it is called where it stands. */
  holder: Variable | undefined;
}

export function findCallees({ scopes }: Draft): Callee[] {
  return scopes.functions.flatMap((node) => calleeOf(node, scopes) ?? []);
}

/** Tries a change on each parameter of each such function. After one is made, the analyses start afresh. */
export function changeParameters(
  draft: Draft,
  change: (callee: Callee, index: number, draft: Draft) => boolean,
): void {
  const changesOne = (callee: Callee): boolean =>
    callee.node.params.some((_, index) => change(callee, index, draft));
  while (findCallees(draft).some(changesOne)) draft.refresh();
}

export function calleeOf(node: T.FunctionNode, scopes: Scopes): Callee | undefined {
  const isOrdinary =
    (node.form === "arrow" || node.form === "function") && !node.isAsync && !node.isGenerator;
  if (!isOrdinary || node.self || scopes.barrierOf(node) === node || node.params.at(-1)?.type === "Rest")
    return undefined;
  const parent = scopes.parentOf(node);
  const variable =
    parent?.type === "Assign" && parent.target.type === "Store"
      ? scopes.variable(parent.target.binding)
      : undefined;
  const holder =
    variable && soleAssignment(variable, scopes) === parent && !isValueUsed(parent as T.Assign, scopes)
      ? variable
      : undefined;
  const uses = holder?.reads ?? [node];
  const calls = uses
    .map((use) => scopes.parentOf(use))
    .filter((call, index) => isPlainCallOf(call, uses[index]));
  // Through `arguments.callee` it could get away.
  const isKnown =
    calls.length > 0 && calls.length === uses.length && (node.form === "arrow" || !usesArguments(node));
  return isKnown ? { node, calls, holder } : undefined;
}

function isPlainCallOf(call: T.Node | undefined, callee: T.Node): call is T.Call {
  return (
    call?.type === "Call" &&
    call.callee === callee &&
    !call.isNew &&
    !isInChain(call) &&
    call.args.every((arg) => arg.type !== "Spread")
  );
}

/** The block of which the variable's only assignment is a statement, in the variable's own function. */
function placeOf(variable: Variable, scopes: Scopes): { block: T.Block; statement: T.Statement } | undefined {
  const assignment = soleAssignment(variable, scopes);
  const statement = assignment && scopes.parentOf(assignment);
  const block = statement && scopes.parentOf(statement);
  const isPlaced =
    statement?.type === "Expression" && block?.type === "Block" && scopes.ownerOf(block) === variable.owner;
  return isPlaced ? { block, statement } : undefined;
}

/** Whether every read is in a statement that follows the only assignment in its block. */
export function isReadOnlyAfter(variable: Variable, scopes: Scopes): boolean {
  const place = placeOf(variable, scopes);
  if (!place) return false;
  const { block, statement } = place;
  const start = block.body.indexOf(statement);
  return variable.reads.every(
    (read) =>
      block.body.indexOf(scopes.above(read, (outer) => scopes.parentOf(outer) === block) as T.Statement) >
      start,
  );
}

/** Whether every read is in the block of the only assignment, and can't get what an earlier run of that block left. */
export function isReadInItsBlock(variable: Variable, scopes: Scopes): boolean {
  const block = placeOf(variable, scopes)?.block;
  if (!block) return false;
  return scopes.loopOf(block)
    ? isReadOnlyAfter(variable, scopes)
    : variable.reads.every((read) => scopes.isWithin(read, block));
}
