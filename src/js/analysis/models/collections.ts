// Maps, sets and iterators hold their items, and look at none of them.
import { ELEMENTS } from "../act.ts";
import { INDEX, KEYS, RETURNED, SENT, VALUES } from "../keys.ts";
import { get } from "../solver/access.ts";
import { type Arguments, argumentAt, listOf } from "../solver/arguments.ts";
import { call } from "../solver/calls.ts";
import { callForeign } from "../solver/foreign.ts";
import { isAlwaysOwn, newRecord, probe, thingAt } from "../solver/heap.ts";
import { contents, elementAt, iterate, step } from "../solver/iteration.ts";
import type { Model, Models, Solver } from "../solver/solver.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { newIterator } from "./arrays.ts";
import { forKeys, keysWithModels } from "./table.ts";

const NOT_OF_WEAK = ["clear", "forEach", "keys", "values", "entries"];

/** A method that is followed as long as its receiver is. */
function methodOf(
  kind: Thing["kind"],
  work: (solver: Solver, key: string, thing: Thing, args: Arguments) => Value,
): Model {
  return (solver, { member, self, args }) => {
    if (!isAlwaysOwn(solver, self, kind)) return callForeign(solver, self, args);
    solver.mayThrow();
    return V.joinAll(self.things, (thing) => work(solver, member.key, thing, args));
  };
}

export const COLLECTIONS: Models = {
  ...forKeys("Map WeakMap Set WeakSet", "@new", (solver, { member: { owner }, args }) => {
    const kind = owner.endsWith("Map") ? "map" : "set";
    const collection = thingAt(solver, solver.site, kind);
    for (const key of owner.startsWith("Weak") ? NOT_OF_WEAK : [])
      Object.assign(collection.field(key), { isEnumerable: false }).cell.add(V.ANY_UNDEFINED);
    const items = iterate(solver, V.without(argumentAt(args, 0), V.NULLISH));
    solver.mayThrow();
    store(collection, ...(kind === "set" ? ([items, items] as const) : entriesIn(solver, items)));
    return collection.value;
  }),
  ...forKeys("map", keysWithModels("map"), methodOf("map", callOnCollection)),
  ...forKeys("set", keysWithModels("set"), methodOf("set", callOnCollection)),
  "iterator.next": methodOf("iterator", (solver, _, iterator, args) => {
    iterator.field(SENT).cell.add(argumentAt(args, 0));
    const last = V.join(contents(solver, iterator, RETURNED), V.ANY_UNDEFINED);
    return newRecord(solver, "step", { value: V.join(step(solver, iterator), last), done: V.ANY_BOOLEAN })
      .value;
  }),
};

/** The keys and the values of these pairs. */
export function entriesIn(solver: Solver, pairs: Value): [Value, Value] {
  probe(pairs);
  const anyPart = get(solver, V.objectsOf(pairs), INDEX);
  const partAt = (index: number): Value => elementAt(solver, pairs, V.ofConstant(index)) ?? anyPart;
  return [partAt(0), partAt(1)];
}

function callOnCollection(solver: Solver, key: string, collection: Thing, args: Arguments): Value {
  const [keys, values] = [contents(solver, collection, KEYS), contents(solver, collection, VALUES)];
  const [first, second] = [argumentAt(args, 0), argumentAt(args, 1)];
  if (/^(?:set|add|delete|clear)$/.test(key)) solver.act.writes |= ELEMENTS;
  switch (key) {
    case "set":
    case "add":
      store(collection, first, key === "set" ? second : first);
      return collection.value;
    case "get":
      return V.join(values, V.ANY_UNDEFINED);
    case "forEach":
      call(solver, first, second, listOf(values, keys, collection.value), false);
      return V.ANY_UNDEFINED;
    case "keys":
    case "values":
    case "entries":
      return newIterator(solver, collection, key, keys, values);
    case "clear":
      return V.ANY_UNDEFINED;
    default:
      return V.ANY_BOOLEAN;
  }
}

function store(collection: Thing, key: Value, value: Value): void {
  collection.field(KEYS).cell.add(key);
  collection.field(VALUES).cell.add(value);
}
