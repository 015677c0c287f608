// How the program uses a function whose name or text it looks at.
import type * as T from "../syntax/tree.ts";
import { contains } from "../syntax/walk.ts";
import { keyName, stringOf } from "./queries.ts";
import type { Scopes } from "./scopes.ts";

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
  return (
    node.type === "Function" &&
    uses.some((use) => isWrappedInCall(use, scopes)) &&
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
  const texts = (node: T.Node): string[] =>
    node.type === "Template" ? node.texts : node.type === "Literal" ? [String(node.value)] : [];
  return (
    top !== use &&
    contains(
      top,
      (node) => texts(node).some((text) => /^\s*\)\s*\(/.test(text)),
      (node) => node.type !== "Function",
    )
  );
}
