import {
  holdsOf,
  hostNameOf,
  isInChain,
  isOnlyTested,
  isValueUsed,
  keyName,
} from "../../analysis/queries.ts";
import type { Scopes } from "../../analysis/scopes.ts";
import * as V from "../../analysis/value.ts";
import * as make from "../../syntax/make.ts";
import type * as T from "../../syntax/tree.ts";
import type { Need } from "./codes.ts";

/** A place that is given each item of a table in turn. */
export interface Pass {
  /** The expression that stands for the table. */
  table: T.Expression;
  owner: T.ForEach | T.FunctionNode;
  target: T.Target;
}

/** All that is done with a table. */
export interface Readers {
  lookUps: T.Member[];
  passes: Pass[];
  isMeasured: boolean;
}

/** The methods that show an array's items to their callback and to nothing else. */
const PASSES = /^array\.(?:map|forEach|flatMap|some|every|findIndex)$/;
/** Functions that convert every argument to a number. */
const CONVERTS =
  /^Math\.|^CanvasRenderingContext2D\.(?:moveTo|lineTo|\w+CurveTo|(?:fill|stroke|clear)Rect|rect|translate|scale|rotate)$/;

/** The reads of a variable that only this store ever writes. */
export function readsOf({ binding }: T.Store, scopes: Scopes): T.Name[] | undefined {
  const { writes, reads, kind } = scopes.variable(binding);
  return binding.free || binding.shared || writes.length !== 1 || kind === "free" ? undefined : reads;
}

/** The expressions in which a value is at last used, past any variables that hold nothing else. */
export function endsOf(node: T.Expression, scopes: Scopes, depth = 0): T.Expression[] {
  const parent = scopes.parentOf(node);
  const isStored = (parent?.type === "Assign" && parent.operator === "") || parent?.type === "Declare";
  const reads =
    isStored && parent.value === node && parent.target.type === "Store" && readsOf(parent.target, scopes);
  // Variables that are copies of each other would lead round and round.
  if (!reads || depth > 8) return [node];
  const passedOn = parent.type === "Assign" && isValueUsed(parent, scopes) ? [parent] : [];
  return [...reads, ...passedOn].flatMap((next) => endsOf(next, scopes, depth + 1));
}

/** Undefined if the array may be changed, or seen as a whole. */
export function readersOf(array: T.ArrayLiteral, scopes: Scopes): Readers | undefined {
  const readers: Readers = { lookUps: [], passes: [], isMeasured: false };
  for (const table of endsOf(array, scopes)) {
    const parent = scopes.parentOf(table);
    if (parent?.type === "ForEach" && parent.subject === table && parent.word === "of" && !parent.isAwait) {
      readers.passes.push({ table, owner: parent, target: parent.target });
      continue;
    }
    if (parent?.type !== "Member" || parent.object !== table || isInChain(parent)) return undefined;
    const owner = parent.use === "call" ? callbackOf(parent, scopes) : undefined;
    if (owner) readers.passes.push({ table, owner, target: owner.params[0] });
    else if (parent.use !== "read") return undefined;
    else if (keyName(parent) === "length") readers.isMeasured = true;
    else if (V.isOnly(holdsOf(parent.key), V.NUMERIC | V.UNDEFINED)) readers.lookUps.push(parent);
    else return undefined;
  }
  return readers.lookUps.length + readers.passes.length > 0 ? readers : undefined;
}

function callbackOf(callee: T.Member, scopes: Scopes): T.FunctionNode | undefined {
  const call = scopes.parentOf(callee);
  if (call?.type !== "Call" || call.callee !== callee || !PASSES.test(hostNameOf(callee) ?? ""))
    return undefined;
  const [callback] = call.args;
  if (callback?.type !== "Function" || callback.form !== "arrow") return undefined;
  const [item, index, array] = callback.params;
  return item && !array && (!index || index.type === "Store") ? callback : undefined;
}

export function isWholeIndex({ key }: T.Member): boolean {
  return V.isOnly(holdsOf(key), V.NUMBER | V.MINUS_ZERO);
}

export function isInRange(lookUp: T.Member, count: number): boolean {
  const { min, max } = holdsOf(lookUp.key);
  return isWholeIndex(lookUp) && min >= 0 && max < count;
}

function isNumberLike(node: T.Expression): boolean {
  return V.isOnly(holdsOf(node), V.NUMERIC | V.UNDEFINED);
}

/** Whether it is converted to a number whatever it is. `+` only does that to what is no string. */
function isConverted(node: T.Expression, mayBeString: boolean, scopes: Scopes): boolean {
  const parent = scopes.parentOf(node);
  if (parent?.type === "Unary") return "+-~".includes(parent.operator);
  if (parent?.type === "Call")
    return parent.callee !== node && CONVERTS.test(hostNameOf(parent.callee) ?? "");
  if (parent?.type !== "Binary" && parent?.type !== "Assign") return false;
  if (/^(?:[-*/%|&^]|<<|>>>?|\*\*)$/.test(parent.operator)) return true;
  const isNumeric = parent.type === "Binary" && isNumberLike(parent.left) && isNumberLike(parent.right);
  return isNumeric && (parent.operator === "+" ? !mayBeString : /^[<>]=?$/.test(parent.operator));
}

export function needOf(uses: T.Expression[], scopes: Scopes): Need {
  const ends = uses.flatMap((use) => endsOf(use, scopes));
  if (ends.every((end) => isConverted(end, true, scopes))) return "number";
  return ends.every((end) => isConverted(end, false, scopes) || isOnlyTested(end, scopes))
    ? "truth"
    : "value";
}

/** Whether NaN would do for undefined there. */
export function takesNaN(use: T.Expression, scopes: Scopes): boolean {
  return endsOf(use, scopes).every((end) => isConverted(end, false, scopes));
}

/** Whether the variable that a loop, a call or a pattern sets can be given a raw item and decoded after. */
export function isDecodable(target: T.Target, scopes: Scopes): target is T.Store {
  return (
    target.type === "Store" &&
    readsOf(target, scopes) !== undefined &&
    scopes.variable(target.binding).kind !== "var"
  );
}

/** Decodes a variable at its only read, or else gives the assignment that has to follow its store. */
export function decodeVariable(
  store: T.Store,
  decoding: (raw: T.Expression, need: Need) => T.Expression,
  scopes: Scopes,
): T.Assign[] {
  const { binding, at } = store;
  const reads = readsOf(store, scopes) ?? [];
  const raw = make.name(binding, reads.length === 1 ? reads[0].at : at);
  const cell = decoding(raw, needOf(reads, scopes));
  if (cell === raw || reads.length === 0) return [];
  if (reads.length > 1) return [make.assign(make.store(binding, at), cell)];
  scopes.replace(reads[0], cell);
  return [];
}

/** Starts each round of a pass with these. */
export function prepend({ owner }: Pass, assignments: T.Assign[]): void {
  if (owner.type === "ForEach" && owner.kind === "const") owner.kind = "let";
  owner.body.body.unshift(...assignments.map(make.statement));
}

/** Decoding a cell takes time. */
export function isReadHot({ lookUps, passes }: Readers, scopes: Scopes): boolean {
  return [...lookUps, ...passes.map(({ owner }) => owner)].some((site) => scopes.isHot(site));
}
