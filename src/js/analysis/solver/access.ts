// Reading and writing a property of any value.
import { ALL_PROPERTIES, POSSIBLE } from "../act.ts";
import { ANY_KEY, INDEX, type Key, keysOf, SYMBOL_KEY } from "../keys.ts";
import { charactersOf, madeOf, soleText } from "../texts.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { additionsFor } from "./additions.ts";
import { coerce, inspect } from "./coercion.ts";
import { getOfForeign, noteKeyOfUnknown, setOfForeign } from "./foreign.ts";
import { probe } from "./heap.ts";
import { getOfHost, inherited } from "./host-reads.ts";
import { setOfHost } from "./host-writes.ts";
import { prototypeOfType } from "./hosts.ts";
import { fixKey, getOwn, setOwn } from "./own-access.ts";
import type { Solver } from "./solver.ts";

const PRIMITIVE_TYPES: [number, string][] = [
  [V.NUMERIC, "number"],
  [V.BOOLEAN, "boolean"],
  [V.SYMBOL | V.BIGINT, "symbol"],
  [V.STRING, "string"],
];

/** Past this many pairs of a key and an object, the key is taken for an open one. */
const MOST_LOOK_UPS = 128;

/** The types whose prototypes the value's primitives inherit from. */
export function primitiveTypesOf({ kinds }: Value): string[] {
  return PRIMITIVE_TYPES.flatMap(([mask, type]) => (kinds & mask ? type : []));
}

export function get(solver: Solver, object: Value, key: Key): Value {
  let result = V.NOTHING;
  if (typeof key !== "string" || key === "length" || key === INDEX) solver.tracer?.look(solver, object);
  if (object.kinds & V.NULLISH) solver.mayThrow(V.isOnly(object, V.NULLISH));
  if (object.kinds & V.FOREIGN) result = getOfForeign(solver, key);
  else if (object.kinds & ~V.NULLISH) result = getOfPrimitive(solver, object, key);
  for (const thing of object.things) {
    const read = thing.kind === "host" ? getOfHost : getOwn;
    result = V.join(result, read(solver, thing, key, thing.value));
    // A union takes time by its size.
    solver.spend(result.things.length >> 3);
  }
  return result;
}

function getOfPrimitive(solver: Solver, object: Value, key: Key): Value {
  const receiver = V.without(V.primitivesOf(object), V.NULLISH);
  return V.joinAll(primitiveTypesOf(object), (type) => {
    if (type !== "string" || (typeof key === "string" && key !== "length" && key !== INDEX))
      return inherited(solver, type, key, receiver);
    const length = soleText(object.texts)?.length;
    if (key === "length") return length === undefined ? V.ANY_COUNT : V.ofConstant(length);
    const character = V.ofTexts(charactersOf(solver.sources.inLetters(object.texts)));
    return V.join(
      V.join(character, key === INDEX ? V.NOTHING : V.ANY_COUNT),
      inherited(solver, type, key, receiver),
    );
  });
}

export function set(
  solver: Solver,
  object: Value,
  key: Key,
  value: Value,
  index: Value = V.ANY_NUMBER,
): void {
  if (object.kinds !== 0) solver.mayThrow(V.isOnly(object, V.NULLISH));
  if (object.kinds & V.FOREIGN) {
    noteKeyOfUnknown(solver, key);
    setOfForeign(solver, key, value);
  } else if (object.kinds & ~V.NULLISH) solver.mayBeRefused(POSSIBLE);
  for (const thing of object.things)
    (thing.kind === "host" ? setOfHost : setOwn)(solver, thing, key, value, index);
}

export function remove(solver: Solver, object: Value, key: Key): void {
  set(solver, object, key, V.ANY_UNDEFINED, V.UNKNOWN);
  for (const thing of object.things) {
    if (thing.kind === "host") {
      if (typeof key === "string") additionsFor(solver, thing).field(key).fixed ??= solver.blame("named");
      continue;
    }
    thing.raise("isTakenWhole");
    thing.probed = true;
    thing.keys.watch(solver.reader);
    for (const [name, field] of thing.fields) {
      if (typeof key === "string" && key !== name) continue;
      if (name === (thing.kind === "array" ? "length" : thing.firstPrototype && "prototype"))
        solver.mayBeRefused(POSSIBLE);
      else if (field.definite) {
        Object.assign(field, { definite: false, isDeleted: true, isEnumerable: true });
        thing.changed();
        thing.keys.changed();
      }
    }
  }
  solver.act.writes |= ALL_PROPERTIES;
}

/** The keys that a computed value stands for on this object, which then can't be renamed there. */
export function computedKeys(solver: Solver, object: Value, value: Value): Key[] {
  const sources = coerce(solver, value);
  inspect(solver, value);
  probe(object);
  const names = V.mayBeObject(value) ? [] : keysOf(value);
  const isTooMany = names.length > 1 && names.length * object.things.length > MOST_LOOK_UPS;
  const symbols = value.kinds & V.SYMBOL && solver.world.losesSymbols ? [SYMBOL_KEY] : [];
  const keys = names.length === 0 || isTooMany ? [madeOf(sources), ...symbols] : names;
  solver.spend(keys.length * object.things.length);
  for (const key of keys) {
    if (key === INDEX || key === SYMBOL_KEY) continue;
    solver.findings.computedKeys.add(typeof key === "string" ? key : ANY_KEY);
    if (typeof key === "string") fixOn(solver, object, key);
  }
  return keys;
}

/** Notes that something other than a literal key uses this name on these objects. */
export function fixOn(solver: Solver, object: Value, key: string): void {
  for (const thing of object.things) fixKey(solver, thing, key);
  for (const type of object.kinds & V.FOREIGN ? [] : primitiveTypesOf(object))
    fixKey(solver, prototypeOfType(solver, type), key);
}

/** Reads a property as a built-in does, by a name that has to stay. */
export function getByName(solver: Solver, object: Value, key: string): Value {
  fixOn(solver, object, key);
  return get(solver, object, key);
}

/** What `in` and `hasOwnProperty` do. */
export function has(solver: Solver, object: Value, key: Value): void {
  const objects = V.objectsOf(object);
  // Whether it is there counts as a read, but runs no getter.
  for (const one of computedKeys(solver, objects, key)) {
    const { reads, foreign } = solver.aside(() => {
      get(solver, objects, one);
      return solver.act;
    });
    solver.act.reads |= reads | ALL_PROPERTIES;
    if (foreign) solver.foreignCall();
  }
  for (const thing of objects.things) thing.raise("isTakenWhole");
  solver.mayThrow();
}
