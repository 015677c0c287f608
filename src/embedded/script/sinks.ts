// The strings that are run as a worker or a worklet, and in no other way.
import { keyName, stringOf } from "../../js/analysis/queries.ts";
import type { Sink } from "../../js/analysis/strings/shape.ts";
import { heldBy, type MemberUses } from "../../js/analysis/uses/members.ts";
import type * as T from "../../js/syntax/tree.ts";
import { builtInAt, endReachedBy, filedTextsIn, isCall } from "../files.ts";
import type { Thread } from "./threads.ts";

/** Comes before the thread in the role of a string that is a `data:` address, and not code. */
export const ADDRESS = "address of ";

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

/** Sees through `new URL(address, base)` and its `href`, also after the `"" +` that Vite writes. */
function addressIn(node: T.Expression, uses: MemberUses): T.Expression {
  const added =
    node.type === "Binary" && node.operator === "+" && stringOf(node.left) === "" ? node.right : node;
  const made = added.type === "Member" && keyName(added) === "href" ? added.object : added;
  const isUrl = isCall(made) && made.isNew && builtInAt(made, uses) === "URL";
  return isUrl && made.args[0] && made.args[0].type !== "Spread" ? made.args[0] : node;
}

export function threadSinks(uses: MemberUses): Sink[] {
  const starts = new Map<T.Node, Thread>();
  for (const call of uses.nodes.filter(isCall)) {
    const { callee, args } = call;
    const name = callee.type === "Name" ? callee.binding.name : keyName(callee);
    const thread = /^(?:(?:Shared)?Worker|addModule)$/.test(name ?? "")
      ? threadStartedBy(call, uses)
      : undefined;
    if (thread && args[0] && args.every(({ type }) => type !== "Spread")) starts.set(args[0], thread);
  }
  if (starts.size === 0) return [];
  const addresses = [...starts].flatMap(([node, thread]): Sink[] =>
    heldBy(node).texts.start === "blob:"
      ? []
      : [{ node: addressIn(node as T.Expression, uses), role: ADDRESS + thread }],
  );
  const codes = filedTextsIn(uses).flatMap(({ sink, file, type }): Sink[] => {
    // `btoa` takes a character for a byte, where the thread reads UTF-8.
    const role = /base64/i.test(type) ? undefined : endReachedBy(file, uses, (node) => starts.get(node));
    return role ? [{ ...sink, role }] : [];
  });
  return [...addresses, ...codes];
}
