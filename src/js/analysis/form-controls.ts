// A form gives its controls by their names, ahead of any member: `form.volume` may be an element.
import type * as T from "../syntax/tree.ts";
import { walk } from "../syntax/walk.ts";
import { wordsOf } from "./texts.ts";

/** The names that a control may have. A form and its controls can only be made of the markup and the program's strings. */
export function controlNames(root: T.FunctionNode, inPage: readonly string[]): Set<string> {
  const texts = [...inPage];
  const keys = new Set<T.Node>();
  walk(root, (node) => {
    if (node.type === "Template") texts.push(...node.texts);
    if ("key" in node) keys.add(node.key);
    if (node.type === "Literal" && typeof node.value === "string" && !keys.has(node)) texts.push(node.value);
  });
  const words = new Set(texts.flatMap(wordsOf));
  return [...words].some((word) => word.toLowerCase() === "form") ? words : new Set();
}
