// Reading and writing the properties of the program's own objects.
import { ALL_PROPERTIES, ELEMENTS, POSSIBLE, propertyBit, WORLD } from "../act.ts";
import { hasMember, keysOfType } from "../host/interfaces.ts";
import { ANY_KEY, INDEX, INDEX_KINDS, isBuiltInKey, isInternal, type Key } from "../keys.ts";
import { type Cell, type Field, isCollection, type Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { listOf, NO_ARGUMENTS } from "./arguments.ts";
import { call, givePrototype } from "./calls.ts";
import { coerce, inspectSignature } from "./coercion.ts";
import { letEscape } from "./escape.ts";
import { getOfEscaped, setOfForeign } from "./foreign.ts";
import { define, fix, lineage, reflect, resize } from "./heap.ts";
import { getOfHost, inherited } from "./host-reads.ts";
import { setOfHost } from "./host-writes.ts";
import { prototypeOfType } from "./hosts.ts";
import { namesAmong } from "./open-keys.ts";
import type { Solver } from "./solver.ts";

const KEY_ORDER = propertyBit("");

export function getOwn(solver: Solver, thing: Thing, key: Key, receiver: Value): Value {
  if (key === "__proto__") return V.join(prototypesOf(solver, thing), V.ANY_UNDEFINED);
  if (typeof key !== "string") reflect(solver, thing);
  if (thing.kind === "function") {
    for (const name of namesAmong(solver, key, ["prototype", "name", "length"])) {
      if (name === "prototype") givePrototype(solver, thing);
      inspectSignature(solver, thing.value, name);
    }
  }
  lineage(solver, thing);
  solver.act.reads |= bitOf(thing, key);
  // Strict code refuses these.
  if (key === "callee" && thing.isArguments) solver.mayThrow(true);
  if (thing.kind === "function" && (key === "arguments" || key === "caller")) solver.mayThrow(true);
  if (key === "size" && isCollection(thing)) solver.act.reads |= ELEMENTS;
  return lookUp(solver, thing, key, receiver, undefined);
}

function lookUp(
  solver: Solver,
  thing: Thing,
  key: Key,
  receiver: Value,
  seen: Set<Thing> | undefined,
): Value {
  if (thing.kind === "host") return getOfHost(solver, thing, key, receiver);
  // All that it holds has escaped too. Following that is only a courtesy, for the functions whose text is wanted.
  if (thing.escaped && (typeof key !== "string" || solver.spend(1))) return getOfEscaped(solver, key);
  const own = typeof key === "string" ? thing.field(key) : undefined;
  let result = own ? readField(solver, own, receiver) : readAll(solver, thing, receiver);
  const anyKey = own && thing.fields.get(ANY_KEY);
  // An open key that is a built-in member's name is spelled out, and so has been written under that name too.
  if (anyKey && (thing.kind === "object" || !isBuiltInKey(thing, key as string)))
    result = V.join(result, readField(solver, anyKey, receiver));
  if (thing.escaped) return V.join(result, getOfEscaped(solver, key));
  if (own?.definite) return result;
  const parents = thing.prototypes.value;
  if (parents.things.length > 0) {
    const met = seen ?? new Set([thing]);
    solver.spend(parents.things.length);
    for (const parent of parents.things)
      if (!met.has(parent)) result = V.join(result, lookUp(solver, parent, key, receiver, met.add(parent)));
  }
  const endsHere = parents.things.length === 0 || parents.kinds !== 0;
  return endsHere ? V.join(result, inherited(solver, thing.kind, key, receiver)) : result;
}

function readAll(solver: Solver, thing: Thing, receiver: Value): Value {
  thing.keys.watch(solver.reader);
  solver.spend(thing.fields.size);
  return V.joinAll(thing.fields, ([key, field]) =>
    isInternal(key) ? V.NOTHING : readField(solver, field, receiver),
  );
}

export function readField(solver: Solver, field: Field, receiver: Value): Value {
  field.isRead = true;
  const value = solver.read(field.cell);
  if (field.getters !== V.NOTHING)
    return V.join(value, call(solver, field.getters, receiver, NO_ARGUMENTS, true));
  return field.setters === V.NOTHING ? value : V.join(value, V.ANY_UNDEFINED);
}

export function callSetters(solver: Solver, field: Field | undefined, receiver: Value, value: Value): void {
  if (field?.hasAccessor) field.isRead = true;
  if (field && field.getters !== V.NOTHING) solver.mayBeRefused(POSSIBLE);
  if (field && field.setters !== V.NOTHING) call(solver, field.setters, receiver, listOf(value), false);
}

/** What `Object.getPrototypeOf` gives. */
export function prototypesOf(solver: Solver, thing: Thing): Value {
  lineage(solver, thing);
  thing.raise("isTakenWhole");
  thing.probed = true;
  solver.act.reads |= ALL_PROPERTIES;
  const parents = thing.prototypes.value;
  // Iterators, generators and async functions have prototypes of their own.
  const isOdd = thing.kind === "iterator" || thing.code?.node.isAsync || thing.code?.node.isGenerator;
  if (isOdd) letEscape(solver, thing.value);
  if (thing.escaped) return V.join(parents, getOfEscaped(solver, "__proto__"));
  const endsHere = parents.things.length === 0 || parents.kinds !== 0;
  return endsHere ? V.join(parents, prototypeOfType(solver, thing.kind).value) : parents;
}

export function setPrototype(solver: Solver, thing: Thing, parent: Value): void {
  if (thing.kind !== "object" && thing.kind !== "function") letEscape(solver, thing.value);
  // Until then it has the prototype that it was made with.
  thing.prototypes.add(V.join(V.objectsOf(parent), V.ofKinds(V.NULL)));
  thing.raise("isTakenWhole");
  lineage(solver, thing);
  solver.act.writes |= ALL_PROPERTIES;
  solver.mayThrow();
}

export function setOwn(solver: Solver, thing: Thing, key: Key, value: Value, index: Value): void {
  if (key === "__proto__") setPrototype(solver, thing, value);
  // An array's methods ask its constructor to make their results.
  if (key === "constructor" && thing.kind !== "object" && thing.kind !== "function")
    letEscape(solver, thing.value);
  if (typeof key !== "string") {
    reflect(solver, thing);
    const builtIn = thing.kind === "object" ? [] : keysOfType(thing.kind);
    for (const name of namesAmong(solver, key, ["then", "toJSON", ...builtIn]))
      setOwn(solver, thing, name, value, index);
  }
  if (thing.kind === "function" && key === "prototype") givePrototype(solver, thing);
  if (thing.kind === "function" && (typeof key !== "string" || key in Function))
    solver.mayBeRefused(POSSIBLE);
  thing.watch(solver.reader);
  // The setters of one that has escaped are among what a foreign call may run.
  const chain = thing.escaped ? [] : lineage(solver, thing);
  for (const link of chain) meetOnTheWay(solver, link, key, thing.value, value);
  if (thing.escaped) setOfForeign(solver, key, value);
  solver.act.writes |= bitOf(thing, key);
  const name = typeof key === "string" ? key : ANY_KEY;
  // Listing shows the order in which properties were added.
  if ((thing.reflected || thing.isTakenWhole) && key !== INDEX && !thing.fields.get(name)?.definite)
    solver.act.writes |= KEY_ORDER;
  const field = thing.field(name);
  if (key === "callee" && thing.isArguments) solver.mayThrow(true);
  if (!field.isAssigned && thing.isArguments) thing.changed();
  field.isAssigned = true;
  // Without it, the write would meet what it hides.
  if (chain.slice(1).some((link) => mayStopWrite(link, name))) field.isRead = true;
  if (thing.kind === "array" && key === "length") setLength(solver, thing, value);
  else define(solver, thing, key, value, false, !field.definite);
  if (thing.kind === "array" && (name === INDEX || name === ANY_KEY))
    placeElement(solver, thing, name, value, index);
}

function mayStopWrite({ isLocked, fields }: Thing, key: string): boolean {
  return isLocked || [key, ANY_KEY].some((name) => fields.get(name)?.hasAccessor);
}

/** What a write meets in the object, or in one that it inherits from. */
function meetOnTheWay(solver: Solver, link: Thing, key: Key, receiver: Value, value: Value): void {
  if (link.kind === "host") {
    const isItsOwn = typeof key !== "string" || hasMember(link.type, key);
    if (isItsOwn && link.type !== "object" && !V.mayBeCallable(V.withThings(V.NOTHING, value.things)))
      setOfHost(solver, link, key, V.primitivesOf(value), V.ANY_NUMBER);
    return;
  }
  if (link.isLocked) {
    solver.mayBeRefused(POSSIBLE);
    // Whether the write is refused depends on whether the property is there.
    for (const [name, field] of link.fields) field.isRead ||= typeof key !== "string" || name === key;
    link.keys.watch(solver.reader);
  }
  if (typeof key === "string") {
    callSetters(solver, link.fields.get(key), receiver, value);
    callSetters(solver, link.fields.get(ANY_KEY), receiver, value);
  } else for (const field of link.fields.values()) callSetters(solver, field, receiver, value);
  if (link.kind === "object" || link.kind === "function" || typeof key !== "string" || key === INDEX) return;
  if (key === "size") solver.mayBeRefused(POSSIBLE);
  const prototype = prototypeOfType(solver, link.kind);
  prototype.watch(solver.reader);
  callSetters(solver, prototype.fields.get(key), receiver, value);
}

function setLength(solver: Solver, array: Thing, length: Value): void {
  coerce(solver, length);
  solver.mayThrow();
  resize(array, length);
  if (V.constantOf(length)?.value !== 0) array.raise("mayHaveHoles");
  array.raise("mayShrink");
}

function placeElement(solver: Solver, array: Thing, key: string, value: Value, index: Value): void {
  const place = key === INDEX ? placeAt(array, index) : undefined;
  if (place) place.add(value);
  else if (!V.isNothing(index)) array.losePlaces();
  if (key === ANY_KEY) array.raise("mayShrink");
  const length = solver.read(array.field("length").cell);
  if (key === INDEX && index.max < length.min && V.isOnly(index, INDEX_KINDS & ~V.BIGINT)) return;
  resize(array, index);
  array.raise("mayHaveHoles");
}

/** Notes that the key is used by value. */
export function fixKey(solver: Solver, thing: Thing, key: string): void {
  const how = solver.callees.length > 0 ? "named" : "computed";
  for (const link of lineage(solver, thing)) {
    if (link.kind !== "host") fix(solver, link, key, how);
    const builtIn = link.kind === "host" ? link.additions : prototypeOfType(solver, link.kind);
    builtIn.field(key).fixed ??= solver.blame(how);
  }
}

export function placeAt({ places }: Thing, index: Value): Cell | undefined {
  const at = V.constantOf(index)?.value;
  return typeof at === "number" ? places?.[at] : undefined;
}

function bitOf(thing: Thing, key: Key): number {
  // Its elements may be the parameters, which are shared variables.
  if (thing.isArguments) return ALL_PROPERTIES | WORLD;
  if (typeof key !== "string") return ALL_PROPERTIES;
  return key === INDEX || (thing.kind === "array" && key === "length") ? ELEMENTS : propertyBit(key);
}
