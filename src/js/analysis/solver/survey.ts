import type { Binding, FunctionNode, Node } from "../../syntax/tree.ts";
import { replaceChildren, storesOf } from "../../syntax/walk.ts";
import { hasMember } from "../host/interfaces.ts";

/** What the flow analysis has to know about the whole text before it starts. */
export interface Survey {
  handlers: FunctionNode[];
  /** The names that the program gives to properties, by assigning or defining them. */
  ownKeys: Set<string>;
  /** The globals that it assigns without declaring them. */
  assignedGlobals: Set<string>;
  /** Variables that start as `undefined`. */
  hoisted: Set<Binding>;
  written: Set<Binding>;
  /** The places whose values are called, as `placeOf` names them. */
  callees: Set<Binding | string | undefined>;
  /** The function that declares each variable, unless another assigns it. */
  soleWriters: Map<Binding, FunctionNode | undefined>;
  readsArguments: boolean;
  /** A regular expression has named groups, or is made from a string. */
  mayNameGroups: boolean;
  /** In nodes. */
  size: number;
}

/** A variable, a property that is no method of arrays, or an element of either. */
export function placeOf(node: Node): Binding | string | undefined {
  if (node.type === "Name") return node.binding;
  if (node.type !== "Member") return undefined;
  if (node.key.type === "Literal")
    return hasMember("array", String(node.key.value)) ? undefined : `.${node.key.value}`;
  const { object } = node;
  if (object.type === "Name") return `${object.binding.name}[]`;
  return object.type === "Member" && object.key.type === "Literal" ? `.${object.key.value}[]` : undefined;
}

/** Also wipes what an earlier analysis left on the tree, and numbers the functions. */
export function survey(root: FunctionNode, handlers: FunctionNode[]): Survey {
  const result: Survey = {
    handlers,
    ownKeys: new Set(),
    assignedGlobals: new Set(),
    hoisted: new Set(),
    written: new Set(),
    callees: new Set(),
    soleWriters: new Map(),
    readsArguments: false,
    mayNameGroups: false,
    size: 0,
  };
  const { soleWriters } = result;
  let functions = 0;
  let owner = root;
  const noteWriter = (binding: Binding): void => {
    const isSole = !binding.free && (!soleWriters.has(binding) || soleWriters.get(binding) === owner);
    soleWriters.set(binding, isSole ? owner : undefined);
  };
  const visit = (node: Node): Node => {
    const outer = owner;
    result.size++;
    if ("holds" in node) node.holds = undefined;
    if ("act" in node) node.act = undefined;
    switch (node.type) {
      case "Function":
        node.id = functions++;
        node.usage = undefined;
        owner = node;
        break;
      case "Block":
        node.slots.forEach(noteWriter);
        break;
      case "Name":
        result.readsArguments ||= node.binding.name === "arguments" || node.binding.name === "eval";
        result.mayNameGroups ||= node.binding.name === "RegExp";
        break;
      case "RegExp":
        result.mayNameGroups ||= node.pattern.includes("(?<");
        break;
      case "Call":
        result.callees.add(placeOf(node.callee));
        break;
      case "Store":
        if (node.binding.free) result.assignedGlobals.add(node.binding.name);
        result.written.add(node.binding.outer ?? node.binding);
        noteWriter(node.binding);
        break;
      case "Declare":
      case "ForEach":
        if (node.kind === "var")
          for (const { binding } of storesOf(node.target)) result.hoisted.add(binding.outer ?? binding);
        break;
      case "Property":
      case "Member":
        if (node.key.type === "Literal" && (node.type === "Property" || node.use === "write"))
          result.ownKeys.add(String(node.key.value));
        break;
    }
    replaceChildren(node, visit);
    owner = outer;
    return node;
  };
  for (const code of [root, ...handlers]) visit(code);
  return result;
}
