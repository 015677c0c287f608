// The strings that are run as a worker or a worklet, and in no other way.
import { keyName, stringOf, usesArguments } from "../../js/analysis/queries.ts";
import type { Sink } from "../../js/analysis/strings/shape.ts";
import { heldBy, type MemberUses } from "../../js/analysis/uses/members.ts";
import { FOREIGN } from "../../js/analysis/value.ts";
import type * as T from "../../js/syntax/tree.ts";
import type { Thread } from "./threads.ts";

/** Comes before the thread in the role of a string that is a `data:` address, and not code. */
export const ADDRESS = "address of ";

export const DATA_HEAD = /^data:[\w/+-]*(?:;\s*charset=utf-?8)?(;base64)?,/i;

const isCall = (node: T.Node | undefined): node is T.Call => node?.type === "Call";

/** The name of the browser's function that is called, if it can be none of the program's. */
function builtInAt({ callee }: T.Call, { flow }: MemberUses): string | undefined {
  if (heldBy(callee).things.some(({ kind }) => kind !== "host")) return undefined;
  if (callee.type === "Name")
    return callee.binding.free && !flow.survey.written.has(callee.binding) ? callee.binding.name : undefined;
  const key = keyName(callee);
  return flow.things.some(({ kind, fields }) => kind !== "host" && fields.get(key ?? "")?.isPresent)
    ? undefined
    : key;
}

function threadStartedBy(call: T.Call, uses: MemberUses): Thread | undefined {
  const name = builtInAt(call, uses);
  if (name === "addModule") return "worklet";
  if (name !== "Worker" && name !== "SharedWorker") return undefined;
  const options = call.args[1];
  if (!options) return "worker";
  if (options.type !== "Object") return undefined;
  let type: string | undefined = "classic";
  for (const member of options.members) {
    const key = member.type === "Property" ? stringOf(member.key) : undefined;
    if (member.type !== "Property" || key === undefined) return undefined;
    if (key === "type") type = member.value && stringOf(member.value);
  }
  return type === "classic" ? "worker" : type === "module" ? "module worker" : undefined;
}

/** The nodes that a blob or an address goes on to. Undefined where it goes anywhere else than towards a thread. */
function onwardsFrom(node: T.Node, uses: MemberUses): (T.Node | Thread)[] | undefined {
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

function givenTo(call: T.Call, index: number, uses: MemberUses): (T.Node | Thread)[] | undefined {
  if (index < 0 || call.args.some(({ type }) => type === "Spread")) return undefined;
  const [name, thread] = [builtInAt(call, uses), threadStartedBy(call, uses)];
  if (name === "revokeObjectURL") return [];
  if (index === 0 && name === "createObjectURL") return [call];
  if (index === 0 && thread) return [thread];
  const { kinds, things } = heldBy(call.callee);
  const reads = things.map(({ code }) => {
    const parameter = code?.node.params[index];
    return parameter?.type === "Store" && !usesArguments(code?.node as T.FunctionNode)
      ? uses.readsOf(parameter)
      : undefined;
  });
  return !(kinds & FOREIGN) && reads.every((some) => some !== undefined) ? reads.flat() : undefined;
}

function threadReachedBy(start: T.Node, uses: MemberUses): Thread | undefined {
  const reached = new Set<T.Node | Thread>([start]);
  for (const node of reached) {
    const onwards = typeof node === "string" ? [] : onwardsFrom(node, uses);
    if (!onwards) return undefined;
    for (const next of onwards) reached.add(next);
  }
  const threads = [...reached].filter((one) => typeof one === "string");
  return threads.length === 1 ? threads[0] : undefined;
}

/** The address that an encoded text is the whole rest of. */
function addressAround(call: T.Call, { parents }: MemberUses): T.Node | undefined {
  const parent = parents.get(call);
  const isLast =
    parent?.type === "Template" && !parent.tag && parent.parts.length === 1 && parent.texts[1] === "";
  const isAdded = parent?.type === "Binary" && parent.operator === "+" && parent.right === call;
  const head = isLast ? parent.texts[0] : isAdded ? stringOf(parent.left) : undefined;
  const [whole, base64] = DATA_HEAD.exec(head ?? "") ?? [];
  return head && whole === head && !base64 ? parent : undefined;
}

export function threadSinks(uses: MemberUses): Sink[] {
  const calls = uses.nodes.filter(isCall).filter(({ args }) => args[0] && args[0].type !== "Spread");
  const named = (names: RegExp): T.Call[] =>
    calls.filter(({ callee }) =>
      names.test(callee.type === "Name" ? callee.binding.name : (keyName(callee) ?? "")),
    );
  const starts = named(/^(?:(?:Shared)?Worker|addModule)$/);
  if (starts.length === 0) return [];
  const addresses = starts.flatMap((call): Sink[] => {
    const [node, thread] = [call.args[0], threadStartedBy(call, uses)];
    return thread && heldBy(node).texts.start !== "blob:" ? [{ node, role: ADDRESS + thread }] : [];
  });
  const codes = named(/^(?:Blob|File|encodeURIComponent)$/).flatMap((call): Sink[] => {
    const name = builtInAt(call, uses);
    const start = name === "encodeURIComponent" ? addressAround(call, uses) : name && call;
    const thread = start && threadReachedBy(start, uses);
    return thread ? [{ node: call.args[0], role: thread, isJoined: start === call }] : [];
  });
  return [...addresses, ...codes];
}
