// What a built-in does with a value that it takes as some type, and what values it gives for one.
import { WORLD } from "../act.ts";
import { CLOSED_DICTIONARIES } from "../host/corrections.ts";
import { isBrowsers, keysOfType, type Member, memberOf, type Type } from "../host/interfaces.ts";
import { madeOf } from "../texts.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { getByName } from "./access.ts";
import { argumentAt, argumentsFrom, listOf } from "./arguments.ts";
import { coerce, textOf } from "./coercion.ts";
import { letEscape } from "./escape.ts";
import { callAtAnyTime } from "./events.ts";
import { lineage, newArray } from "./heap.ts";
import { hostOf, targetOfEvent } from "./hosts.ts";
import { iterate } from "./iteration.ts";
import { eachProperty, keysListed, readDeeply, valuesOf } from "./listing.ts";
import { noteReadOfPage } from "./page-texts.ts";
import { newPromise } from "./promises.ts";
import type { Invocation, Solver } from "./solver.ts";

const PLAIN_VALUES = new Map<string, Value>([
  ["void", V.ANY_UNDEFINED],
  ["null", V.ofKinds(V.NULL)],
  ["boolean", V.ANY_BOOLEAN],
  ["number", V.ANY_NUMBER],
  ["unsigned", V.ofRange(0, 2 ** 32 - 1)],
  ["count", V.ANY_COUNT],
  ["position", V.ANY_POSITION],
  ["symbol", V.ofKinds(V.SYMBOL)],
  ["foreign", V.ANY_FOREIGN],
  ["handler", V.ofKinds(V.NULLISH)],
  ["any", V.UNKNOWN],
  ["data", V.UNKNOWN],
  ...["string", "markup", "code", "id"].map((atom): [string, Value] => [atom, V.ANY_STRING]),
]);

const inside = (type: Type, prefix: string): string[] =>
  type.flatMap((atom) => (atom.startsWith(prefix) ? atom.slice(prefix.length) : []));

/** A value of this type. `member` is what gives it. */
export function produce(solver: Solver, type: Type, member: Member, role = member.name): Value {
  let result = V.joinAll(type, (atom) => {
    // It may be another window, of which nothing is known.
    if (atom === "Window") return V.join(V.ANY_FOREIGN, hostOf(solver, "window"));
    if (atom === "EventTarget" && member.owner === "Event") return targetOfEvent(solver);
    // HTML takes any size that the program sets, up to this.
    if (atom === "count" && member.role === "writable") return V.ofRange(0, 2 ** 31 - 1);
    if (/^(?:list|promise):/.test(atom)) return V.NOTHING;
    return PLAIN_VALUES.get(atom) ?? (atom.includes(":") ? V.ANY_FOREIGN : hostOf(solver, atom));
  });
  const [items, promised] = [inside(type, "list:"), inside(type, "promise:")];
  if (items.length > 0) {
    const list = newArray(solver, produce(solver, items, member, `${role} item`), role);
    list.raise("isTakenWhole");
    // An attribute gives a frozen array.
    if (!member.params) list.raise("isLocked");
    result = V.join(result, list.value);
  }
  if (promised.length > 0) {
    const value = produce(solver, promised, member, `${role} value`);
    result = V.join(result, newPromise(solver, value, `${role} promise`).value);
  }
  return result;
}

/** Does to the value what a built-in does that takes it as this type. Gives the literals of the strings that it makes. */
export function convert(solver: Solver, value: Value, type: Type, seen?: Set<string>): bigint {
  if (type.includes("any") || type.some((atom) => atom.startsWith("promise:"))) {
    letEscape(solver, value);
    if (V.mayBeObject(value)) solver.foreignCall();
    return 0n;
  }
  if (type.includes("data")) return readDeeply(solver, value, false);
  const rest = V.mayBeObject(value) ? convertObjects(solver, value, type, seen ?? new Set()) : value;
  const sink = (["markup", "code", "id"] as const).find((atom) => type.includes(atom));
  if (sink || type.includes("string")) {
    const texts = textOf(solver, rest);
    if (sink) solver.sink(sink, texts);
    if (sink === "markup") solver.sources.noteCut(texts);
    if (sink) solver.sources.escape(texts.sources);
    return texts.sources;
  }
  if (type.some((atom) => /^(?:number|unsigned|count|primitive)$/.test(atom))) coerce(solver, rest);
  return 0n;
}

