// The functions of `Object` and `Reflect`, and the methods that every object has.
import { ALL_PROPERTIES } from "../act.ts";
import { ANY_KEY, type Key, SYMBOL_KEY } from "../keys.ts";
import { computedKeys, get, getByName, has, remove, set } from "../solver/access.ts";
import { additionsFor, addTo } from "../solver/additions.ts";
import { argumentsFrom, leading } from "../solver/arguments.ts";
import { inspectSignature } from "../solver/coercion.ts";
import { letEscape, patchBuiltIns } from "../solver/escape.ts";
import { callForeign, getOfEscaped, setOfForeign } from "../solver/foreign.ts";
import { addAccessor, define, newArray, newPair, probe, reflect, thingAt } from "../solver/heap.ts";
import { ANY_PROTOTYPE, BY_CHANCE, isLanguagePrototype } from "../solver/hosts.ts";
import { iterate } from "../solver/iteration.ts";
import { copy, eachProperty, keysListed, valuesOf } from "../solver/listing.ts";
import { prototypesOf, setPrototype } from "../solver/own-access.ts";
import type { Invocation, Model, Models, Solver } from "../solver/solver.ts";
import { isOpenGlobal } from "../solver/variables.ts";
import { opened } from "../texts.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { entriesIn } from "./collections.ts";
import { forKeys } from "./table.ts";

/** A model that is given its first three arguments, and may throw. */
function taking(work: (solver: Solver, values: Value[], call: Invocation) => Value): Model {
  return (solver, call) => {
    solver.mayThrow();
    return work(solver, leading(call.args, 3), call);
  };
}

function tested(solver: Solver, object: Value, key: Value): Value {
  has(solver, object, key);
  return V.ANY_BOOLEAN;
}

export const OBJECTS: Models = {
  "Object.keys": taking((solver, [object]) => newArray(solver, keysListed(solver, object, "own")).value),
  ...Object.fromEntries(
    ["Object.getOwnPropertyNames", "Reflect.ownKeys"].map((name) => [
      name,
      taking((solver, [object]) => newArray(solver, keysListed(solver, object, "hidden")).value),
    ]),
  ),
  "Object.values": taking((solver, [object]) => newArray(solver, valuesOf(solver, object)).value),
  "Object.entries": taking(
    (solver, [object]) =>
      newArray(solver, newPair(solver, keysListed(solver, object, "own"), valuesOf(solver, object))).value,
  ),
  "Object.assign": taking((solver, [target], { args }) => {
    copy(solver, argumentsFrom(args, 1), target, (key, value) => set(solver, target, key, value));
    return boxed(target);
  }),
  "Object.fromEntries": taking((solver, [list]) => {
    const object = thingAt(solver, solver.site, "object");
    const [keys, values] = entriesIn(solver, iterate(solver, list));
    for (const key of computedKeys(solver, object.value, keys)) define(solver, object, key, values, false);
    object.raise("isTakenWhole");
    return object.value;
  }),
  "Object.create": taking((solver, [parent, descriptors]) => {
    const object = thingAt(solver, solver.site, "object");
    object.prototypes.add(parent);
    object.raise("isTakenWhole");
    defineAll(solver, object.value, descriptors);
    return object.value;
  }),
  ...forKeys(
    "Object",
    "freeze seal preventExtensions",
    taking((solver, [object]) => {
      lock(solver, object);
      return object;
    }),
  ),
  ...forKeys(
    "Object Reflect",
    "defineProperty",
    taking((solver, [object, key, descriptor], { member }) => {
      for (const one of computedKeys(solver, object, key))
        defineBy(solver, object, one, descriptorOf(solver, descriptor));
      return member.owner === "Object" ? object : V.ANY_BOOLEAN;
    }),
  ),
  "Object.defineProperties": taking((solver, [object, descriptors]) => {
    defineAll(solver, object, descriptors);
    return object;
  }),
  ...forKeys(
    "object",
    "__defineGetter__ __defineSetter__",
    taking((solver, [key, code], { member, self }) => {
      const [getters, setters] = member.key.includes("Getter") ? [code, V.NOTHING] : [V.NOTHING, code];
      for (const one of computedKeys(solver, self, key))
        defineBy(solver, self, one, { value: V.NOTHING, getters, setters });
      return V.ANY_UNDEFINED;
    }),
  ),
  ...forKeys(
    "Object Reflect",
    "getPrototypeOf",
    taking((solver, [object]) => {
      const own = V.joinAll(object.things, (thing) =>
        thing.kind === "host" ? get(solver, thing.value, "__proto__") : prototypesOf(solver, thing),
      );
      return V.join(own, get(solver, V.without(V.primitivesOf(object), V.NULLISH), "__proto__"));
    }),
  ),
  "Object.setPrototypeOf": taking((solver, [object, parent]) => {
    for (const thing of object.things) {
      if (thing.kind === "host") set(solver, thing.value, "__proto__", parent);
      else setPrototype(solver, thing, parent);
    }
    if (object.kinds & V.FOREIGN) setOfForeign(solver, "__proto__", parent);
    return object;
  }),
  "Object.hasOwn": taking((solver, [object, key]) => tested(solver, object, key)),
  "Reflect.has": taking((solver, [object, key]) => tested(solver, object, key)),
  ...forKeys(
    "object",
    "hasOwnProperty propertyIsEnumerable",
    taking((solver, [key], { self }) => tested(solver, self, key)),
  ),
  "Reflect.get": taking((solver, [object, key], call) => {
    if (call.args.values.length > 2 || call.args.more) return reflectAnyhow(solver, call);
    return V.joinAll(computedKeys(solver, object, key), (one) => get(solver, object, one));
  }),
  "Reflect.set": taking((solver, [object, key, value], call) => {
    if (call.args.values.length > 3 || call.args.more) return reflectAnyhow(solver, call);
    for (const one of computedKeys(solver, object, key)) set(solver, object, one, value, key);
    return V.ANY_BOOLEAN;
  }),
  "Reflect.deleteProperty": taking((solver, [object, key]) => {
    for (const one of computedKeys(solver, object, key)) remove(solver, object, one);
    return V.ANY_BOOLEAN;
  }),
  "object.toString": taking((solver, _, { self }) => {
    probe(self);
    get(solver, V.objectsOf(self), SYMBOL_KEY);
    return V.ANY_STRING;
  }),
  "object.valueOf": taking((_, __, { self }) => boxed(self)),
  ...forKeys("Object Reflect", "@named", reflectAnyhow),
  ...forKeys("Proxy", "@new revocable", (solver, call) => V.objectsOf(reflectAnyhow(solver, call))),
};

