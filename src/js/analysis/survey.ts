import type { Binding, FunctionNode, Node } from "../syntax/tree.ts";
import { replaceChildren, storesOf } from "../syntax/walk.ts";
import { hostMember } from "./host.ts";

/** What the flow analysis has to know about the whole text before it starts. */
export interface Survey {
  /** Every name that is read after a dot or in a pattern, and every free name that is read. */
  mentions: Set<string>;
  /** The globals that are read or written. */
  freeNames: Set<string>;
  /** Variables that start as `undefined`. */
  hoisted: Set<Binding>;
  written: Set<Binding>;
  /** Variables that are used as only a class is: after `new` or `instanceof`, or for a `prototype`. */
  classHolders: Set<Binding>;
  /** Variables that are called. */
  callees: Set<Binding>;
  /** The function that declares each variable, unless another assigns it. */
  soleWriters: Map<Binding, FunctionNode | undefined>;
  /** The program may define a `getContext`, meet an offscreen canvas's, or run code that we can't see. */
  hasOtherContexts: boolean;
  /** It may likewise give an object its own way to add or remove a listener. */
  hasOtherListening: boolean;
  /** A string looks like code that makes an accessor, or an object that converts itself. */
  hasTrapsInText: boolean;
  /** The program changes a built-in prototype, so no object of its own is beyond other code's reach. */
  patchesBuiltIns: boolean;
  /** The host's members that the program replaces, such as `Math.random`. The flow analysis finds them, and starts again. */
  patched: Set<string>;
}

/** Also wipes what an earlier analysis left on the tree, and numbers the functions. */
export function survey(root: FunctionNode): Survey {
  const result: Survey = {
    mentions: new Set(),
    freeNames: new Set(),
    hoisted: new Set(),
    written: new Set(),
    classHolders: new Set(),
    callees: new Set(),
    soleWriters: new Map(),
    hasOtherContexts: false,
    hasOtherListening: false,
    hasTrapsInText: false,
    patchesBuiltIns: false,
    patched: new Set(),
  };
  const borrowed = new Set<Node>();
  const calledKeys = new Set<Node>();
  const memberKeys = new Set<Node>();
  const { soleWriters } = result;
  let functions = 0;
  let owner = root;
  const noteWriter = (binding: Binding): void => {
    const isSole = !binding.free && (!soleWriters.has(binding) || soleWriters.get(binding) === owner);
    soleWriters.set(binding, isSole ? owner : undefined);
  };
  const visit = (node: Node): Node => {
    const outer = owner;
    if (node.type === "Member" && node.use === "call") calledKeys.add(node.key);
    const word = wordOf(node);
    if (word !== undefined && HINTS.test(word)) {
      const isOnlyCalled = calledKeys.has(node) || node.type === "Name";
      const isUnseen = UNSEEN_CODE.test(word);
      const isListening = word.endsWith("EventListener");
      result.hasOtherListening ||= isUnseen || (isListening && !isOnlyCalled);
      result.hasOtherContexts ||= !isListening && !(word === "getContext" && calledKeys.has(node));
    }
    if ((node.type === "Name" || node.type === "Store") && node.binding.free)
      result.freeNames.add(node.binding.name);
    const type = classIn(node);
    if (type?.type === "Name") result.classHolders.add(type.binding);
    if (node.type === "Call" && node.callee.type === "Name") result.callees.add(node.callee.binding);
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
        if (node.binding.free) result.mentions.add(node.binding.name);
        break;
      case "Store":
        if (node.binding.free && hostMember("window", node.binding.name))
          result.patched.add(`window.${node.binding.name}`);
        result.written.add(node.binding);
        noteWriter(node.binding);
        break;
      case "Literal":
      case "Template": {
        // As in `element["on" + type]`, or a list of handlers' names.
        const text = String(node.type === "Literal" ? node.value : node.texts[0]);
        if (text === "on" || (text.startsWith("on") && !memberKeys.has(node))) result.mentions.add(text);
        result.hasTrapsInText ||= TRAP_TEXT.test(node.type === "Literal" ? text : node.texts.join());
        break;
      }
      case "Declare":
      case "ForEach":
        if (node.kind === "var") for (const store of storesOf(node.target)) result.hoisted.add(store.binding);
        break;
      case "PatternProperty":
        if (node.key.type === "Literal") result.mentions.add(String(node.key.value));
        break;
      case "Member": {
        const key = node.key.type === "Literal" ? String(node.key.value) : "";
        memberKeys.add(node.key);
        if (node.use !== "write") result.mentions.add(key);
        if (node.use !== "write" && !key.startsWith("__define")) borrowed.add(node.object);
        const { object } = node;

        const isBuiltIn =
          object.type === "Name"
            ? object.binding.free && MODELLED_CLASSES.test(object.binding.name)
            : object.type === "Member" &&
              object.key.type === "Literal" &&
              object.key.value === "constructor" &&
              object.object.type !== "Keyword";
        if (key === "prototype" && isBuiltIn && !borrowed.has(node)) result.patchesBuiltIns = true;
        break;
      }
    }
    replaceChildren(node, visit);
    owner = outer;
    return node;
  };
  visit(root);
  return result;
}

const MODELLED_CLASSES = /^(?:Object|Array|Function|String|Number|Boolean|(?:Weak)?(?:Map|Set))$/;
const TRAP_TEXT = /(?:valueOf|toString|toPrimitive)[\]:(=]|\b[gs]et [\w$]+ ?\(|Proxy\(|definePropert\w+\(/;
const UNSEEN_CODE = /^(?:Proxy|eval|Function|script|import)$/;
const HINTS = new RegExp(
  `${UNSEEN_CODE.source}|^(?:getContext|OffscreenCanvas|transferControlToOffscreen|(?:on)?message|(?:add|remove)EventListener)$`,
);

function wordOf(node: Node): string | undefined {
  if (node.type === "Name" || node.type === "Store") return node.binding.name;
  if (node.type === "Keyword") return node.word;
  return node.type === "Literal" && typeof node.value === "string" ? node.value : undefined;
}

function classIn(node: Node): Node | undefined {
  if (node.type === "Call" && node.isNew) return node.callee;
  if (node.type === "Binary" && node.operator === "instanceof") return node.right;
  return node.type === "Member" && node.key.type === "Literal" && node.key.value === "prototype"
    ? node.object
    : undefined;
}
