// Whether a program may read a global before it has given it a value.
import type { Binding, FunctionNode, Node, Target } from "../../js/syntax/tree.ts";
import { contains, eachChild, storesOf, walk } from "../../js/syntax/walk.ts";

/** A `write` is sure to happen, and a `read` may come before any. */
type Use = "read" | "write" | undefined;

/** The variable that a function is put in, if nothing else is done with it. */
function namedFunction(node: Node): [Binding, FunctionNode] | undefined {
  const holder = node.type === "Expression" ? node.value : node;
  if (holder.type !== "Declare" && (holder.type !== "Assign" || holder === node)) return undefined;
  const { target, value } = holder;
  return target.type === "Store" && value?.type === "Function" ? [target.binding, value] : undefined;
}

/** Follows the code in the order that it runs. Writes before the offset `from` don't count. */
export function mayReadFirst(root: FunctionNode, variable: Binding, from: number): boolean {
  const named: [Binding, FunctionNode][] = [];
  walk(root, (node) => {
    const found = namedFunction(node);
    if (found) named.push(found);
  });
  const entered = new Set<FunctionNode>();

  function inTurn(...nodes: (Node | undefined)[]): Use {
    for (const node of nodes) {
      const use = node && useIn(node);
      if (use) return use;
    }
    return undefined;
  }

  const perhaps = (...nodes: (Node | undefined)[]): Use => (inTurn(...nodes) === "read" ? "read" : undefined);

  function enter(called: FunctionNode): Use {
    if (entered.has(called)) return undefined;
    entered.add(called);
    return perhaps(...called.params, called.body);
  }

  function assigning(target: Target, value: Node | undefined): Use {
    if (target.type === "Member") return inTurn(target, value);
    const writes = target.at >= from && storesOf(target).some(({ binding }) => binding === variable);
    const reads = contains(target, (part) => part.type === "Name" && useIn(part) === "read");
    return inTurn(value) ?? (reads ? "read" : writes ? "write" : undefined);
  }

  function useIn(node: Node): Use {
    const held = namedFunction(node);
    if (held) return held[0] === variable && node.at >= from ? "write" : undefined;
    const children: Node[] = [];
    eachChild(node, (child) => children.push(child));
    switch (node.type) {
      case "Name":
      case "Store":
        if (node.binding === variable) return "read";
        return named.some(([binding, value]) => binding === node.binding && enter(value))
          ? "read"
          : undefined;
      case "Function":
        return enter(node);
      case "Assign":
        if (node.operator === "") return assigning(node.target, node.value);
        return inTurn(node.target) ?? perhaps(node.value);
      case "Declare":
        return node.value && assigning(node.target, node.value);
      case "ForEach":
        return (
          inTurn(node.subject) ??
          ((assigning(node.target, undefined) ?? inTurn(node.body)) === "read" ? "read" : undefined)
        );
      case "For": {
        const jumps = contains(node.body, ({ type }) => type === "Jump");
        return (
          inTurn(...node.init, node.test) ??
          (jumps ? (perhaps(node.body) ?? perhaps(node.update)) : perhaps(node.body, node.update))
        );
      }
      case "If":
      case "Conditional":
      case "Logical":
      case "Switch":
        return (
          inTurn(children[0]) ??
          children
            .slice(1)
            .map((child) => perhaps(child))
            .find(Boolean)
        );
      case "Chain":
      case "DoWhile":
      case "Labelled":
      case "Try":
        return children.map((child) => perhaps(child)).find(Boolean);
      default:
        return inTurn(...children);
    }
  }

  const use = useIn(root.body);
  // Whatever is left may be called once the script has run, as a handler or by another script.
  return use ? use === "read" : named.some(([, value]) => enter(value));
}
