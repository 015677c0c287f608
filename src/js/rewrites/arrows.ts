import { holdsOf, hostNameOf, keyName, usesContext } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import { isWindowName } from "../analysis/window-names.ts";
import type { Draft } from "../draft.ts";
import type * as T from "../syntax/tree.ts";
import { contains, storesOf, walk } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** Turns a function or a method into an arrow, if it doesn't use `this` or `arguments` and is never called with `new`. */
export const arrows: Rewrite = {
  name: "arrows",
  apply(draft) {
    const { scopes } = draft;
    const constructsUnknown = mayConstructUnknown(draft);
    walk(draft.root, (node) => {
      if (
        node.type !== "Function" ||
        node.isGenerator ||
        node.self ||
        node.verbatim !== undefined ||
        !node.usage ||
        usesContext(node)
      )
        return;
      const parent = scopes.parentOf(node);
      if (node.params.flatMap(storesOf).some(({ binding }) => binding.named)) return;
      if (node.form === "function") {
        const mayBeConstructed = node.usage.constructed || (node.usage.escapes && constructsUnknown);
        if (
          !mayBeConstructed &&
          !(parent?.type === "Declare" && parent.kind === "function") &&
          draft.offer(node, true)
        )
          node.form = "arrow";
      } else if (
        parent?.type === "Property" &&
        parent.kind === "method" &&
        scopes.parentOf(parent)?.type === "Object" &&
        draft.offer(node, false)
      ) {
        parent.kind = "value";
        node.form = "arrow";
      }
    });
  },
};

/** Whether a function that has escaped might come back, or be used elsewhere, as a constructor. */
function mayConstructUnknown({ root, script }: Draft): boolean {
  const replaced = new Set<string | undefined>();
  walk(root, (node) => {
    if (node.type === "Store" && node.binding.free) replaced.add(node.binding.name);
    if (node.type === "Member" && node.use === "write") replaced.add(keyName(node));
  });
  const isUnknown = (node: T.Expression | undefined): boolean => {
    if (!node || !(holdsOf(node).kinds & V.FOREIGN)) return false;
    if (node.type === "Logical") return isUnknown(node.left) || isUnknown(node.right);
    const name =
      node.type === "Name" && node.binding.free && !node.binding.shared
        ? node.binding.name
        : node.type === "Member" && hostNameOf(node.object) === "window"
          ? keyName(node)
          : undefined;
    return name === undefined || !isWindowName(name) || replaced.has(name);
  };
  return (
    script.exposure.hasTraps ||
    script.exposure.words.has("new") ||
    script.exposure.anyGlobal ||
    contains(root, (node) => {
      if (node.type === "Call") return node.isNew && isUnknown(node.callee);
      if (node.type === "Binary") return node.operator === "instanceof" && isUnknown(node.right);
      if (keyName(node) === "species") return true;
      return node.type === "Class"
        ? isUnknown(node.parent)
        : node.type === "Member" && keyName(node) === "prototype" && isUnknown(node.object);
    })
  );
}
