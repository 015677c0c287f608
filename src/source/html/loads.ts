// The places at which code gives the browser an address, by what the flow analysis has found there.
import type { Thread } from "../../embedded/script/threads.ts";
import { areRelated, hasMember } from "../../js/analysis/host/interfaces.ts";
import { words } from "../../js/analysis/host/written.ts";
import { stringOf } from "../../js/analysis/queries.ts";
import type { Sink } from "../../js/analysis/strings/shape.ts";
import { soleText } from "../../js/analysis/texts.ts";
import {
  calleeOf,
  heldBy,
  type Use as MemberUse,
  type MemberUses,
  textsAt,
} from "../../js/analysis/uses/members.ts";
import * as V from "../../js/analysis/value.ts";
import type * as T from "../../js/syntax/tree.ts";
import type { FollowedCode } from "./followed.ts";

/**
 * What the browser does with a file. `shown` is an element's `src`, `read` a request whose answer the code reads, and
 * `linked` an `href`. A `named` file has to keep an address of its own, as a page to go to or a service worker does.
 * Of a `listed` one it is only known that the page may want it.
 */
export type Use = "shown" | "read" | "worker" | "linked" | "named" | "manifest" | "listed";

export interface Load extends Pick<Sink, "node" | "path"> {
  /** Missing for the first argument of `new URL`, which has the use of what that makes. */
  use?: Use;
  /** False where the address often names no file, as a link's does, or where this may be no load at all. */
  isSure: boolean;
  /** An object of the program's may be what gets the address, and keep it. */
  mayBeKept: boolean;
  /** The file is only put into a cache, for the day that the page asks for it. */
  isCached?: boolean;
  /** How a worker or a worklet runs it, if that is known. */
  thread?: Thread;
  /** The `new URL` that it is an argument of. */
  url?: T.Call;
}

/** A member that takes an address. */
interface Loader {
  type: string;
  use?: Use;
  isSure?: boolean;
  isCached?: boolean;
  /** What a member of this name counts as on an unknown object, if that is less than on the browser's own. */
  onUnknown?: "unsure" | "nothing";
}

const SHOWN: Loader = { type: "Element", use: "shown", isSure: true };
const LINKED: Loader = { type: "Element", use: "linked" };

/** These are attributes of the same names too. */
const PROPERTIES = new Map([
  ["src", SHOWN],
  ["srcset", SHOWN],
  ["poster", SHOWN],
  ["href", LINKED],
  ["data", { ...LINKED, onUnknown: "nothing" }],
] satisfies [string, Loader][]);

const OTHER_PROPERTIES: [string, Loader][] = [
  ["baseVal", { type: "SVGAnimatedString", use: "linked" }],
  ["href", { type: "Location", use: "named", onUnknown: "nothing" }],
  ["location", { type: "EventTarget", use: "named" }],
];

/** The address is the first argument, unless `at` says otherwise. */
const FUNCTIONS: [keys: string, Loader & { at?: number | "all"; path?: string[] }][] = [
  ["Audio", { type: "window", use: "shown", isSure: true }],
  ["fetch Request", { type: "window", use: "read", isSure: true }],
  ["Worker SharedWorker", { type: "window", use: "worker", isSure: true }],
  ["importScripts", { type: "window", use: "named", isSure: true, at: "all" }],
  ["open", { type: "window", use: "named" }],
  ["URL", { type: "window" }],
  ["open", { type: "XMLHttpRequest", use: "read", isSure: true, at: 1 }],
  ["addModule", { type: "Worklet", use: "worker", isSure: true }],
  ["register", { type: "ServiceWorkerContainer", use: "named", isSure: true, onUnknown: "unsure" }],
  ["addAll", { type: "Cache", use: "named", path: ["*"], isCached: true }],
  ["add", { type: "Cache", use: "named", onUnknown: "nothing", isCached: true }],
  ["assign replace", { type: "Location", use: "named", onUnknown: "nothing" }],
];