function boxed(value: Value): Value {
  return value.kinds & ~V.NULLISH ? V.join(V.objectsOf(value), V.ANY_FOREIGN) : V.objectsOf(value);
}

/** A way of reflection that has no model. It may do anything to its arguments, even to the host's objects. */
function reflectAnyhow(solver: Solver, { args }: Invocation): Value {
  const all = argumentsFrom(args, 0);
  solver.raise("accessTraps");
  solver.raise("refusesWrites");
  solver.raise("catches");
  const hosts = all.things.filter(({ kind }) => kind === "host");
  // What it hands back of a built-in prototype is borrowed. Putting something there takes another call.
  for (const thing of hosts) {
    keysListed(solver, thing.value, "hidden");
    letEscape(solver, get(solver, thing.value, opened(all.texts)));
  }
  for (const name of all.texts.exact ?? []) {
    inspectSignature(solver, all, name);
    letEscape(solver, getOfEscaped(solver, name));
  }
  const escaping = all.things.filter((thing) => !isLanguagePrototype(thing));
  return callForeign(solver, V.NOTHING, { values: [V.withThings(all, escaping)], more: undefined });
}

function lock(solver: Solver, object: Value): void {
  probe(object);
  for (const thing of object.things) {
    thing.raise("isLocked");
    thing.raise("isTakenWhole");
  }
  solver.act.writes |= ALL_PROPERTIES;
  if (!(object.kinds & V.FOREIGN) && object.things.every(({ kind, escaped }) => kind !== "host" && !escaped))
    return;
  solver.raise("refusesWrites");
  solver.foreignCall();
}

interface Descriptor {
  value: Value;
  getters: Value;
  setters: Value;
}

function descriptorOf(solver: Solver, given: Value): Descriptor {
  const objects = V.objectsOf(given);
  const [value, getters, setters] = ["value", "get", "set", "writable", "enumerable", "configurable"].map(
    (key) => getByName(solver, objects, key),
  );
  probe(objects);
  return { value, getters: V.callablesOf(getters), setters: V.callablesOf(setters) };
}

function defineAll(solver: Solver, object: Value, descriptors: Value): void {
  const given = V.objectsOf(descriptors);
  const keys = keysListed(solver, given, "own");
  if (!V.isNothing(keys)) computedKeys(solver, object, keys);
  eachProperty(solver, given, (key, descriptor) =>
    defineBy(solver, object, key, descriptorOf(solver, descriptor)),
  );
}

function defineBy(solver: Solver, object: Value, key: Key, { value, getters, setters }: Descriptor): void {
  const accessors = V.join(getters, setters);
  const objects = V.objectsOf(object);
  lock(solver, objects);
  // As a write it meets setters that it doesn't run, which only makes it look busier than it is.
  set(solver, objects, key, V.isNothing(value) ? V.ANY_UNDEFINED : value, V.UNKNOWN);
  const isOpenWindow =
    object.things.some(({ type }) => type === "window") &&
    (typeof key !== "string" || isOpenGlobal(solver, key));
  if (!V.isNothing(accessors) && (object.kinds & V.FOREIGN || isOpenWindow)) {
    solver.raise("accessTraps");
    setOfForeign(solver, key, accessors);
  }
  for (const thing of object.things) {
    if (thing.type === BY_CHANCE) continue;
    if (thing.type === ANY_PROTOTYPE) patchBuiltIns(solver);
    const holder = thing.kind === "host" ? additionsFor(solver, thing) : thing;
    const field = holder.field(typeof key === "string" ? key : ANY_KEY);
    if (thing.kind === "host") redefineMember(solver, thing, holder, key, value);
    if (V.isNothing(accessors)) continue;
    if (!V.isNothing(getters)) addAccessor(solver, holder, field, "getters", getters);
    if (!V.isNothing(setters)) addAccessor(solver, holder, field, "setters", setters);
    // An array's methods, and loops over it, take its elements for plain.
    if (thing.kind !== "object" && thing.kind !== "function" && thing.kind !== "host")
      letEscape(solver, thing.value);
    if (solver.world.patchesBuiltIns) reflect(solver, holder);
  }
}

/** Unlike a write, this hides even an attribute. */
function redefineMember(solver: Solver, thing: Thing, holder: Thing, key: Key, value: Value): void {
  if (typeof key !== "string") {
    solver.patchedHosts.add(thing.value);
    reflect(solver, holder);
    return;
  }
  addTo(solver, thing, key, value);
}
