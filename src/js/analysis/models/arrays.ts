import { ELEMENTS, propertyBit } from "../act.ts";
import { ANY_KEY, INDEX, SOURCE, SYMBOL_KEY, VALUES } from "../keys.ts";
import { get } from "../solver/access.ts";
import { type Arguments, argumentAt, argumentsFrom, listOf } from "../solver/arguments.ts";
import { call } from "../solver/calls.ts";
import { coerce, textOf } from "../solver/coercion.ts";
import { callForeign } from "../solver/foreign.ts";
import { cellHere, lineage, newArray, newPair, probe, resize, thingAt } from "../solver/heap.ts";
import { BY_CHANCE } from "../solver/hosts.ts";
import { elements, elementsOfList, iterate, members } from "../solver/iteration.ts";
import type { Invocation, Models, Solver } from "../solver/solver.ts";
import { madeOf } from "../texts.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { forKeys, keysWithModels } from "./table.ts";

const CHANGES = /^(?:push|unshift|pop|shift|splice|fill|copyWithin|sort|reverse)$/;

export const ARRAYS: Models = {
  ...forKeys("array", keysWithModels("array"), arrayMethod),
  ...forKeys("Array", "@new @call", (solver, { args }) => {
    const isSize = args.values.length === 1 && !args.more && V.isOnly(args.values[0], V.NUMERIC);
    const array = newArray(solver, isSize ? V.NOTHING : argumentsFrom(args, 0));
    resize(array, argumentAt(args, 0));
    array.raise("mayHaveHoles");
    solver.mayThrow();
    return array.value;
  }),
  "Array.isArray": (_, { args }) => {
    probe(argumentAt(args, 0));
    return V.ANY_BOOLEAN;
  },
  "Array.of": (solver, invocation) => madeBy(solver, invocation, argumentsFrom(invocation.args, 0)),
  "Array.from": (solver, invocation) => madeBy(solver, invocation, mappedItems(solver, invocation.args)),
};

/** These make an instance of whatever they are called on. */
function madeBy(solver: Solver, { self }: Invocation, items: Value): Value {
  const isPlain = !(self.kinds & V.FOREIGN) && self.things.every(({ hostName }) => hostName === "Array");
  return isPlain ? newArray(solver, items).value : callForeign(solver, self, listOf(items));
}

/** The items that `Array.from` gives for these arguments. */
export function mappedItems(solver: Solver, args: Arguments): Value {
  const [source, mapper] = [argumentAt(args, 0), argumentAt(args, 1)];
  const isOnlyList = (thing: Thing): boolean => thing.kind === "object" || thing.kind === "function";
  const lists = V.withThings(V.NOTHING, source.things.filter(isOnlyList));
  const items = V.join(iterate(solver, source), elementsOfList(solver, lists));
  const mapped = V.mayBeObject(mapper)
    ? call(solver, mapper, argumentAt(args, 2), listOf(items, V.ANY_COUNT), true)
    : V.NOTHING;
  return mapper.kinds & V.UNDEFINED ? V.join(items, mapped) : mapped;
}

/** What the method `keys`, `values` or `entries` gives. */
export function newIterator(
  solver: Solver,
  source: Thing,
  method: string,
  keys: Value,
  values: Value,
): Value {
  const items = method === "entries" ? newPair(solver, keys, values) : method === "keys" ? keys : values;
  const iterator = thingAt(solver, solver.site, "iterator");
  iterator.field(VALUES).cell.add(items);
  // Whoever can step the iterator sees how its source changes.
  iterator.field(SOURCE).cell.add(source.value);
  return iterator.value;
}

function arrayMethod(solver: Solver, { member: { key }, self, args, used }: Invocation): Value {
  for (const thing of self.things) thing.watch(solver.reader);
  const isOwn = ({ kind, escaped }: Thing): boolean => kind === "array" && !escaped;
  const arrays = self.things.filter(isOwn);
  const results = V.joinAll(arrays, (array) => callOnArray(solver, key, array, array.value, args, used));
  const others = V.withThings(
    V.without(self, V.NULLISH),
    self.things.filter((thing) => !isOwn(thing) && thing.type !== BY_CHANCE),
  );
  if (self.kinds & V.NULLISH) solver.mayThrow();
  if (V.isNothing(others)) return results;
  const isUnknown =
    others.kinds & V.FOREIGN || others.things.some(({ escaped, kind }) => escaped && kind !== "host");
  if (isUnknown || CHANGES.test(key) || /^(?:concat|toString|keys|values|entries)$/.test(key))
    return V.join(results, callForeign(solver, others, args));
  // Anything with a length is read as an array would be.
  const copy = newArray(solver, elementsOfList(solver, others), "list");
  copy.raise("mayHaveHoles");
  const receiver = others.kinds ? V.join(others, V.ANY_FOREIGN) : others;
  return V.join(results, callOnArray(solver, key, copy, receiver, args, used));
}