/** Whether the object is known to be, among other things, one of the browser's that has this member. */
function isOnType({ types }: MemberUse, key: string, type?: string): boolean {
  const has = (one: string): boolean => hasMember(one, key) || (one === "window" && key === "importScripts");
  return types.some((one) => areRelated(one, type ?? one) && has(one));
}

/** The uses of these members in the code that can be followed. A computed key counts as each name that is spelled on its way. */
export function usesNamed({ uses, hasBareNames }: FollowedCode, keys: string[], type?: string): MemberUse[] {
  return uses.all.filter((use) => {
    const isBare = hasBareNames && type === "Element" && use.types.includes("window");
    const isOf = (key: string): boolean => use.isForeign || isBare || isOnType(use, key, type);
    return keys.some((key) => uses.mayName(use.key, key) && isOf(key));
  });
}

/** What a use of a loader says of any address that it is given. Undefined if it counts as no load. */
function judged(
  use: MemberUse,
  key: string,
  loader: Loader,
  uses: MemberUses,
): Omit<Load, "node"> | undefined {
  const isKnown = isOnType(use, key, loader.type);
  if (!isKnown && loader.onUnknown === "nothing") return undefined;
  const isOneKey = soleText(use.key) === key;
  const isSure = loader.isSure === true && isOneKey && (isKnown || (use.isForeign && !loader.onUnknown));
  const mayBeOwn =
    use.node?.type === "Member" && heldBy(use.node.object).things.some(({ kind }) => kind !== "host");
  const mayBeMethod = use.isForeign && !use.value && uses.flow.isOwnKey(key);
  const isCached = loader.isCached && isOneKey;
  return { use: loader.use, isSure, isCached, mayBeKept: mayBeOwn || mayBeMethod || !isOneKey };
}

function assignedLoads(code: FollowedCode): Load[] {
  return [...PROPERTIES, ...OTHER_PROPERTIES].flatMap(([key, loader]) =>
    usesNamed(code, [key], loader.type).flatMap((use) => {
      const load = use.assignment && use.update !== "+" && judged(use, key, loader, code.uses);
      return load && use.assignment ? { ...load, node: use.assignment.value } : [];
    }),
  );
}

/** The `src` of an object literal that `Object.assign` copies to an element, or that unknown code may. */
function recordedLoads(code: FollowedCode): Load[] {
  const keys = ["src", "poster", "href"];
  const copied = usesNamed(code, keys, "Element").flatMap(({ node }) =>
    node?.type === "Call" ? node.args.slice(1).flatMap((argument) => heldBy(argument).things) : [],
  );
  return code.uses.nodes.flatMap((node) => {
    if (
      node.type !== "Object" ||
      !heldBy(node).things.some((thing) => thing.escaped || copied.includes(thing))
    )
      return [];
    return node.members.flatMap((member) => {
      const key = (member.type === "Property" && stringOf(member.key)) || "";
      const use = PROPERTIES.get(key)?.use;
      return keys.includes(key) ? { node: member.value, use, isSure: false, mayBeKept: true } : [];
    });
  });
}

/** A tag's first argument is its template. */
function argumentAt(call: T.Call | T.Template | undefined, index: number): T.Expression | undefined {
  if (call?.type !== "Call") return index === 0 && call?.parts.length === 0 ? call : undefined;
  return call.args.slice(0, index).some(({ type }) => type === "Spread") ? undefined : call.args[index];
}

/** With a use for each call that reaches a global function by another name, as after `const get = fetch`. */
function withAliases(named: MemberUse[], key: string, { nodes }: MemberUses): MemberUse[] {
  const [handedOn] = named.filter(({ call, types }) => !call && types.includes("window"));
  if (!handedOn) return named;
  const isIt = (callee?: T.Node): boolean =>
    callee !== undefined &&
    heldBy(callee).things.some(
      ({ hostName }) => hostName === `Window.${key}` || hostName === `typeof ${key}`,
    );
  const aliased = nodes.flatMap((call) =>
    (call.type === "Call" || call.type === "Template") &&
    isIt(calleeOf(call)) &&
    !named.some((use) => use.call === call)
      ? { ...handedOn, call }
      : [],
  );
  return [...named, ...aliased];
}

