// How the program uses a function whose name or text it looks at.
import type * as T from "../syntax/tree.ts";
import { contains } from "../syntax/walk.ts";
import { holdsOf, keyName, stringOf } from "./queries.ts";
import type { Scopes } from "./scopes.ts";
import { FOREIGN } from "./value.ts";

export type Callable = T.FunctionNode | T.ClassNode;

/** The variable that a declaration or an assignment gives it to. */
export function holderOf(node: Callable, scopes: Scopes): T.Binding | undefined {
  const parent = scopes.parentOf(node);
  return parent && "target" in parent && parent.target.type === "Store" ? parent.target.binding : undefined;
}

/** Whether its text is only ever run, as in `"(" + work + ")()"`, and so may still be minified. */
export function isOnlyRun(node: Callable, scopes: Scopes): boolean {
  const names = [holderOf(node, scopes), node.self?.binding];
  const uses = [node, ...names.flatMap((name) => (name ? scopes.variable(name).reads : []))];
  const wrapped = uses.filter((use) => isWrappedInCall(use, scopes));
  return (
    node.type === "Function" &&
    wrapped.length > 0 &&
    wrapped.every((use) => goesOnAsCode(use, scopes, new Set())) &&
    !uses.some((use) => standsAlone(use, scopes))
  );
}

/** A part of a joined text that no `(` comes before is a declaration, which has to keep its name. */
function standsAlone(use: T.Node, scopes: Scopes): boolean {
  const parent = scopes.parentOf(use);
  const parts: T.Node[] =
    parent?.type === "Array" ? parent.items : parent?.type === "Template" ? parent.parts : [];
  const index = parts.indexOf(use);
  const before = parent?.type === "Template" ? parent.texts[index] : stringOf(parts[index - 1]);
  return index >= 0 && !before?.trimEnd().endsWith("(");
}

/** Text round a function in which its quotes or its characters would count: a string, markup or an address. */
const ENCLOSES = /["'`<]|\b(?:data|javascript):/i;

/** Whether the text reaches a built-in with nothing done to it, but that more code is joined on. */
function goesOnAsCode(node: T.Node, scopes: Scopes, seen: Set<T.Node>): boolean {
  const parent = scopes.parentOf(node);
  if (!parent || seen.has(node)) return true;
  seen.add(node);
  const goesOn = (next: T.Node): boolean => goesOnAsCode(next, scopes, seen);
  const isEnclosed = (): boolean =>
    contains(
      parent,
      (inner) => textsOf(inner).some((text) => ENCLOSES.test(text)),
      (inner) => inner.type !== "Function",
    );
  switch (parent.type) {
    case "Array":
    case "Binary":
    case "Template":
      return !isEnclosed() && goesOn(parent);
    case "Member":
      return /^(?:toString|concat|join)$/.test(keyName(parent) ?? "") && goesOn(parent);
    case "Call": {
      if (parent.callee === node || keyName(parent.callee) === "concat")
        return !isEnclosed() && goesOn(parent);
      const { kinds, things } = holdsOf(parent.callee);
      return !(kinds & FOREIGN) && things.every(({ kind }) => kind === "host");
    }
    case "Assign":
    case "Declare":
      return parent.target.type === "Store" && scopes.variable(parent.target.binding).reads.every(goesOn);
    default:
      return false;
  }
}

function textsOf(node: T.Node): string[] {
  return node.type === "Template" ? node.texts : node.type === "Literal" ? [String(node.value)] : [];
}

function isWrappedInCall(use: T.Node, scopes: Scopes): boolean {
  let top = use;
  for (let parent = scopes.parentOf(top); parent; parent = scopes.parentOf(top)) {
    const isToString =
      keyName(parent) === "toString" || (parent.type === "Call" && keyName(parent.callee) === "toString");
    const isJoining =
      parent.type === "Array" ||
      parent.type === "Template" ||
      (parent.type === "Call" && keyName(parent.callee) === "concat");
    if (!isToString && !isJoining && !(parent.type === "Binary" && parent.operator === "+")) break;
    top = parent;
  }
  return (
    top !== use &&
    contains(
      top,
      (node) => textsOf(node).some((text) => /^\s*\)\s*\(/.test(text)),
      (node) => node.type !== "Function",
    )
  );
}
