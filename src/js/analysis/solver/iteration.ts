// What loops, spreads and patterns take out of values.
import { ELEMENTS } from "../act.ts";
import { hasMember } from "../host/interfaces.ts";
import { ANY_KEY, INDEX, KEYS, SYMBOL_KEY, VALUES } from "../keys.ts";
import { madeOf } from "../texts.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { get, getByName } from "./access.ts";
import { NO_ARGUMENTS } from "./arguments.ts";
import { call } from "./calls.ts";
import { coerce } from "./coercion.ts";
import { letEscape } from "./escape.ts";
import { implicitMethods, newPair, probe } from "./heap.ts";
import { BY_CHANCE } from "./hosts.ts";
import { getOwn, placeAt, readField } from "./own-access.ts";
import type { Solver } from "./solver.ts";

export function elements(solver: Solver, array: Thing): Value {
  return getOwn(solver, array, INDEX, array.value);
}

/** An array's elements. Its holes are `undefined` to some methods, and skipped by others. */
export function members(solver: Solver, array: Thing, withHoles: boolean): Value {
  const all = elements(solver, array);
  const fields = [array.field(INDEX), array.fields.get(ANY_KEY)];
  if (array.escaped || fields.some((field) => field?.hasAccessor)) return all;
  const stored = V.joinAll(fields, (field) => field?.cell.value ?? V.NOTHING);
  return withHoles && array.mayHaveHoles ? V.join(stored, V.ANY_UNDEFINED) : stored;
}

/** What is at this index, if the value is always one of the program's own arrays, and has a place there. */
export function elementAt(solver: Solver, { kinds, things }: Value, index: Value): Value | undefined {
  const hasIt = (array: Thing): boolean =>
    array.kind === "array" && !array.escaped && index.max < solver.read(array.field("length").cell).min;
  const isWhole = V.isOnly(index, V.NUMBER | V.MINUS_ZERO) && index.min >= 0;
  if (kinds & ~V.NULLISH || !isWhole || !things.every(hasIt)) return undefined;
  return V.joinAll(
    things,
    (array) => placeAt(array, index)?.read(solver.reader) ?? members(solver, array, true),
  );
}

/** The elements of anything that has a length, as `apply` and `Array.from` take them. */
export function elementsOfList(solver: Solver, list: Value): Value {
  probe(list);
  return V.joinAll(
    [V.without(V.primitivesOf(list), V.NULLISH), ...list.things.map(({ value }) => value)],
    (one) => {
      if (one.things[0]?.kind === "array") return members(solver, one.things[0], true);
      coerce(solver, getByName(solver, one, "length"));
      return get(solver, one, INDEX);
    },
  );
}

export function contents(solver: Solver, collection: Thing, part: string): Value {
  solver.act.reads |= ELEMENTS;
  collection.watch(solver.reader);
  const held = solver.read(collection.field(part).cell);
  return collection.escaped ? V.join(held, V.UNKNOWN) : held;
}

/** Takes the next item of an iterator. A generator's body is among what a foreign call may run. */
export function step(solver: Solver, iterator: Thing): Value {
  solver.act.writes |= ELEMENTS;
  if (iterator.code) solver.foreignCall();
  return contents(solver, iterator, VALUES);
}

/** What a loop or a spread takes out of a value. */
export function iterate(solver: Solver, value: Value): Value {
  probe(value);
  solver.tracer?.look(solver, value);
  if (value.kinds & ~V.STRING) solver.mayThrow();
  const isUnknown = value.kinds & V.FOREIGN || (value.kinds & V.STRING && solver.world.patchesBuiltIns);
  const characters =
    value.kinds & V.STRING ? V.ofTexts(madeOf(solver.sources.inLetters(value.texts).sources)) : V.NOTHING;
  const items = V.joinAll(value.things, (thing) => itemsOf(solver, thing));
  return V.join(V.join(characters, items), isUnknown ? unknownItems(solver, V.NOTHING) : V.NOTHING);
}

function unknownItems(solver: Solver, source: Value): Value {
  letEscape(solver, source);
  solver.foreignCall();
  return V.UNKNOWN;
}

function itemsOf(solver: Solver, thing: Thing): Value {
  if (thing.kind === "host") {
    solver.mayThrow();
    if (thing.type === BY_CHANCE) return V.NOTHING;
    const isList = hasMember(thing.type, "@index") && !solver.additions.fields.get(SYMBOL_KEY)?.isPresent;
    return isList ? V.without(get(solver, thing.value, INDEX), V.UNDEFINED) : unknownItems(solver, V.NOTHING);
  }
  const custom = V.joinAll(implicitMethods(solver, thing, [SYMBOL_KEY, ANY_KEY]), (field) => {
    const iterator = call(
      solver,
      V.callablesOf(readField(solver, field, thing.value)),
      thing.value,
      NO_ARGUMENTS,
      true,
    );
    const isPlain = iterator.things.every(({ kind }) => kind === "iterator") && !(iterator.kinds & V.FOREIGN);
    solver.mayThrow();
    return isPlain ? V.joinAll(iterator.things, (one) => step(solver, one)) : unknownItems(solver, iterator);
  });
  return V.join(
    V.join(custom, builtInItems(solver, thing)),
    thing.escaped ? unknownItems(solver, V.NOTHING) : V.NOTHING,
  );
}

function builtInItems(solver: Solver, thing: Thing): Value {
  switch (thing.kind) {
    case "array":
      return members(solver, thing, true);
    case "iterator":
      if (thing.fields.get("next")?.isPresent || thing.fields.get("return")?.isPresent)
        letEscape(solver, thing.value);
      thing.keys.watch(solver.reader);
      return step(solver, thing);
    case "map":
      return newPair(solver, contents(solver, thing, KEYS), contents(solver, thing, VALUES));
    case "set":
      return contents(solver, thing, VALUES);
    default:
      solver.mayThrow();
      return thing.isArguments ? elementsOfList(solver, thing.value) : V.NOTHING;
  }
}
