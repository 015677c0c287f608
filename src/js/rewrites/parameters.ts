import { usesArguments } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { storesOf, walk } from "../syntax/walk.ts";
import { residue } from "./edits.ts";
import type { Rewrite } from "./rewrite.ts";

/**
 * Drops parameters that are never read, with their arguments if every caller is known, and defaults that are
 * never needed. A constant argument has been put into the body by then, so this specialises functions too.
 */
export const parameters: Rewrite = {
  name: "parameters",
  apply(draft) {
    const callers = new Map<number, T.Node[]>();
    const defaults: T.Default[] = [];
    walk(draft.root, (node) => {
      if (node.type === "Default") defaults.push(node);
      for (const id of ("act" in node && node.act?.calls) || []) {
        if (!callers.has(id)) callers.set(id, []);
        callers.get(id)?.push(node);
      }
    });
    for (const node of defaults) dropIfNeverTaken(node, draft);
    for (const node of draft.scopes.functions) {
      const { usage, form } = node;
      if (
        !usage?.reached ||
        form === "program" ||
        form === "setter" ||
        node.verbatim !== undefined ||
        node.keepsLength ||
        usesArguments(node)
      )
        continue;
      const sites = callers.get(node.id) ?? [];
      const calls = sites.filter((site) => callsOnly(site, node));
      const areAll = calls.length === sites.length && !usage.escapes && !usage.scheduled;
      dropUnread(node, areAll ? calls : undefined, draft);
      while (areAll && movePassedByNone(node, calls, draft)) draft.changed();
      if (node.params.at(-1)?.type !== "Rest")
        for (const call of calls) dropExtras(call, node.params.length, draft);
    }
  },
};

function dropIfNeverTaken(node: T.Default, draft: Draft): void {
  const { holds } = node;
  if (!holds || holds.kinds & V.UNDEFINED || V.isNothing(holds)) return;
  const parent = draft.scopes.parentOf(node);
  // With only plain parameters, `arguments` would follow their changes.
  if (parent?.type === "Function" && (usesArguments(parent) || draft.scopes.barrierOf(parent) === parent))
    return;
  draft.scopes.replace(node, node.target);
  draft.changed();
}

function callsOnly(site: T.Node, node: T.FunctionNode): site is T.Call {
  if (site.type !== "Call" || site.args.some((arg) => arg.type === "Spread")) return false;
  const callee = site.callee.holds;
  return (
    callee !== undefined &&
    !(callee.kinds & V.FOREIGN) &&
    callee.things.length === 1 &&
    callee.things[0].code?.id === node.id
  );
}

function dropUnread(node: T.FunctionNode, calls: T.Call[] | undefined, draft: Draft): void {
  const { scopes, effects } = draft;
  for (let index = node.params.length - 1; index >= 0; index--) {
    const param = node.params[index];
    const inner =
      param.type === "Rest" || (param.type === "Default" && effects.isPure(param.value))
        ? param.target
        : param;
    const isEmpty = inner.type === "ObjectPattern" && inner.members.length === 0 && effects.isPure(inner);
    const variable = inner.type === "Store" ? scopes.variable(inner.binding) : undefined;
    if (
      !isEmpty &&
      (!variable || variable.binding.shared || variable.reads.length > 0 || variable.writes.length > 1)
    )
      continue;
    const isLast = index === node.params.length - 1;
    if (!isLast && !calls?.every(({ args }) => !args[index] || effects.isPure(args[index]))) continue;
    node.params.splice(index, 1);
    if (!isLast) for (const { args } of calls ?? []) args.splice(index, 1);
    draft.changed();
  }
}

/** A last parameter that no call passes is a local that starts as its default. */
function movePassedByNone(node: T.FunctionNode, calls: T.Call[], draft: Draft): boolean {
  const param = node.params.at(-1);
  if (
    !param ||
    param.type === "Rest" ||
    node.isGenerator ||
    calls.some(({ args }) => args.length >= node.params.length)
  )
    return false;
  const bindings = storesOf(param).map(({ binding }) => binding);
  const isUsedInHead = (binding: T.Binding): boolean => {
    const { reads, writes } = draft.scopes.variable(binding);
    return (
      binding.shared ||
      [...reads, ...writes].some((use) =>
        node.params.some((other) => other !== param && draft.scopes.isWithin(use, other)),
      )
    );
  };
  if (bindings.some(isUsedInHead) || draft.scopes.barrierOf(node) === node) return false;
  node.params.pop();
  node.body.slots.push(...bindings);
  const start =
    param.type === "Default"
      ? make.assign(param.target, param.value)
      : make.assign(param, make.literal(undefined, param.at));
  node.body.body.unshift(make.statement(start));
  return true;
}

function dropExtras({ args }: T.Call, count: number, draft: Draft): void {
  for (let last = args.at(-1); last; last = args.at(-1)) {
    const isUndefined = last.type === "Literal" && last.value === undefined;
    const rest = args.length > count ? residue(last, draft) : isUndefined ? [] : [last];
    if (
      rest.length > 0 &&
      (rest[0] === last || last.type !== "Sequence" || rest.length === last.items.length)
    )
      return;
    args.splice(-1, 1, ...(rest.length > 0 ? [make.sequence(rest)] : []));
    draft.changed();
  }
}
