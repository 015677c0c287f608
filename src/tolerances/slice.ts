import type { AnyNode } from "acorn";
import type { Outline } from "../js/syntax/outline.ts";
import { InputError } from "../text/input-error.ts";
import { isInside } from "../text/syntax.ts";

/** The language's own globals that give the same at every run. */
const PURE_GLOBALS =
  /^(?:Math|Number|String|Boolean|BigInt|Symbol|Array|Object|JSON|Map|Set|RegExp|\w*Error|(?:Uint|Int|Float)\d+(?:Clamped)?Array|ArrayBuffer|DataView|NaN|Infinity|isNaN|isFinite|parseInt|parseFloat|(?:en|de)codeURI(?:Component)?|(?:un)?escape|btoa|atob)$/;

/** An expression with all the definitions that it needs, which can run by themselves. */
export interface Slice {
  call: AnyNode;
  /** In the order of the code. */
  definitions: AnyNode[];
}

/** Follows the names in a call's arguments. One that is not known at build time is a located error. */
export function sliceOf(call: AnyNode, what: string, outline: Outline): Slice {
  const parts = new Set<AnyNode>([call]);
  for (const part of parts) {
    for (const { node, binding, isWrite } of outline.mentionsIn(part)) {
      if (!binding.free && binding.at >= part.start && binding.at < part.end) continue;
      if (binding.free && !isWrite && PURE_GLOBALS.test(binding.name)) continue;
      const definition = binding.free ? undefined : outline.definitionOf(binding);
      if (!definition || !isInside(call, outline.blockOf(definition))) {
        const reason = binding.free ? "is the browser's" : "is not a constant";
        const message = `${what} is worked out at build time, but \`${node.name}\` ${reason}.`;
        throw new InputError(message, outline.parsed.locate(node.start));
      }
      parts.add(definition);
    }
  }
  parts.delete(call);
  return { call, definitions: [...parts].sort((one, other) => one.start - other.start) };
}

/** The body of a function that returns `result`. Each constant is passed to `guard` once it has its value. */
export function bodyOf({ definitions }: Slice, result: string, guard: string, outline: Outline): string {
  const { code } = outline.parsed;
  const textOf = (node: AnyNode): string => {
    const text = code.slice(node.start, node.end);
    if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration")
      return `${text};${guard}(${node.id?.name},"${node.id?.name}",false);`;
    if (node.type !== "VariableDeclarator") return text;
    const calls = outline.parsed.nodes.filter((inner) => CALLS.test(inner.type) && isInside(inner, node));
    const isCalled = calls.some((inner) => !isInFunctionOf(inner, node, outline));
    const names = outline.mentionsIn(node.id).map(({ binding }) => binding.name);
    // The bundler's enums read their own `var`.
    const keyword = outline
      .mentionsIn(node.init as AnyNode)
      .some(({ binding }) => binding.at === node.id.start)
      ? "var"
      : "const";
    return `${keyword} ${text};${names.map((name) => `${guard}(${name},"${name}",${isCalled});`).join("")}`;
  };
  // The blocks all hold the call, so they nest, and a name means here what it did there.
  const blocks = [...new Set(definitions.map((node) => outline.blockOf(node)))].sort(
    (one, other) => one.start - other.start || other.end - one.end,
  );
  const openings = blocks.map((block) => {
    const own = definitions.filter((node) => outline.blockOf(node) === block);
    return `{${own.map(textOf).join("\n")}\n`;
  });
  return `${openings.join("")}return ${result}${"}".repeat(blocks.length)}`;
}

const CALLS = /^(?:Call|New|TaggedTemplate)Expression$/;

function isInFunctionOf(node: AnyNode, definition: AnyNode, outline: Outline): boolean {
  for (let outer = outline.parentOf(node); outer && outer !== definition; outer = outline.parentOf(outer))
    if (outer.type.includes("Function")) return true;
  return false;
}
