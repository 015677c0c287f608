import { COMMON_EVENTS } from "../analysis/host/corrections.ts";
import { isSubtype } from "../analysis/host/interfaces.ts";
import { words } from "../analysis/host/written.ts";
import { containsOwn, holdsOf, hostNameOf, isInChain, stringOf } from "../analysis/queries.ts";
import { mayBe } from "../analysis/texts.ts";
import { MemberUses, textsAt, type Use } from "../analysis/uses/members.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { nodesOf } from "../syntax/walk.ts";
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
    const calls = nodesOf(root).filter(
      (node): node is T.Call =>
        node.type === "Call" &&
        Boolean(hostNameOf(node.callee)?.endsWith(".addEventListener")) &&
        COMMON_EVENTS.test(stringOf(node.args[0]) ?? "") &&
        node.args.length === 2 &&
        scopes.ownerOf(node) === root &&
        !scopes.loopOf(node) &&
        scopes.parentOf(node)?.type === "Expression" &&
        !isInChain(node) &&
        !scopes.barrierOf(node),
    );
    if (calls.length === 0) return;
    const uses = new MemberUses(root, draft.flow(), script.surroundings);
    for (const call of calls) {
      const type = stringOf(call.args[0]) ?? "";
      if (script.exposure.words.has(`on${type}`) || !isAlone(call, type, uses)) continue;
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

/** Whether nothing else may add, remove or look at a listener for this event, on any object. */
function isAlone(call: T.Call, type: string, uses: MemberUses): boolean {
  const naming = (owner: string, keys: string, name: string): Use[] =>
    uses.of(owner, words(keys)).filter((use) => use.call !== call && mayBe(textsAt(use, 0), name));
  const property = `on${type}`;
  return (
    naming("EventTarget", "addEventListener removeEventListener", type).length === 0 &&
    naming("Element", "setAttribute removeAttribute toggleAttribute", property).length === 0 &&
    uses.of("Element", words("setAttributeNS setAttributeNode setAttributeNodeNS attributes")).length === 0 &&
    uses.of("EventTarget", [property]).length === 0 &&
    !uses.all.some(({ isForeign, key, value }) => isForeign && value && mayBe(key, property))
  );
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
