// What a script does with its shaders' texts. Identifiers are matched by spelling alone:
// two variables that share one only make the answer more careful.
import type { AnyNode } from "acorn";
import { isName } from "../../../text/syntax.ts";

export function stringValue(node: AnyNode | null | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  return node?.type === "TemplateLiteral" && !node.expressions.length
    ? (node.quasis[0].value.cooked ?? undefined)
    : undefined;
}

/** Whether the script visibly makes another text out of the one in these literals. */
export function isEdited(literals: AnyNode[], nodes: AnyNode[]): boolean {
  const names: string[] = [];
  const isText = (node?: AnyNode | null): boolean =>
    !!node && (literals.includes(node) || isName(node, ...names));
  for (const node of nodes) {
    const [target, value] =
      node.type === "VariableDeclarator"
        ? [node.id, node.init]
        : node.type === "AssignmentExpression"
          ? [node.left, node.right]
          : [];
    if (target?.type === "Identifier" && isText(value)) names.push(target.name);
  }
  return nodes.some((node) => {
    if (node.type === "BinaryExpression" || node.type === "AssignmentExpression") {
      return node.operator.startsWith("+") && (isText(node.left) || isText(node.right));
    }
    if (node.type === "TemplateLiteral") return node.expressions.some(isText);
    return node.type === "MemberExpression" && isText(node.object) && !isName(node.property, "trim");
  });
}
