// What takes an object as a whole: listing its keys, copying it, and reading it to any depth.
import { ALL_PROPERTIES, ELEMENTS, WORLD } from "../act.ts";
import { hasMember, isSubtype, keysOfType } from "../host/interfaces.ts";
import { ANY_KEY, INDEX, isInternal, KEYS, type Key, OPEN_KEYS, SYMBOL_KEY, VALUES } from "../keys.ts";
import { ANY_TEXT, madeOf, NUMERALS, soleText } from "../texts.ts";
import type { Field, Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { get } from "./access.ts";
import { additionsFor, madeUpFields } from "./additions.ts";
import { listOf } from "./arguments.ts";
import { call } from "./calls.ts";
import { inspect } from "./coercion.ts";
import { letEscape } from "./escape.ts";
import { fix, implicitMethods, lineage, probe, reflect } from "./heap.ts";
import { BY_CHANCE, isLanguagePrototype, prototypeOfType } from "./hosts.ts";
import { fixKey, readField } from "./own-access.ts";
import type { Solver } from "./solver.ts";

/** `Object.keys` lists the `own` enumerable keys, `for in` the `inherited` too, and `getOwnPropertyNames` the `hidden`. */
export type Listing = "own" | "inherited" | "hidden";

function presentFields(solver: Solver, thing: Thing, withHidden = false): [string, Field][] {
  thing.watch(solver.reader);
  thing.keys.watch(solver.reader);
  thing.raise("isTakenWhole");
  thing.probed = true;
  solver.act.reads |= ALL_PROPERTIES | (thing.isArguments ? WORLD : 0);
  return [...thing.fields].filter(([key, field]) => {
    field.cell.watch(solver.reader);
    return field.isPresent && !isInternal(key) && (withHidden || field.isEnumerable !== false);
  });
}

/** The keys that a listing may give. They can't be renamed or dropped. */
export function keysListed(solver: Solver, object: Value, listing: Listing): Value {
  solver.tracer?.look(solver, object);
  let result = object.kinds & V.STRING ? V.ofTexts(listing === "own" ? NUMERALS : madeOf(0n)) : V.NOTHING;
  const types = [object.kinds & V.STRING && "string", object.kinds & V.NUMERIC && "number"];
  const holders = new Set<Thing>();
  for (const thing of object.things)
    for (const link of listing === "inherited" && thing.kind !== "host" ? lineage(solver, thing) : [thing]) {
      holders.add(link);
      if (link.kind !== "host") types.push(link.escaped ? "array" : link.kind);
    }
  if (object.kinds & V.FOREIGN) {
    solver.touchForeign();
    result = V.ANY_STRING;
    types.push("array");
  }
  for (const type of listing === "inherited" ? types : [])
    if (type && type !== "object") holders.add(prototypeOfType(solver, type));
  for (const holder of holders) result = V.join(result, keysOfThing(solver, holder, listing));
  // A key that passed for a constant would be written out, and `--mangle-props` could no longer rename it.
  return soleText(result.texts) === undefined ? result : V.join(result, V.ofConstant(""));
}

function keysOfThing(solver: Solver, thing: Thing, listing: Listing): Value {
  const { kind, type } = thing;
  if (type === BY_CHANCE) return V.NOTHING;
  if (kind === "host" && type !== "Math" && !(isLanguagePrototype(thing) && listing !== "hidden"))
    return keysOfHost(solver, thing);
  let result = V.joinAll(presentFields(solver, thing, listing === "hidden"), ([key, field]) => {
    field.isRead = true;
    if (key === INDEX) return V.ofTexts(NUMERALS);
    if (key === SYMBOL_KEY) return listing === "hidden" ? V.ofKinds(V.SYMBOL) : V.NOTHING;
    if (key === ANY_KEY) return V.join(V.ofTexts(madeOf(0n)), solver.read(thing.field(OPEN_KEYS).cell));
    fix(solver, thing, key, "listed");
    return solver.sources.literal(key);
  });
  if (kind === "host") solver.act.reads |= WORLD;
  if (kind === "host" && listing === "hidden")
    result = keysOfType(type).reduce((all, key) => V.join(all, solver.sources.literal(key)), result);
  if (kind === "function" && listing === "hidden") {
    inspect(solver, thing.value);
    letEscape(solver, thing.value);
  }
  if (!thing.escaped && !solver.world.patchesBuiltIns) return result;
  solver.touchForeign();
  return V.ANY_STRING;
}

function keysOfHost(solver: Solver, thing: Thing): Value {
  const { type } = thing;
  solver.touchForeign();
  if (type === "window") solver.findings.windowIsListed ??= solver.blame("global");
  const holdsData =
    (hasMember(type, "@named") || hasMember(type, "@index")) && !isSubtype(type, "EventTarget");
  const holder = type === "window" ? solver.additions : thing;
  if (!holdsData || thing.additions === thing) reflect(solver, additionsFor(solver, holder), "listed");
  else madeUpFields(solver, thing);
  return V.ANY_STRING;
}

/** Hands each of an object's own enumerable properties to `take`. Their names may change, as long as all of a name do. */
export function eachProperty(solver: Solver, object: Value, take: (key: Key, value: Value) => void): void {
  solver.tracer?.look(solver, object);
  if (object.kinds & V.FOREIGN) {
    solver.touchForeign();
    take(ANY_TEXT, V.UNKNOWN);
  } else if (object.kinds & V.STRING) take(INDEX, get(solver, V.ofTexts(object.texts), INDEX));
  for (const thing of object.things) {
    if (thing.type === BY_CHANCE) continue;
    if (thing.kind === "host") {
      keysOfHost(solver, thing);
      take(ANY_TEXT, get(solver, thing.value, madeOf(0n)));
      continue;
    }
    for (const [key, field] of presentFields(solver, thing))
      take(
        key === ANY_KEY ? madeOf(solver.read(thing.field(OPEN_KEYS).cell).texts.sources) : key,
        readField(solver, field, thing.value),
      );
    if (thing.escaped) eachProperty(solver, V.ANY_FOREIGN, take);
  }
}

export function valuesOf(solver: Solver, object: Value): Value {
  let result = V.NOTHING;
  eachProperty(solver, object, (_, value) => {
    result = V.join(result, value);
  });
  return result;
}

/** Copies the properties of one object to another. Between the program's own, they keep whatever names they get. */
export function copy(
  solver: Solver,
  source: Value,
  target: Value,
  put: (key: Key, value: Value) => void,
): void {
  const isOwn = ({ kind }: Thing): boolean => kind !== "host";
  const targets = target.things.filter(isOwn);
  probe(target);
  for (const thing of targets) thing.raise("isTakenWhole");
  if (target.kinds & V.FOREIGN || target.things.some((thing) => !isOwn(thing) && thing.type !== BY_CHANCE))
    keysListed(solver, source, "own");
  for (const thing of source.things.filter(isOwn)) {
    for (const other of targets) {
      thing.partners = (thing.partners ?? new Set()).add(other);
      other.partners = (other.partners ?? new Set()).add(thing);
    }
  }
  eachProperty(solver, source, (key, value) => {
    // A name that has to stay may have no literal anywhere that ties it to a setter which the target inherits.
    if (typeof key === "string" && source.things.some(({ fields }) => fields.get(key)?.fixed))
      for (const thing of targets) fixKey(solver, thing, key);
    put(key, value);
  });
}

/**
 * Reads a value to any depth and keeps none of it, as `JSON.stringify` and `postMessage` do. Its keys stay, but the
 * methods of its class are not seen. Gives the literals that it may hold.
 */
export function readDeeply(solver: Solver, value: Value, callsToJson: boolean): bigint {
  let sources = 0n;
  const seen = new Set<Thing>();
  const waiting = [value];
  for (const part of waiting) {
    const { kinds, things, texts } = part;
    solver.tracer?.look(solver, part);
    sources |= texts.sources;
    if (kinds & V.FOREIGN) solver.foreignCall();
    for (const thing of things) {
      if (seen.has(thing) || thing.type === BY_CHANCE) continue;
      seen.add(thing);
      if (thing.kind === "host") {
        solver.act.reads |= WORLD;
        for (const [, field] of madeUpFields(solver, thing))
          waiting.push(readField(solver, field, thing.value));
        continue;
      }
      solver.act.reads |= ELEMENTS;
      // All that it holds has escaped too, and may be most of the program.
      if (thing.escaped) {
        solver.act.reads |= ALL_PROPERTIES;
        waiting.push(V.UNKNOWN);
        continue;
      }
      waiting.push(keysListed(solver, thing.value, "own"), valuesOf(solver, thing.value));
      if (callsToJson) waiting.push(toJson(solver, thing));
      else for (const key of [KEYS, VALUES]) waiting.push(solver.read(thing.field(key).cell));
    }
  }
  solver.mayThrow();
  return sources;
}

function toJson(solver: Solver, thing: Thing): Value {
  if (implicitMethods(solver, thing, ["toJSON"]).length === 0) return V.NOTHING;
  fixKey(solver, thing, "toJSON");
  const method = V.callablesOf(get(solver, thing.value, "toJSON"));
  return call(solver, method, thing.value, listOf(V.ANY_STRING), true);
}
