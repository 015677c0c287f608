import { isBuiltInKey } from "../analysis/keys.ts";
import { isInChain, isValueUsed, keyName, usesContext } from "../analysis/queries.ts";
import type { Thing } from "../analysis/thing.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { contains } from "../syntax/walk.ts";
import { canLoseThis, holdersOfFunctions, replaceThis } from "./objects.ts";
import { IMPLICIT_KEYS, isWhollyPrivate, lineageOf } from "./properties.ts";
import type { Rewrite } from "./rewrite.ts";

/**
 * Turns a method into a plain function that takes its object as an argument, where every call is known to reach
 * just this method and it closes over nothing but top-level variables. It can then be inlined like any other.
 */
export const methods: Rewrite = {
  name: "methods",
  apply(draft) {
    const { scopes, root, script } = draft;
    if (script.exposure.anyGlobal || !scopes.functions.some((node) => isMethodLike(node, draft))) return;
    draft.flow();
    const edits: (() => void)[] = [];
    for (const [thing, holders] of holdersOfFunctions(root)) {
      const node = thing.classNode ? undefined : thing.code?.node;
      const calls =
        node && isMethodLike(node, draft) && isFree(node, thing, draft)
          ? callsOf(node, thing, holders, draft)
          : undefined;
      if (!node || !calls || calls.length === 0) continue;
      if (calls.length === 1) draft.changed();
      else if (!draft.offer(node, !usesContext(node))) continue;
      edits.push(() => detach(node, calls, draft));
    }
    for (const edit of edits) edit();
    if (edits.length > 0) draft.reanalyse();
  },
};

function isMethodLike(node: T.FunctionNode, { scopes }: Draft): boolean {
  const parent = scopes.parentOf(node);
  if (parent?.type === "Property")
    return parent.value === node && (parent.kind === "method" || parent.kind === "value");
  return (
    parent?.type === "Assign" &&
    parent.operator === "" &&
    parent.target.type === "Member" &&
    !isValueUsed(parent, scopes)
  );
}

function isFree(node: T.FunctionNode, thing: Thing, draft: Draft): boolean {
  const { scopes, root } = draft;
  const { usage } = node;
  if (!usage?.reached || usage.escapes || usage.scheduled || usage.constructed || thing.fields.size > 0)
    return false;
  const isLocalElsewhere = (inner: T.Node): boolean => {
    const scope =
      inner.type === "Name" || inner.type === "Store" ? scopes.variable(inner.binding).scope : undefined;
    return scope !== undefined && scope !== root && !scopes.isWithin(scope, node);
  };
  return (
    !(node.form === "arrow" && usesContext(node)) &&
    !contains(node, isLocalElsewhere) &&
    canLoseThis(node, root, draft)
  );
}

/** The method's calls, if it is never read for anything else. */
function callsOf(
  node: T.FunctionNode,
  thing: Thing,
  holders: T.Expression[],
  { scopes }: Draft,
): T.Call[] | undefined {
  const calls: T.Call[] = [];
  for (const holder of holders) {
    if (holder === node || holder === scopes.parentOf(node)) continue;
    const call = scopes.parentOf(holder);
    const name = keyName(holder) ?? "";
    if (
      holder.type !== "Member" ||
      call?.type !== "Call" ||
      holder.use !== "call" ||
      call.callee !== holder ||
      isInChain(call)
    )
      return undefined;
    const owner = holder.object.holds;
    const isSure =
      holder.holds?.things.length === 1 &&
      (holder.holds.kinds & ~V.UNDEFINED) === 0 &&
      holder.act?.calls.length === 0;
    const isSafe =
      !holder.act?.exits &&
      !(call.act?.exits && holder.holds?.kinds) &&
      !(holder.object.type === "Keyword" && holder.object.word === "super");
    if (
      !owner ||
      !isSure ||
      !isSafe ||
      name === "" ||
      IMPLICIT_KEYS.has(name) ||
      !isWhollyPrivate(owner) ||
      scopes.barrierOf(call)
    )
      return undefined;
    if (owner.things.some((one) => isBuiltInKey(one, name) || !holdsMethod(one, name, thing)))
      return undefined;
    calls.push(call);
  }
  return calls;
}

function holdsMethod(owner: Thing, name: string, method: Thing): boolean {
  return lineageOf([owner]).some(({ fields }) => fields.get(name)?.cell.value.things.includes(method));
}

function detach(node: T.FunctionNode, calls: T.Call[], { scopes, root }: Draft): void {
  const self = make.binding("self", node.at);
  const binding = make.binding(keyName(calls[0].callee) as string, node.at);
  const isMethod = node.form === "method";
  scopes.replace(
    node,
    isMethod ? make.func("method", [], make.block([], node.at), node.at) : make.literal(0, node.at),
  );
  for (const call of calls) {
    const { object, at } = call.callee as T.Member;
    call.callee = make.name(binding, at);
    call.args = [object, ...call.args];
  }
  replaceThis(node, self);
  node.form = "arrow";
  node.params = [make.store(self, node.at), ...node.params];
  root.body.slots.push(binding);
  root.body.body.unshift(make.statement(make.assign(make.store(binding, node.at), node)));
}