/** Gives what is left of the value for the type's primitives. */
function convertObjects(solver: Solver, value: Value, type: Type, seen: Set<string>): Value {
  const [items, records] = [inside(type, "list:"), inside(type, "record:")];
  const dictionaries = type.filter((atom) => atom.startsWith("keys:"));
  const callbacks = type.filter((atom) => atom.startsWith("call:"));
  const takesAll = dictionaries.length + records.length > 0;
  if (value.kinds & V.FOREIGN && (takesAll || items.length > 0)) solver.touchForeign();
  for (const atom of callbacks) callBack(solver, V.callablesOf(value), atom);
  const isTaken = (thing: Thing): boolean => {
    if (thing.kind === "host") return false;
    // One that extends a class of the browser's is read through the object that it was made on.
    lineage(solver, thing);
    const isList = items.length > 0 && thing.kind !== "function" && !(takesAll && thing.kind === "object");
    const key = `${thing.id} ${type}`;
    if (!seen.has(key)) {
      seen.add(key);
      if (isList) solver.sources.escape(convert(solver, iterate(solver, thing.value), items, seen));
      for (const atom of isList ? [] : dictionaries) readDictionary(solver, thing, atom, seen);
      if (!isList && records.length > 0) {
        solver.sources.escape(keysListed(solver, thing.value, "own").texts.sources);
        solver.sources.escape(convert(solver, valuesOf(solver, thing.value), records, seen));
      }
    }
    return takesAll || (isList && thing.kind !== "object") || (thing.isCallable && callbacks.length > 0);
  };
  if (value.things.some(({ kind }) => kind === "host")) solver.act.reads |= WORLD;
  return V.withThings(
    value,
    value.things.filter((thing) => !isTaken(thing)),
  );
}

function readDictionary(solver: Solver, thing: Thing, dictionary: string, seen: Set<string>): void {
  for (const key of keysOfType(dictionary)) {
    const { type } = memberOf(dictionary, key) as Member;
    solver.sources.escape(convert(solver, getByName(solver, thing.value, key), type, seen));
  }
  thing.probed = true;
  if (CLOSED_DICTIONARIES.test(dictionary)) return;
  keysListed(solver, thing.value, "own");
  eachProperty(solver, thing.value, (key, value) => {
    if (typeof key !== "string" || !memberOf(dictionary, key)) letEscape(solver, value);
  });
}

function callBack(solver: Solver, callback: Value, name: string): void {
  const member = memberOf(name, "@call") as Member;
  const args = (member.params ?? []).map((type, index) => produce(solver, type, member, `${name} ${index}`));
  const result = callAtAnyTime(
    solver,
    callback,
    V.UNKNOWN,
    { ...listOf(...args), more: V.UNKNOWN },
    member.type[0] === "void" ? "ignored" : "used",
  );
  if (member.type[0] !== "void") letEscape(solver, result);
}

/** The model of a function that has none but its signature. */
export function bySignature(solver: Solver, { member, self, args }: Invocation): Value {
  const { params = [], repeats, role, owner, isOptional } = member;
  let sources = owner === "string" || owner === "number" ? coerce(solver, self) : 0n;
  params.forEach((type, index) => {
    const isRest = repeats && index === params.length - 1;
    sources |= convert(solver, isRest ? argumentsFrom(args, index) : argumentAt(args, index), type);
  });
  // Browsers may not yet agree on what it takes.
  if (isOptional && !repeats) letEscape(solver, argumentsFrom(args, params.length));
  solver.mayThrow(role === "checked");
  if (role === "quiet") solver.changeWorld();
  if (role === "loud" || (role === "quiet" && solver.watchesAttributes)) solver.foreignCall();
  noteReadOfPage(solver, member, argumentAt(args, 0).texts);
  const result = produce(solver, member.type, member);
  const isPure = role === "pure" || role === "checked";
  if (isPure && !isBrowsers(owner) && result.kinds & V.STRING) return V.withTexts(result, madeOf(sources));
  solver.sources.escape(sources);
  return result;
}
