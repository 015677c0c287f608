import * as make from "../../src/js/syntax/make.ts";
import type * as T from "../../src/js/syntax/tree.ts";
import { isExpression, replaceChildren } from "../../src/js/syntax/walk.ts";

/** The global that an instrumented program calls, as `PROBE(index, value)`. It has to give the value back. */
export const PROBE = "$probe";

export interface Probe {
  node: T.Expression;
  /** A `value` is what the node gave, a `literal` is an object that it made, and an `entry` starts a function's body. */
  sees: "value" | "literal" | "entry";
}

const LITERALS = new Set<T.Node["type"]>(["Object", "Array", "Function", "Class"]);

/** Changes the tree so that it reports every value that it can without changing its meaning. */
export function instrument(root: T.FunctionNode): Probe[] {
  const probes: Probe[] = [];
  const callee = { ...make.binding(PROBE, 0), free: true };
  const report = (probe: Probe, ...value: T.Expression[]): T.Call =>
    make.call(make.name(callee, 0), [make.literal(probes.push(probe) - 1, 0), ...value], probe.node.at);

  /** A declared function is no expression, so it is reported at the start of its block. */
  const reportDeclared = ({ body }: T.Block): T.Statement[] => {
    const declared = new Map<T.Binding, T.Expression>();
    for (const item of body)
      if (item.type === "Declare" && item.kind === "function" && item.target.type === "Store" && item.value)
        declared.set(item.target.binding, item.value);
    return [...declared].map(([binding, node]) =>
      make.statement(report({ node, sees: "literal" }, make.name(binding, node.at))),
    );
  };

  const visit = (parent: T.Node, isLink: boolean): void => {
    // The text of such a function is read, or run where there is no probe.
    if (("verbatim" in parent && parent.verbatim !== undefined) || ("portable" in parent && parent.portable))
      return;
    replaceChildren(parent, (node) => {
      const continuesChain = parent.type === "Chain" || (isLink && node === linkBefore(parent));
      visit(node, continuesChain);
      if (node.type === "Block" && parent.type !== "Case") node.body.unshift(...reportDeclared(node));
      if (!isExpression(node) || (continuesChain && linkBefore(node)) || !mayBeWrapped(node, parent))
        return node;
      return report({ node, sees: LITERALS.has(node.type) ? "literal" : "value" }, node);
    });
    if (parent.type === "Function" && parent.form !== "field")
      parent.body.body.unshift(make.statement(report({ node: parent, sees: "entry" })));
  };
  visit(root, false);
  return probes;
}

function linkBefore(node: T.Node): T.Node | undefined {
  if (node.type === "Member") return node.object;
  return node.type === "Call" ? node.callee : undefined;
}

/** False where the node is no value, or means more than its value. */
function mayBeWrapped(node: T.Expression, parent: T.Node): boolean {
  if (parent.type === "Delete" || (parent.type === "Declare" && parent.kind === "function")) return false;
  if (parent.type === "Property" && node === parent.value && !/^(?:value|prototype)$/.test(parent.kind))
    return false;
  switch (node.type) {
    case "Spread":
    case "Hole":
    case "Private":
      return false;
    case "Keyword":
      return node.word !== "super" && node.word !== "import";
    case "Literal":
      return !("key" in parent && parent.key === node);
    case "Member":
      return node.use === "read";
    case "Chain":
      return node.value.type !== "Member" || node.value.use === "read";
    case "Name":
      if (parent.type === "Unary" && parent.operator === "typeof") return !node.binding.free;
      return !(isCallee(node, parent) && (node.binding.dynamic || node.binding.name === "eval"));
    default:
      return true;
  }
}

function isCallee(node: T.Node, parent: T.Node): boolean {
  return (
    (parent.type === "Call" && parent.callee === node) || (parent.type === "Template" && parent.tag === node)
  );
}
