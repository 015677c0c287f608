// What a program does that matters if it stands in a handler.
import { areRelated, hasMember } from "../host/interfaces.ts";
import type { MemberUses } from "./members.ts";
import { CHILDREN } from "./page-places.ts";

/** Whether it may run its own load handler again: by calling it, by an event of its own, or in a copy of its element. */
export function mayRestart(uses: MemberUses): boolean {
  return (
    uses.of("EventTarget", ["onload", "dispatchEvent"]).length > 0 ||
    uses.of("Node", ["cloneNode", "importNode"]).length > 0
  );
}

/** Whether it could meet its own element or attribute inside any other element. */
export function looksInsideElements(uses: MemberUses): boolean {
  const members = [...CHILDREN, "hasAttribute", "hasAttributes", "getAttributeNames", "open"];
  return uses.of("Node", members).length > 0;
}

/** The properties that it may add to a node, where a handler's code would find them by their bare names. */
export function addedToNodes(uses: MemberUses): string[] | "any" {
  const names = new Set<string>();
  for (const { types, isForeign, key, value } of uses.all) {
    const nodes = types.filter((type) => areRelated(type, "Node"));
    if (!value || (nodes.length === 0 && !isForeign)) continue;
    if (nodes.length > 0 && !key.exact) return "any";
    for (const name of uses.namesIn(key)) if (!hasMember("Node", name)) names.add(name);
  }
  return [...names];
}
