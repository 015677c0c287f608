import { keyName } from "../../analysis/queries.ts";
import type * as T from "../../syntax/tree.ts";

export const SIDES = ["width", "height"];

export function isSide(node: T.Node, canvas: T.Binding, side: string): boolean {
  return (
    node.type === "Member" &&
    keyName(node) === side &&
    node.object.type === "Name" &&
    node.object.binding === canvas
  );
}
