// Whether a program takes one of its strings apart, or makes another of it.
import type * as T from "../../syntax/tree.ts";
import { contains } from "../../syntax/walk.ts";
import { hasMember, isBrowsers, type Member } from "../host/interfaces.ts";
import { OUTSIDE } from "../texts.ts";
import * as V from "../value.ts";
import { argumentsIn, calleeOf, heldBy, type MemberUses } from "./members.ts";

export type Carries = (value: V.Value) => boolean;

/** Whether a value may be this literal or be made of it, leaving aside what has escaped. */
export function carrierOf({ flow }: MemberUses, text: string): Carries {
  const bit = flow.sources.literal(text).texts.sources;
  return ({ texts }) => (texts.exact ? texts.exact.includes(text) : (texts.sources & bit) !== 0n);
}

export const isUnknownText: Carries = ({ texts }) => (texts.sources & OUTSIDE) !== 0n;

/** The built-ins that only keep or hand on what they are given, unless they make a string of it. */
const KEEPERS = /^(?:array|Array|map|set|iterator|promise|Promise|function|Object)$/;
const keeps = ({ owner, key }: Member): boolean =>
  KEEPERS.test(owner) && key !== "join" && key !== "toString";

const isTrim = (key: string): boolean => /^trim(?:Start|End)?$/.test(key);

/** The host's functions that a call may run, through `call` and `apply` too. */
export function builtInsOf(call: T.Call | T.Template): Member[] {
  const callee = calleeOf(call);
  if (!callee) return [];
  const selves = callee.type === "Member" ? heldBy(callee.object).things : [];
  return [...heldBy(callee).things, ...selves].flatMap(({ member }) => member ?? []);
}

/** Whether the operation looks into such a string, or makes another of it. Trimming changes nothing that counts. */
export function edits(node: T.Node, carries: Carries, { parents }: MemberUses): boolean {
  const holds = (operand: T.Node): boolean => carries(heldBy(operand));
  // An array gives its elements' texts to the result, which an operand doesn't show.
  const joins = (...operands: T.Node[]): boolean => holds(node) || operands.some(holds);
  const parent = parents.get(node);
  const isIterated = parent?.type === "Spread" || (parent?.type === "ForEach" && parent.subject === node);
  if (isIterated && holds(node)) return true;
  switch (node.type) {
    case "Binary":
      return node.operator === "+" && joins(node.left, node.right);
    case "Assign":
      return node.operator === "+" && joins(node.value);
    case "ArrayPattern":
    case "ObjectPattern":
      return holds(node);
    case "Member": {
      const isOfString = (key: string): boolean => hasMember("string", key) && !isTrim(key);
      const key = heldBy(node.key);
      // An unknown list may hold any unknown string.
      if (heldBy(node.object).things.some(({ escaped }) => escaped) || heldBy(node.object).kinds & V.FOREIGN)
        if (key.texts.exact?.includes("join") && carries(V.ANY_STRING)) return true;
      return holds(node.object) && (key.kinds !== V.STRING || (key.texts.exact?.some(isOfString) ?? true));
    }
    case "Template":
    case "Call": {
      if (!calleeOf(node)) return joins(...argumentsIn(node));
      const reads = (member: Member): boolean =>
        !isBrowsers(member.owner) && !keeps(member) && !isTrim(member.key);
      return builtInsOf(node).some(reads) && joins(...argumentsIn(node));
    }
    default:
      return false;
  }
}

/** Whether all that becomes of the node's value is a message in the console, or with `mayBeCaught` that of an error. */
export function isOnlyReported(node: T.Node, uses: MemberUses, mayBeCaught = false): boolean {
  const parent = uses.parents.get(node);
  switch (parent?.type) {
    case "Exit":
      return parent.word === "throw"
        ? mayBeCaught || !uses.flow.findings.handlesErrors
        : isResultReported(parent, uses, mayBeCaught);
    case "Binary":
    case "Logical":
    case "Conditional":
    case "Member":
      return isOnlyReported(parent, uses, mayBeCaught);
    case "Template":
    case "Call":
      return logs(parent) || (passesOn(parent) && isOnlyReported(parent, uses, mayBeCaught));
    default:
      return false;
  }
}

/** Follows a callback that is one expression, as in `lines.map((line, at) => at + line)`. */
function isResultReported(exit: T.Exit, uses: MemberUses, mayBeCaught: boolean): boolean {
  const block = uses.parents.get(exit);
  const owner = block && uses.parents.get(block);
  return owner?.type === "Function" && isOnlyReported(owner, uses, mayBeCaught);
}

export function logs(call: T.Call | T.Template): boolean {
  const { kinds, things } = heldBy(calleeOf(call) ?? call);
  return kinds === 0 && things.length > 0 && things.every(({ member }) => member?.owner === "console");
}

/** The solver has no model of the classes of errors. */
function isErrorClass(node: T.Expression): boolean {
  if (node.type !== "Name") return false;
  const { name, free, shared } = node.binding;
  return free && !shared && /^(?:Type|Range|Syntax)?Error$/.test(name);
}

/** Whether a call gives what it is given to nothing but its result: a template, an error, or a method of a string or a list. */
function passesOn(call: T.Call | T.Template): boolean {
  const callee = calleeOf(call);
  if (!callee || isErrorClass(callee)) return true;
  const { kinds, things } = heldBy(callee);
  const isPlain = things.every(({ hostName }) => /^string\.|^array\.(?:map|join|slice)$/.test(hostName));
  const mayAct = (argument: T.Node): boolean =>
    argument.type === "Function"
      ? contains(argument, ({ type }) => type === "Call" || type === "Assign")
      : V.mayBeCallable(heldBy(argument));
  return !(kinds & V.FOREIGN) && isPlain && !argumentsIn(call).some(mayAct);
}
