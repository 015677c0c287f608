import type { AnyNode } from "acorn";
import { applyEdits, type Edit } from "../../text/edit.ts";
import { InputError } from "../../text/input-error.ts";
import { isName, type Parsed, parseAs } from "../../text/syntax.ts";
import { LOOP_GUARD } from "../frame/names.ts";

const LOOP = /^(For|ForIn|ForOf|While|DoWhile)Statement$/;

/**
 * Makes every loop call the frame's guard, also in a string that is run as code. A loop's number is 1 + its offset,
 * or `within` for those of a string.
 */
export function guardLoops(parsed: Parsed, within?: number): Parsed {
  // A label has to stay next to its loop, for `continue`.
  const labelOf = new Map<AnyNode, AnyNode>();
  for (const node of parsed.nodes) if (node.type === "LabeledStatement") labelOf.set(node.body, node);
  const withLabels = (node: AnyNode): AnyNode => {
    const label = labelOf.get(node);
    return label ? withLabels(label) : node;
  };

  const closings: Edit[] = [];
  const others: Edit[] = [];
  const wrap = ({ start, end }: AnyNode, number: number): void => {
    others.push({ start, end: start, text: `{${LOOP_GUARD}(${number});` });
    closings.push({ start: end, end, text: "}" });
  };
  for (const node of parsed.nodes) {
    const number = within ?? node.start + 1;
    if (LOOP.test(node.type) && "body" in node) {
      wrap(withLabels(node), -number);
      wrap(node.body as AnyNode, number);
    } else if (node.type === "CallExpression" || node.type === "NewExpression") {
      const callee = node.callee.type === "MemberExpression" ? node.callee.property : node.callee;
      const isFunction = isName(callee, "Function");
      if (!isFunction && !isName(callee, "eval", "setTimeout", "setInterval")) continue;
      const argument = node.arguments.at(isFunction ? -1 : 0);
      const guarded = argument && guardString(argument, number, isFunction);
      if (guarded) others.push({ start: argument.start, end: argument.end, text: JSON.stringify(guarded) });
    }
  }
  return applyEdits(parsed, [...closings, ...others]);
}

function guardString(node: AnyNode, number: number, isBody: boolean): string | undefined {
  const isPlainTemplate = node.type === "TemplateLiteral" && node.expressions.length === 0;
  const text = node.type === "Literal" ? node.value : isPlainTemplate && node.quasis[0].value.cooked;
  if (typeof text !== "string") return undefined;
  const [before, after] = isBody ? ["(function(){", "\n})"] : ["", ""];
  try {
    const { code } = guardLoops(
      parseAs(before + text + after, ["script"], () => undefined),
      number,
    );
    return code.slice(before.length, code.length - after.length);
  } catch (error) {
    // It will fail as it runs, which is where the author should see it.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
