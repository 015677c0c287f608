import { addEffect } from "../analysis/effects.ts";
import { isSubtype } from "../analysis/host/interfaces.ts";
import { holdsOf, hostNameOf, isInChain, isSame, isValueUsed } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { nodesOf } from "../syntax/walk.ts";
import { assignmentIn } from "./edits.ts";
import type { Rewrite } from "./rewrite.ts";

/** For each method, the place of its last argument, and what the standard takes when that is missing. */
const DEFAULTS = new Map<string, [number, T.Primitive]>([
  ["EventTarget.addEventListener", [2, false]],
  ["EventTarget.removeEventListener", [2, false]],
  ["Node.cloneNode", [0, false]],
  ["array.join", [0, ","]],
  ["array.slice", [0, 0]],
  ["number.toFixed", [0, 0]],
  ["number.toString", [0, 10]],
  ["string.charCodeAt", [0, 0]],
]);

/** Drops a built-in's last argument where that is its default, and writes `append` for the `appendChild` of an element. */
export const shortCalls: Rewrite = {
  name: "short-calls",
  apply(draft) {
    const calls = nodesOf(draft.root).filter((node) => node.type === "Call");
    for (const call of calls) if (endsInDefault(call) && draft.offer(call, true)) call.args.pop();
    const appends = calls.filter(({ callee }) => hostNameOf(callee) === "Node.appendChild");
    const plain = appends.filter((call) => mayAppend(call, draft));
    // Two spellings cost more than the longer one alone.
    for (const { callee } of plain)
      if (callee.type === "Member" && draft.offer(callee, plain.length === appends.length))
        callee.key = make.literal("append", callee.key.at);
  },
};

function endsInDefault({ callee, args }: T.Call): boolean {
  const [place, usual] = DEFAULTS.get(hostNameOf(callee) ?? "") ?? [];
  const last = args.at(-1);
  if (place !== args.length - 1 || last?.type !== "Literal" || last.live) return false;
  return (
    args.every(({ type }) => type !== "Spread") && (usual === false ? !last.value : last.value === usual)
  );
}

function mayAppend(call: T.Call, draft: Draft): boolean {
  const { scopes, script } = draft;
  const { callee, args } = call;
  const { ownKeys, controls, words } = script.surroundings;
  const isAll = ({ kinds, things }: V.Value, type: string): boolean =>
    kinds === 0 && things.every((thing) => thing.kind === "host" && isSubtype(thing.type, type));
  return (
    callee.type === "Member" &&
    callee.key.type === "Literal" &&
    !isInChain(call) &&
    args.length === 1 &&
    args[0].type !== "Spread" &&
    !isValueUsed(call, scopes) &&
    ![ownKeys, controls, words].some((names) => names.has("append")) &&
    isAll(V.without(holdsOf(callee.object), V.NULLISH), "Element") &&
    // `append` makes a text of whatever is no node.
    isAll(V.without(holdsOf(args[0]), wasJustSetUp(call, draft) ? V.NULLISH : 0), "Node")
  );
}

/** Whether the statement before the call sets a member of its argument, which would have thrown if that were missing. */
function wasJustSetUp(call: T.Call, { scopes, effects }: Draft): boolean {
  const [child] = call.args;
  const statement = scopes.parentOf(call) as T.Statement;
  const block = scopes.parentOf(statement);
  if (
    child.type !== "Name" ||
    child.binding.shared ||
    statement.type !== "Expression" ||
    block?.type !== "Block"
  )
    return false;
  const before = block.body[block.body.indexOf(statement) - 1];
  let object: T.Node | undefined = before && assignmentIn(before)?.target;
  if (object?.type !== "Member") return false;
  while (object.type === "Member") object = object.object;
  const { writes } = addEffect(effects.of(before), effects.of(call.callee));
  return isSame(object, child) && !(writes & effects.bitOf(child.binding));
}
