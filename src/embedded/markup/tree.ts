import type { Element, Nodes, Parents } from "hast";

/** Elements that start a line of their own, unless a style says otherwise. */
export const BLOCK =
  /^(?:html|body|address|article|aside|blockquote|center|d[dlt]|details|dialog|dir|div|fieldset|figcaption|figure|footer|form|h[1-6r]|header|hgroup|legend|li|main|menu|nav|[ou]l|p|pre|section|summary|table|caption|col|colgroup|t(?:head|body|foot|[rdh]))$/;
/** Those that have no content and no end tag. */
export const EMPTY =
  /^(?:area|base|basefont|bgsound|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source|track|wbr)$/;

export interface Placed {
  element: Element;
  parent: Parents;
  /** Inside a template or the like, where a script doesn't run. */
  inert: boolean;
}

export function childrenOf(node: Parents): Parents {
  return node.type === "element" && node.content ? node.content : node;
}

/** Every element under a node, in document order. */
export function elementsOf(node: Parents, inert = false): Placed[] {
  const parent = childrenOf(node);
  return parent.children.flatMap((element): Placed[] => {
    if (element.type !== "element") return [];
    const hides = element.tagName === "template" || element.tagName === "noscript";
    return [{ element, parent, inert }, ...elementsOf(element, inert || hides)];
  });
}

export function textOf(element: Element): string {
  return element.children.map((child) => (child.type === "text" ? child.value : "")).join("");
}

export function attribute(element: Element, property: string): string | undefined {
  const value = element.properties[property];
  return value === undefined || value === null ? undefined : [value].flat().join(" ");
}

export function elementWith(tagName: string, text: string, properties: Element["properties"] = {}): Element {
  return { type: "element", tagName, properties, children: [{ type: "text", value: text }] };
}

/** Puts other elements, or none, in a node's place. */
export function replace(parent: Parents, node: Nodes, ...others: Element[]): void {
  const children: Nodes[] = parent.children;
  children.splice(children.indexOf(node), 1, ...others);
}
