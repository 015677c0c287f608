// Where a script gives WebGPU a shader or a name from one.
import { ANY_KEY } from "../../../js/analysis/keys.ts";
import { stringOf } from "../../../js/analysis/queries.ts";
import type { Sink } from "../../../js/analysis/strings/shape.ts";
import { argumentSinks } from "../../../js/analysis/strings/sinks.ts";
import { heldBy, type MemberUses } from "../../../js/analysis/uses/members.ts";
import * as V from "../../../js/analysis/value.ts";
import type * as T from "../../../js/syntax/tree.ts";
import { nodesOf } from "../../../js/syntax/walk.ts";
import { STAGES } from "../tree.ts";

const DEVICE = "GPUDevice";
const MODULE = "createShaderModule";
const PIPELINES = [
  "createRenderPipeline",
  "createRenderPipelineAsync",
  "createComputePipeline",
  "createComputePipelineAsync",
];

export function webGpuSinks(uses: MemberUses): Sink[] {
  const entries = (method: string, path: string[]): Sink[] =>
    argumentSinks(uses, DEVICE, method, 0, { role: "entry", path: [...path, "entryPoint"] });
  return [
    ...argumentSinks(uses, DEVICE, MODULE, 0, { role: "code", path: ["code"] }),
    ...entries(MODULE, ["compilationHints", "*"]),
    ...PIPELINES.flatMap((method) => STAGES.flatMap((stage) => entries(method, [stage]))),
  ];
}

/** The first argument of each call of these methods. Undefined if some use of one isn't a plain call. */
function descriptorsOf(uses: MemberUses, methods: string[]): T.Expression[] | undefined {
  const found = uses
    .of(DEVICE, methods)
    .map(({ call }) => (call?.type === "Call" ? call.args[0] : undefined));
  return found.every((node) => node && node.type !== "Spread") ? (found as T.Expression[]) : undefined;
}

/** Whether every module and pipeline is made where the sinks show it, and no library is given a module. */
export function isInSight(uses: MemberUses): boolean {
  const isPrivate = [DEVICE, "GPUShaderModule"].every((type) => !uses.flow.hosts.get(type)?.escaped);
  return (
    descriptorsOf(uses, [MODULE, ...PIPELINES]) !== undefined &&
    (isPrivate || !uses.surroundings.hasOutsideCode)
  );
}

/** What an object's own property may hold. Undefined if that can't be followed. */
function propertyOf({ kinds, things }: V.Value, key: string): V.Value | undefined {
  if (kinds & V.FOREIGN) return undefined;
  const isOpen = things.some(
    (thing) => thing.escaped || !V.isNothing(thing.prototypes.value) || thing.fields.get(key)?.hasAccessor,
  );
  return isOpen
    ? undefined
    : V.joinAll(
        things.flatMap(({ fields }) => [key, ANY_KEY].flatMap((it) => fields.get(it) ?? [])),
        ({ cell }) => cell.value,
      );
}

function plainProperties(node: T.Node | undefined): T.Property[] | undefined {
  const isPlain = (member: T.Property | T.Spread): member is T.Property =>
    member.type === "Property" && member.kind === "value" && member.key.type === "Literal";
  return node?.type === "Object" && node.members.every(isPlain) ? node.members : undefined;
}

const written = (node: T.Node | undefined, key: string): T.Node | undefined =>
  plainProperties(node)?.findLast((member) => stringOf(member.key) === key)?.value;

/** The keys of all `constants`, if each of those objects is written out in the call that makes its pipeline. */
export function overrideKeysIn(uses: MemberUses): T.Literal[] | undefined {
  const keys: T.Literal[] = [];
  for (const descriptor of descriptorsOf(uses, PIPELINES) ?? []) {
    for (const stage of STAGES) {
      const members = plainProperties(written(written(descriptor, stage), "constants"));
      const held = propertyOf(heldBy(descriptor), stage);
      const constants = held && propertyOf(held, "constants");
      if (members) keys.push(...members.map(({ key }) => key as T.Literal));
      else if (!constants || V.mayBeObject(constants)) return undefined;
    }
  }
  return keys;
}

/** The values of the `entryPoint`s in object literals, if the script never looks at such a property. */
export function unreadEntryPoints({ root, parents, surroundings }: MemberUses): Set<T.Node> {
  const holders = nodesOf(root)
    .filter((node) => stringOf(node) === "entryPoint")
    .map((key) => parents.get(key));
  const values = holders.flatMap((holder) =>
    holder?.type === "Property" && holder.kind === "value" ? holder.value : [],
  );
  return new Set(values.length === holders.length && !surroundings.anyName ? values : []);
}