/** By its options. Those of a module may say no more than that it is one. */
function threadOf(key: string, call: T.Call | T.Template): Thread | undefined {
  const options = argumentAt(call, 1);
  if (key === "addModule") return "worklet";
  if (!options) return "worker";
  const [only, other] = options.type === "Object" ? options.members : [];
  const isType = only?.type === "Property" && stringOf(only.key) === "type";
  return isType && !other && soleText(heldBy(only.value).texts) === "module" ? "module worker" : undefined;
}

const isRequest = (use: MemberUse): boolean =>
  textsAt(use, 0).exact?.every((method) => /^(?:get|post|head)$/i.test(method)) === true;

function calledLoads(code: FollowedCode): Load[] {
  return FUNCTIONS.flatMap(([keys, loader]) =>
    words(keys).flatMap((key) =>
      withAliases(usesNamed(code, [key], loader.type), key, code.uses).flatMap((use): Load[] => {
        const { call } = use;
        const load = call && judged(use, key, loader, code.uses);
        if (!load) return [];
        // Many objects have an `open`.
        if (loader.at === 1) load.isSure &&= !use.isForeign || isRequest(use);
        if (loader.use === "worker") load.thread = threadOf(key, call);
        if (!loader.use && call.type === "Call") load.url = call;
        const given =
          loader.at === "all" && call.type === "Call"
            ? call.args
            : [argumentAt(call, Number(loader.at) || 0)];
        return given.flatMap((node) => (node ? { ...load, node, path: loader.path } : []));
      }),
    ),
  );
}

function attributeLoads(code: FollowedCode): Load[] {
  return ["setAttribute", "setAttributeNS"].flatMap((key, first) =>
    usesNamed(code, [key], "Element").flatMap((use) => {
      const names = textsAt(use, first).exact?.map((name) => name.toLowerCase().replace(/^xlink:/, ""));
      const [loader] = names?.flatMap((name) => PROPERTIES.get(name) ?? []) ?? [LINKED];
      const node = argumentAt(use.call, first + 1);
      const load = loader && judged(use, key, { ...loader, onUnknown: undefined }, code.uses);
      if (!node || !load) return [];
      return names?.length === 1 ? { ...load, node } : { ...load, node, isSure: false, mayBeKept: true };
    }),
  );
}

function importedLoads({ nodes }: MemberUses): Load[] {
  return nodes.flatMap((node) =>
    node.type === "Call" && node.callee.type === "Keyword" && node.callee.word === "import"
      ? { node: node.args[0], use: "worker", isSure: true, mayBeKept: false }
      : [],
  );
}

/** Each node once. */
export function loadsIn(code: FollowedCode): Load[] {
  const all = [
    ...importedLoads(code.uses),
    ...recordedLoads(code),
    ...attributeLoads(code),
    ...assignedLoads(code),
    ...calledLoads(code),
  ];
  const mayBeAddress = (value: V.Value): boolean =>
    (value.kinds & (V.STRING | V.NUMBER | V.FOREIGN)) !== 0 ||
    value.things.some(({ isCallable }) => !isCallable);
  const given = all.filter(({ node }) => mayBeAddress(heldBy(node)) || node.type === "Template");
  return [...new Map(given.map((load) => [load.node, load])).values()];
}

/** What comes just before an address in markup or in a style. */
export const BEFORE_ADDRESS = String.raw`(?<=(\burl\(|@import|\b(?:src|srcset|poster|background|href) ?=) ?\\?["']?)`;

export const useAfter = (opening: string): Use => (/^href|^@/i.test(opening) ? "linked" : "shown");
