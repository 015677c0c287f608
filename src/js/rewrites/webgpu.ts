import { memberOf } from "../analysis/host/interfaces.ts";
import { holdsOf, hostNameOf, isReplaceable, stringOf } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import { GPU_DEFAULTS } from "../generated/interfaces.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { rewriteExpressions } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** The highest flag of each kind that every browser with WebGPU has. A program may test for a later one. */
const FLAGS = new Map([
  ["GPUBufferUsage", 0x200],
  ["GPUTextureUsage", 0x10],
  ["GPUShaderStage", 0x4],
  ["GPUMapMode", 0x2],
  ["GPUColorWrite", 0xf],
]);

/** The dictionaries that may also be given as a list, with the order of their members there. */
const LISTS = new Map([
  ["keys:GPUExtent3DDict", ["width", "height", "depthOrArrayLayers"]],
  ["keys:GPUOrigin3DDict", ["x", "y", "z"]],
  ["keys:GPUOrigin2DDict", ["x", "y"]],
  ["keys:GPUColorDict", ["r", "g", "b", "a"]],
]);

/** Writes WebGPU's flags as numbers and its sizes and colours as lists, and drops labels that nothing reads and options and arguments that are the default. */
export const webgpu: Rewrite = {
  name: "webgpu",
  apply(draft) {
    rewriteExpressions(draft.root, (node) => {
      if (node.type === "Member") return flagOf(node, draft);
      if (node.type !== "Call") return undefined;
      const method = hostNameOf(node.callee, V.NULLISH);
      if (method?.startsWith("GPU")) shortenCall(node, method, draft);
      return undefined;
    });
  },
};

function flagOf(node: T.Member, draft: Draft): T.Expression | undefined {
  const { object, key, at } = node;
  if (object.type !== "Name") return undefined;
  const owner = object.binding.name;
  const member = FLAGS.has(owner) ? memberOf(owner, stringOf(key) ?? "") : undefined;
  if (member?.role !== "value" || Number(member.type[0]) > (FLAGS.get(owner) ?? 0)) return undefined;
  if (!isReplaceable(node) || draft.global(owner) !== object.binding || object.binding.dynamic)
    return undefined;
  draft.changed();
  return make.literal(Number(member.type[0]), at);
}

/** `fallback` is as JSON, and absent where the only default is to be missing. */
function isDefault(node: T.Expression, fallback: string | undefined, { effects }: Draft): boolean {
  if (node.type === "Object") return node.members.length === 0 && fallback === "{}";
  if (node.type === "Array") return node.items.length === 0 && fallback === "[]";
  const known = node.type === "Literal" && node.live ? undefined : V.constantOf(holdsOf(node));
  if (!known || !effects.isPure(node)) return false;
  return (
    known.value === undefined || (fallback !== undefined && Object.is(known.value, JSON.parse(fallback)))
  );
}

function shortenCall(call: T.Call, method: string, draft: Draft): void {
  const [owner, key] = method.split(".");
  const { params = [] } = memberOf(owner, key) ?? {};
  if (call.args.some(({ type }) => type === "Spread")) return;
  call.args = call.args.map((arg, index) => shortened(arg, params[index] ?? [], draft));
  const isNeedless = (index: number): boolean =>
    `${method} ${index}` in GPU_DEFAULTS &&
    isDefault(call.args[index], GPU_DEFAULTS[`${method} ${index}`], draft);
  while (isNeedless(call.args.length - 1)) {
    call.args.pop();
    draft.changed();
  }
}

/** Only a literal that is written in the call is changed, since nothing else can see it. */
function shortened(node: T.Expression, type: readonly string[], draft: Draft): T.Expression {
  if (node.type === "Array") {
    const items = type.flatMap((atom) => (atom.startsWith("list:") ? atom.slice("list:".length) : []));
    node.items = node.items.map((element) => shortened(element, items, draft));
  }
  const [dictionary, ...others] = type.filter((atom) => atom.startsWith("keys:"));
  if (node.type !== "Object" || !dictionary || others.length > 0) return node;
  const keys = node.members.map((member) =>
    member.type === "Property" && member.kind === "value" ? stringOf(member.key) : undefined,
  );
  if (keys.includes(undefined) || new Set(keys).size < keys.length) return node;
  const members = (node.members as T.Property[]).filter((property, index) => {
    const member = memberOf(dictionary, keys[index] ?? "");
    if (!member) return true;
    property.value = shortened(property.value, member.type, draft);
    const isUnread = member.key === "label" && draft.script.uses.of(undefined, ["label"]).length === 0;
    const isQuiet = !V.mayBeObject(holdsOf(property.value)) && draft.effects.isPure(property.value);
    return !(isUnread && isQuiet) && !isDefault(property.value, GPU_DEFAULTS[member.name], draft);
  });
  if (members.length < node.members.length) draft.changed();
  node.members = members;
  const order = LISTS.get(dictionary);
  const isList = members.length > 0 && members.every(({ key }, index) => stringOf(key) === order?.[index]);
  // Only a dictionary has a default for what is undefined.
  const isWhole = members.every(({ value }) => !(holdsOf(value).kinds & V.UNDEFINED));
  if (!isList || !isWhole || !draft.offer(node, true)) return node;
  return { type: "Array", at: node.at, items: members.map(({ value }) => value) };
}
