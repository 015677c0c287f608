import { COMMON_EVENTS } from "../analysis/host/corrections.ts";
import { isSubtype } from "../analysis/host/interfaces.ts";
import { containsOwn, holdsOf, hostNameOf, isInChain, keyName, stringOf } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { contains, walk } from "../syntax/walk.ts";
import { isReturn } from "./bodies.ts";
import type { Rewrite } from "./rewrite.ts";

/**
 * `onclick = f` for `addEventListener("click", f)`, where that is the only listener for the event, is added once,
 * has no options, is never removed and never returns anything.
 */
export const handlers: Rewrite = {
  name: "handlers",
  apply(draft) {
    const { scopes, script, root } = draft;
    const { hasOutsideCode, handlers: inPage } = script.surroundings;
    if (hasOutsideCode || inPage.length > 0 || script.exposure.anyGlobal || script.host.runs !== "once")
      return;
    const counts = new Map<string, number>();
    const calls: T.Call[] = [];
    walk(root, (node) => {
      const word =
        stringOf(node) ?? (node.type === "Name" || node.type === "Store" ? node.binding.name : undefined);
      if (word !== undefined) counts.set(word, (counts.get(word) ?? 0) + 1);
      if (node.type === "Call" && hostNameOf(node.callee)?.endsWith(".addEventListener")) calls.push(node);
    });
    if (calls.length === 0 || contains(root, mayTouchAnyListener)) return;
    for (const call of calls) {
      const type = stringOf(call.args[0]) ?? "";
      const isAlone =
        counts.get(type) === 1 &&
        !counts.has(`on${type}`) &&
        !script.exposure.words.has(`on${type}`) &&
        script.uses.of("EventTarget", [`on${type}`]).every(({ value }) => !value);
      const runsOnce =
        scopes.ownerOf(call) === root && !scopes.loopOf(call) && scopes.parentOf(call)?.type === "Expression";
      if (
        !COMMON_EVENTS.test(type) ||
        !isAlone ||
        !runsOnce ||
        call.args.length !== 2 ||
        isInChain(call) ||
        scopes.barrierOf(call)
      )
        continue;
      const target = targetOf(call, `on${type}`, draft);
      const listeners = silentListeners(call.args[1], draft);
      if (!target || !listeners || !draft.offer(call, true)) continue;
      for (const listener of listeners)
        listener.usage &&= {
          ...listener.usage,
          result: listener.usage.result === "used" ? "used" : "cancels",
        };
      scopes.replace(call, make.assign({ ...target, act: call.act }, call.args[1]));
    }
  },
};

/** A removal, or a write of a property, that doesn't say which event it is about. */
function mayTouchAnyListener(node: T.Node): boolean {
  if (node.type === "Member") {
    const { kinds, things } = holdsOf(node.object);
    const isHosts = kinds & V.FOREIGN || things.some(({ type }) => isSubtype(type, "EventTarget"));
    return (
      node.use === "write" &&
      node.key.type !== "Literal" &&
      Boolean(isHosts) &&
      (holdsOf(node.key).kinds & V.STRING) !== 0
    );
  }
  if (node.type !== "Call") return false;
  const name = node.callee.type === "Name" ? node.callee.binding.name : keyName(node.callee);
  return name === "removeEventListener" && stringOf(node.args[0]) === undefined;
}

function targetOf({ callee, at }: T.Call, property: string, draft: Draft): T.Store | T.Member | undefined {
  const object = callee.type === "Member" ? callee.object : undefined;
  if (object && hostNameOf(object) !== "window") {
    const hasHandlers = holdsOf(object).things.every(
      ({ type }) => isSubtype(type, "Element") || isSubtype(type, "Document"),
    );
    // The body's `onresize` is the window's.
    return property === "onresize" || !hasHandlers
      ? undefined
      : make.member(object, make.literal(property, at), "write");
  }
  const binding = draft.global(property);
  if (!binding || (object && object.type !== "Name")) return undefined;
  return make.store(binding, at);
}

/** The functions that the listener may be, if none of them returns a value, which a handler's could cancel the event by. */
function silentListeners(listener: T.Expression, { scopes }: Draft): T.FunctionNode[] | undefined {
  const { kinds, things } = holdsOf(listener);
  if (kinds !== 0 || things.some(({ code, classNode }) => !code || classNode)) return undefined;
  const nodes = scopes.functions.filter(({ id }) => things.some(({ code }) => code?.id === id));
  const returnsValue = (node: T.FunctionNode): boolean =>
    containsOwn(node, (inner) => isReturn(inner) && inner.value !== undefined);
  return nodes.some(returnsValue) ? undefined : nodes;
}
