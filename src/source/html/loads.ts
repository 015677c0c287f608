// The places at which code gives the browser an address.
import type { AnyNode } from "acorn";
import type { Thread } from "../../embedded/script/threads.ts";
import { isName, plainText } from "../../text/syntax.ts";

/**
 * What the browser does with a file. `shown` is an element's `src`, `read` a request whose answer the code reads, and
 * `linked` an `href`. A `named` file has to keep an address of its own, as a page to go to or a service worker does.
 * Of a `listed` one it is only known that the page may want it.
 */
export type Use = "shown" | "read" | "worker" | "linked" | "named" | "manifest" | "listed";

export interface Load {
  address: AnyNode;
  use: Use;
  /** False where the same syntax often has nothing to do with a file, such as `{ src }`. */
  isSure: boolean;
  /** How a worker or a worklet runs it, if that is written out. */
  thread?: Thread;
}

const PROPERTIES: Record<string, Use | undefined> = {
  src: "shown",
  srcset: "shown",
  poster: "shown",
  href: "linked",
  "xlink:href": "linked",
  baseVal: "linked",
  data: "linked",
  location: "named",
};

/** By the name of what is called: the use of its first argument, and whether that is sure. */
const CALLS: Record<string, [Use, boolean] | undefined> = {
  Audio: ["shown", true],
  fetch: ["read", true],
  Request: ["read", true],
  Worker: ["worker", true],
  SharedWorker: ["worker", true],
  addModule: ["worker", true],
  addAll: ["named", false],
  register: ["named", false],
};

const lookUp = <Value>(table: Record<string, Value>, name: string | undefined): Value | undefined =>
  name !== undefined && Object.hasOwn(table, name) ? table[name] : undefined;

/** The name of a variable, a member or a property, if it is written out. */
export function nameOf(node: AnyNode): string | undefined {
  if (node.type === "Identifier") return node.name;
  if (!("computed" in node)) return undefined;
  const key = node.type === "MemberExpression" ? node.property : node.key;
  return key.type === "Identifier" && !node.computed ? key.name : plainText(key);
}

/** Sees through `new URL(name, base)` and its `href`, also after the `"" +` that Vite writes. */
export function nameIn(address: AnyNode): AnyNode {
  if (address.type === "BinaryExpression" && address.operator === "+" && plainText(address.left) === "") {
    const name = nameIn(address.right);
    return name === address.right ? address : name;
  }
  const made = address.type === "MemberExpression" && nameOf(address) === "href" ? address.object : address;
  return (made.type === "NewExpression" && isName(made.callee, "URL") && made.arguments[0]) || address;
}

function loadsOfCall(callee: AnyNode, given: AnyNode[]): [AnyNode | undefined, Use | undefined, boolean][] {
  const name = nameOf(callee);
  const owner = callee.type === "MemberExpression" ? nameOf(callee.object) : undefined;
  const [first, second] = given;
  if (name === "importScripts") return given.map((address) => [address, "named", true]);
  if (name === "register" && owner === "serviceWorker") return [[first, "named", true]];
  if (owner === "location") return name === "assign" || name === "replace" ? [[first, "named", false]] : [];
  if (name === "open") {
    const opensWindow = callee.type === "Identifier" || owner === "window";
    const isRequest = first && /^(get|post|head)$/i.test(plainText(first) ?? "");
    return opensWindow ? [[first, "named", false]] : [[second, "read", Boolean(isRequest)]];
  }
  if (name === "setAttribute" || name === "setAttributeNS") {
    const [attribute, value] = given.slice(name === "setAttribute" ? 0 : 1);
    const text = attribute && plainText(attribute);
    return [[value, text === undefined ? "linked" : lookUp(PROPERTIES, text), text === "src"]];
  }
  const [use, isSure = false] = lookUp(CALLS, name) ?? [];
  return [[first, use, isSure]];
}

function candidatesOf(node: AnyNode): [AnyNode | undefined, Use | undefined, boolean][] {
  if (node.type === "CallExpression" || node.type === "NewExpression")
    return loadsOfCall(node.callee, node.arguments);
  if (node.type === "ImportExpression") return [[node.source, "worker", true]];
  if ("source" in node) return [[node.source ?? undefined, "named", true]];
  if (node.type === "ObjectExpression") {
    return node.properties.map((property) =>
      property.type === "Property" && /^(src|href|poster)$/.test(nameOf(property) ?? "")
        ? [property.value, lookUp(PROPERTIES, nameOf(property)), false]
        : [undefined, undefined, false],
    );
  }
  if (node.type !== "AssignmentExpression" || node.operator === "+=") return [];
  const name = nameOf(node.left);
  if (node.left.type !== "MemberExpression") return name === "location" ? [[node.right, "named", false]] : [];
  const use = nameOf(node.left.object) === "location" && name === "href" ? "named" : lookUp(PROPERTIES, name);
  // Far more often than an object's address, `data` is just data.
  return name === "data" && plainText(node.right) === undefined ? [] : [[node.right, use, use === "shown"]];
}

function threadOf(node: AnyNode): Thread | undefined {
  if (node.type !== "CallExpression" && node.type !== "NewExpression") return undefined;
  const [, options] = node.arguments;
  if (nameOf(node.callee) === "addModule") return "worklet";
  if (!options) return "worker";
  const [only, other] = options.type === "ObjectExpression" ? options.properties : [];
  const isModule = only?.type === "Property" && nameOf(only) === "type" && plainText(only.value) === "module";
  return isModule && !other ? "module worker" : undefined;
}

export function loadsIn(nodes: AnyNode[]): Load[] {
  return nodes
    .flatMap((node) =>
      candidatesOf(node).flatMap(([address, use, isSure]) =>
        address && use
          ? [{ address: nameIn(address), use, isSure, thread: use === "worker" ? threadOf(node) : undefined }]
          : [],
      ),
    )
    .filter(({ address }) => !/Function|Object|Class/.test(address.type));
}

/** What comes just before an address in markup or in a style. */
export const BEFORE_ADDRESS = String.raw`(?<=(\burl\(|\b(?:src|srcset|poster|href)=)\\?["']?)`;

export const useAfter = (opening: string): Use => (opening === "href=" ? "linked" : "shown");

/** How code gets an address back from the browser, where it would meet a `data:` URL in the place of a name. */
export function readsBack(node: AnyNode): boolean {
  if (node.type === "MemberExpression") return /^(src|currentSrc)$/.test(nameOf(node) ?? "");
  if (node.type !== "CallExpression" || nameOf(node.callee) !== "getAttribute") return false;
  return node.arguments.length > 0 && /^(src|poster)$/.test(plainText(node.arguments[0]) ?? "");
}
