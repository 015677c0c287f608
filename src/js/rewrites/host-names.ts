import { NO_ACT } from "../analysis/act.ts";
import { COMMON_EVENTS } from "../analysis/host/corrections.ts";
import { isHandler, memberOf } from "../analysis/host/interfaces.ts";
import { hostNameOf, isInChain, keyName } from "../analysis/queries.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { rewriteExpressions } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** Drops `window.` before a global that every browser has, and uses the host's short names for the document and its body. */
export const hostNames: Rewrite = {
  name: "host-names",
  apply(draft) {
    const { scopes, script } = draft;
    const short = {
      document: draft.hostGlobal("document"),
      body: script.bodyStays ? draft.hostGlobal("body") : undefined,
      window: draft.global("self"),
    };
    rewriteExpressions(draft.root, (node) => {
      if (node.type === "Assign" && node.operator === "" && !scopes.barrierOf(node))
        shortenHandler(node, draft);
      if ((node.type !== "Name" && node.type !== "Member") || scopes.barrierOf(node)) return undefined;
      const binding =
        node.type === "Name" ? shorterName(node, short) : withoutObject(node, short.body, draft);
      if (!binding) return undefined;
      draft.changed();
      return { type: "Name", at: node.at, binding, holds: node.holds, act: node.act ?? NO_ACT };
    });
  },
};

/** `onclick = f` for `window.onclick = f`, and the same for what the host's library calls. */
function shortenHandler(node: T.Assign, draft: Draft): void {
  const { target } = node;
  if (target.type !== "Member" || target.object.type !== "Name" || hostNameOf(target.object) !== "window")
    return;
  const key = keyName(target) ?? "";
  const isCommon = key.startsWith("on") && COMMON_EVENTS.test(key.slice(2));
  const { script, scopes } = draft;
  // Strict code can't make a global by assigning it.
  const isCalled = script.host.library?.calls.includes(key) && !scopes.isStrict(node);
  const called = isCalled && !scopes.pinnedNames.has(key) ? script.free.get(key) : undefined;
  const binding = isCommon ? draft.global(key) : called;
  if (!binding) return;
  node.target = { ...make.store(binding, target.at), act: target.act };
  draft.changed();
}

function shorterName(
  node: T.Name,
  short: Record<"document" | "window", T.Binding | undefined>,
): T.Binding | undefined {
  const name = node.binding.free && node.binding.name.length > 4 ? hostNameOf(node) : undefined;
  return name === "document" || name === "window" ? short[name] : undefined;
}

function withoutObject(node: T.Member, body: T.Binding | undefined, draft: Draft): T.Binding | undefined {
  const key = keyName(node);
  const owner =
    node.object.type === "Name" && node.use !== "write" && !isInChain(node)
      ? hostNameOf(node.object)
      : undefined;
  if (key === undefined) return undefined;
  if (owner === "document" && key === "body") return body;
  const member = memberOf("window", key);
  const isEverywhere = member?.isOptional === false && !isHandler(member);
  if (owner !== "window" || !isEverywhere || key === "eval") return undefined;
  return draft.global(key);
}
