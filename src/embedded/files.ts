// The texts that a script makes files of, and where those files go.
import { keyName, stringOf, usesArguments } from "../js/analysis/queries.ts";
import type { Sink } from "../js/analysis/strings/shape.ts";
import { heldBy, type MemberUses } from "../js/analysis/uses/members.ts";
import { FOREIGN } from "../js/analysis/value.ts";
import type * as T from "../js/syntax/tree.ts";

export const isCall = (node: T.Node | undefined): node is T.Call => node?.type === "Call";

/** The name of the browser's function that is called, if it can be none of the program's. */
export function builtInAt({ callee }: T.Call, { flow }: MemberUses): string | undefined {
  if (heldBy(callee).things.some(({ kind }) => kind !== "host")) return undefined;
  if (callee.type === "Name")
    return callee.binding.free && !flow.survey.written.has(callee.binding) ? callee.binding.name : undefined;
  const key = keyName(callee);
  return flow.things.some(({ kind, fields }) => kind !== "host" && fields.get(key ?? "")?.isPresent)
    ? undefined
    : key;
}

/** The nodes that a blob or an address goes on to. Undefined where it goes anywhere else than towards an end. */
function onwardsFrom(node: T.Node, uses: MemberUses): T.Node[] | undefined {
  const parent = uses.parents.get(node);
  switch (parent?.type) {
    case "Expression":
      return [];
    case "Conditional":
      return parent.test === node ? [] : [parent];
    case "Sequence":
      return parent.items.at(-1) === node ? [parent] : [];
    case "Declare":
    case "Assign": {
      const reads = parent.target.type === "Store" ? uses.readsOf(parent.target) : undefined;
      if (parent.type === "Declare") return reads;
      return reads && parent.operator === "" ? [...reads, parent] : undefined;
    }
    case "Exit": {
      let owner: T.Node | undefined = parent;
      while (owner && owner.type !== "Function") owner = uses.parents.get(owner);
      const isPlain =
        owner?.type === "Function" && !owner.isAsync && !owner.isGenerator && parent.word === "return";
      // A built-in that calls it back would get the result.
      const mentions = uses.nodes.filter((one) =>
        heldBy(one).things.some(({ code }) => code?.node === owner),
      );
      const calls = mentions.map((one) => uses.parents.get(one));
      const isOnlyCalled = calls.every((call, index) =>
        isCall(call)
          ? call.callee === mentions[index]
          : /^(?:Declare|Assign|Expression|Property)$/.test(call?.type ?? ""),
      );
      return isPlain && isOnlyCalled && !(owner as T.FunctionNode).usage?.escapes
        ? calls.filter(isCall)
        : undefined;
    }
    case "Call":
      return givenTo(parent, parent.args.indexOf(node as T.Expression), uses);
    default:
      return undefined;
  }
}

function givenTo(call: T.Call, index: number, uses: MemberUses): T.Node[] | undefined {
  if (index < 0 || call.args.some(({ type }) => type === "Spread")) return undefined;
  const name = builtInAt(call, uses);
  if (name === "revokeObjectURL") return [];
  if (index === 0 && name === "createObjectURL") return [call];
  const { kinds, things } = heldBy(call.callee);
  const reads = things.map(({ code }) => {
    const parameter = code?.node.params[index];
    return parameter?.type === "Store" && !usesArguments(code?.node as T.FunctionNode)
      ? uses.readsOf(parameter)
      : undefined;
  });
  return !(kinds & FOREIGN) && reads.every((some) => some !== undefined) ? reads.flat() : undefined;
}

/** The one kind of end that a blob or an address comes to. `endAt` tells whether the browser takes the node's value, and as what. */
export function endReachedBy<End>(
  start: T.Node,
  uses: MemberUses,
  endAt: (node: T.Node) => End | undefined,
): End | undefined {
  const reached = new Set([start]);
  const ends = new Set<End>();
  for (const node of reached) {
    const end = endAt(node);
    const onwards = end === undefined ? onwardsFrom(node, uses) : [];
    if (!onwards) return undefined;
    if (end !== undefined) ends.add(end);
    for (const next of onwards) reached.add(next);
  }
  return ends.size === 1 ? [...ends][0] : undefined;
}

export const DATA_HEAD = /^data:[\w/+-]*(?:;\s*(?:charset=)?utf-?8)?(;base64)?,/i;

/** A text that is made into a file: by a blob, or by being encoded for a `data:` address. */
export interface Filed {
  sink: Omit<Sink, "role">;
  /** Gives the blob or the address. */
  file: T.Node;
  /** The head of the address, or the blob's type if that is written out. */
  type: string;
}

export function filedTextsIn(uses: MemberUses): Filed[] {
  return uses.nodes.filter(isCall).flatMap((call): Filed[] => {
    const { callee, args } = call;
    const [node, options] = [args[0], args.at(-1)];
    const written = callee.type === "Name" ? callee.binding.name : keyName(callee);
    const name = /^(?:Blob|File|encodeURIComponent|btoa)$/.test(written ?? "") && builtInAt(call, uses);
    if (!name || !node || node.type === "Spread") return [];
    if (name === "Blob" || name === "File") {
      const members = options?.type === "Object" ? options.members : [];
      const [type = ""] = members.flatMap((one) =>
        one.type === "Property" && stringOf(one.key) === "type" ? (stringOf(one.value) ?? []) : [],
      );
      return [{ sink: { node, isJoined: true }, file: call, type }];
    }
    const parent = uses.parents.get(call);
    const isLast =
      parent?.type === "Template" && !parent.tag && parent.parts.length === 1 && parent.texts[1] === "";
    const isAdded = parent?.type === "Binary" && parent.operator === "+" && parent.right === call;
    const head = isLast ? parent.texts[0] : isAdded ? stringOf(parent.left) : undefined;
    const [type, base64] = DATA_HEAD.exec(head ?? "") ?? [];
    return parent && type && type === head && Boolean(base64) === (name === "btoa")
      ? [{ sink: { node }, file: parent, type }]
      : [];
  });
}