function callOnArray(
  solver: Solver,
  key: string,
  array: Thing,
  receiver: Value,
  args: Arguments,
  used: boolean,
): Value {
  const items = members(solver, array, true);
  const first = argumentAt(args, 0);
  const length = solver.read(array.field("length").cell);
  if (CHANGES.test(key)) return changeArray(solver, key, array, items, args);
  const position = V.ofRange(0, Math.max(length.max, 0));
  const callBack = (item: Value, resultUsed: boolean): Value =>
    call(solver, first, argumentAt(args, 1), listOf(item, position, receiver), resultUsed);
  switch (key) {
    case "toSorted":
      compare(solver, items, first);
      return copyOf(solver, array, items);
    case "slice":
    case "toReversed":
      coerce(solver, argumentsFrom(args, 0));
      return copyOf(solver, array, items);
    case "concat":
      return concatenated(solver, copyOf(solver, array, items), V.join(array.value, argumentsFrom(args, 0)));
    case "flat":
      coerce(solver, first);
      return newArray(solver, flattened(solver, items, V.isOnly(first, V.UNDEFINED) ? undefined : new Set()))
        .value;
    case "flatMap":
      return newArray(solver, flattened(solver, callBack(members(solver, array, false), true))).value;
    case "keys":
    case "values":
    case "entries":
      return newIterator(solver, array, key, position, items);
    case "at":
      coerce(solver, first);
      return elements(solver, array);
    case "toString":
      return V.join(V.ofTexts(textOf(solver, array.value)), V.ANY_STRING);
    case "join":
      return V.ofTexts(madeOf(textOf(solver, V.join(first, items)).sources));
    case "includes":
    case "indexOf":
    case "lastIndexOf":
      coerce(solver, argumentsFrom(args, 1));
      return key === "includes" ? V.ANY_BOOLEAN : V.ANY_POSITION;
    case "forEach":
      callBack(members(solver, array, false), false);
      return V.ANY_UNDEFINED;
    case "map": {
      const result = copyOf(solver, array, callBack(members(solver, array, false), used));
      // The callback may take away elements that it has yet to see.
      if (array.mayShrink) result.things[0].raise("mayHaveHoles");
      return result;
    }
    case "reduce":
    case "reduceRight":
      return reduce(solver, members(solver, array, false), position, receiver, args);
    default:
      callBack(key.startsWith("find") ? elements(solver, array) : members(solver, array, false), true);
      if (key === "filter") return copyOf(solver, array, items);
      if (key.endsWith("Index")) return V.ANY_POSITION;
      return key.startsWith("find") ? elements(solver, array) : V.ANY_BOOLEAN;
  }
}

function changeArray(solver: Solver, key: string, array: Thing, items: Value, args: Arguments): Value {
  const first = argumentAt(args, 0);
  const { cell, hasAccessor } = array.field(INDEX);
  if (hasAccessor) return callForeign(solver, array.value, args);
  if (array.isLocked) solver.mayThrow();
  solver.act.writes |= ELEMENTS;
  array.losePlaces();
  if (/^(?:push|unshift|pop|shift|splice)$/.test(key)) resize(array);
  if (/^(?:pop|shift|splice)$/.test(key)) array.raise("mayShrink");
  switch (key) {
    case "push":
    case "unshift":
      cell.add(argumentsFrom(args, 0));
      return array.field("length").cell.value;
    case "pop":
    case "shift":
      return elements(solver, array);
    case "splice":
      coerce(solver, V.join(first, argumentAt(args, 1)));
      cell.add(argumentsFrom(args, 2));
      return copyOf(solver, array, items);
    case "fill":
      cell.add(first);
      coerce(solver, argumentsFrom(args, 1));
      return array.value;
    case "sort":
      compare(solver, items, first);
      return array.value;
    default:
      coerce(solver, argumentsFrom(args, 0));
      return array.value;
  }
}

function copyOf(solver: Solver, array: Thing, items: Value): Value {
  const result = newArray(solver, items);
  result.field("length").cell.add(solver.read(array.field("length").cell));
  if (array.mayHaveHoles) result.raise("mayHaveHoles");
  return result.value;
}

export function compare(solver: Solver, items: Value, comparison: Value): void {
  if (comparison.kinds & V.UNDEFINED) coerce(solver, items);
  if (!V.isOnly(comparison, V.UNDEFINED))
    coerce(solver, call(solver, comparison, V.ANY_UNDEFINED, listOf(items, items), true));
}

function concatenated(solver: Solver, result: Value, added: Value): Value {
  const [array] = result.things;
  const { cell } = array.field(INDEX);
  cell.add(flattened(solver, added));
  if (added.kinds & V.FOREIGN) array.raise("mayHaveHoles");
  for (const thing of added.things) {
    // A symbol can make `concat` spread an object, or take an array whole.
    const isOdd = thing.kind !== "host" && mayHaveSymbols(solver, thing);
    if (isOdd) cell.add(V.join(thing.value, elementsOfList(solver, thing.value)));
    if (isOdd || thing.mayHaveHoles) array.raise("mayHaveHoles");
  }
  return result;
}

function mayHaveSymbols(solver: Solver, thing: Thing): boolean {
  solver.act.reads |= propertyBit(SYMBOL_KEY);
  return lineage(solver, thing).some(
    ({ escaped, fields }) => escaped || fields.has(SYMBOL_KEY) || fields.has(ANY_KEY),
  );
}

/** The value with its arrays opened. With `seen`, to any depth or none. */
function flattened(solver: Solver, value: Value, seen?: Set<Thing>): Value {
  probe(value);
  let result = V.primitivesOf(value);
  if (value.kinds & V.FOREIGN) result = V.join(result, get(solver, V.ANY_FOREIGN, INDEX));
  for (const thing of value.things) {
    if (thing.kind !== "array" || seen) result = V.join(result, thing.value);
    if (thing.kind !== "array" || seen?.has(thing)) continue;
    const items = members(solver, thing, false);
    result = V.join(result, seen ? flattened(solver, items, seen.add(thing)) : items);
  }
  return result;
}

export function reduce(
  solver: Solver,
  items: Value,
  position: Value,
  receiver: Value,
  args: Arguments,
): Value {
  const total = cellHere(solver, "total");
  total.add(args.values.length > 1 ? args.values[1] : V.join(items, argumentsFrom(args, 1)));
  solver.mayThrow();
  const given = listOf(solver.read(total), items, position, receiver);
  total.add(call(solver, argumentAt(args, 0), V.ANY_UNDEFINED, given, true));
  return total.value;
}
