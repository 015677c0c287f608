// Where the program's objects are made, and what they inherit from.

import type { Cause } from "../../../program/obstacles.ts";
import type { Node } from "../../syntax/tree.ts";
import { propertyBit } from "../act.ts";
import { PLAIN_CLASSES } from "../host/corrections.ts";
import { ANY_KEY, INDEX, type Key, OPEN_KEYS, SYMBOL_KEY } from "../keys.ts";
import { madeOf } from "../texts.ts";
import { Cell, type Field, type Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { letEscape } from "./escape.ts";
import type { Solver } from "./solver.ts";

/** A longer literal is a table, whose elements are alike. */
const MOST_PLACES = 16;

export function makeThing(solver: Solver, kind: Thing["kind"]): Thing {
  const thing = solver.newThing(kind);
  if (kind === "array") Object.assign(thing.field("length"), { definite: true, isEnumerable: false });
  if (solver.world.patchesBuiltIns) letEscape(solver, thing.value);
  return thing;
}

/** The thing that stands for what this node makes. `role` tells apart several that one node makes. */
export function thingAt(solver: Solver, node: Node, kind: Thing["kind"], role: string = kind): Thing {
  const roles = solver.made.get(node) ?? new Map<string, Thing>();
  let thing = roles.get(role);
  if (!thing) {
    thing = makeThing(solver, kind);
    solver.made.set(node, roles.set(role, thing));
  }
  return thing;
}

/** A place for a value that a built-in keeps while it is called here. */
export function cellHere(solver: Solver, role: string): Cell {
  return thingAt(solver, solver.site, "object", role).field(INDEX).cell;
}

/** The array that this node makes of just these elements. */
export function tupleAt(solver: Solver, node: Node, items: Value[], role = "array"): Thing {
  const tuple = thingAt(solver, node, "array", role);
  const length = tuple.field("length").cell;
  if (V.isNothing(length.value) && (items.length <= MOST_PLACES || solver.tracer))
    tuple.places = items.map(() => new Cell());
  length.add(V.ofConstant(items.length));
  items.forEach((item, index) => {
    tuple.field(INDEX).cell.add(item);
    tuple.places?.[index].add(item);
  });
  return tuple;
}

export function newArray(solver: Solver, elements: Value, role = "array"): Thing {
  const array = thingAt(solver, solver.site, "array", role);
  resize(array);
  array.field(INDEX).cell.add(elements);
  return array;
}

export function newPair(solver: Solver, key: Value, value: Value): Value {
  return tupleAt(solver, solver.site, [key, value], "pair").value;
}

/** An object that a built-in makes here, and gives these properties. */
export function newRecord(solver: Solver, role: string, properties: Record<string, Value>): Thing {
  const record = thingAt(solver, solver.site, "object", role);
  for (const [key, value] of Object.entries(properties)) {
    define(solver, record, key, value, false);
    fix(solver, record, key);
  }
  return record;
}

/** Notes that an array's length may change, to about `size`. */
export function resize(array: Thing, size: Value = V.ANY_COUNT): void {
  const isModest = V.isOnly(size, V.NUMERIC | V.NULLISH | V.BOOLEAN) && size.max <= V.COUNTER_LIMIT;
  array.field("length").cell.add(isModest ? V.ANY_COUNT : V.ofRange(0, 2 ** 32));
}

/** Gives a thing a property of its own, as a literal or a class does. */
export function define(
  solver: Solver,
  thing: Thing,
  key: Key,
  value: Value,
  atBirth: boolean,
  isEnumerable = true,
): Field {
  if (typeof key !== "string") {
    reflect(solver, thing);
    thing.field(OPEN_KEYS).cell.add(V.ofTexts(madeOf(key.sources)));
  }
  const field = thing.field(typeof key === "string" ? key : ANY_KEY);
  if (atBirth && typeof key === "string" && key !== INDEX && key !== SYMBOL_KEY && !field.isDeleted)
    field.definite = true;
  if (isEnumerable && field.isEnumerable === false) thing.keys.changed();
  field.isEnumerable = isEnumerable || field.isEnumerable === true;
  field.cell.add(value);
  return field;
}

export function addAccessor(
  solver: Solver,
  thing: Thing,
  field: Field,
  role: "getters" | "setters",
  code: Value,
): void {
  // A built-in as an accessor could lead from model to model without end.
  const hosts = code.things.filter(({ kind }) => kind === "host");
  letEscape(solver, V.withThings(V.NOTHING, hosts));
  const own = V.withThings(
    code,
    code.things.filter(({ kind }) => kind !== "host"),
  );
  const accessors = [own, hosts.length > 0 ? V.ANY_FOREIGN : V.NOTHING].reduce(V.join, field[role]);
  if (accessors === field[role]) return;
  field[role] = accessors;
  thing.changed();
  field.cell.changed();
}

/** The thing and all that it inherits from. One that inherits from what we can't see has escaped itself. */
export function lineage(solver: Solver, thing: Thing): Thing[] {
  const chain = [thing];
  for (const link of chain) {
    link.watch(solver.reader);
    const parents = solver.read(link.prototypes);
    if (parents === V.NOTHING) continue;
    solver.spend(parents.things.length);
    if (parents.kinds & V.FOREIGN || parents.things.some((parent) => isHidden(parent, link)))
      letEscape(solver, thing.value);
    for (const parent of parents.things) if (!chain.includes(parent)) chain.push(parent);
  }
  return chain;
}

function isHidden(parent: Thing, child: Thing): boolean {
  if (parent.kind === "host") return !PLAIN_CLASSES.test(parent.type);
  return parent.escaped !== undefined || (parent.kind !== "object" && parent.kind !== child.kind);
}

/** The program's own among a thing and all that it inherits from. */
function ownLineage(solver: Solver, thing: Thing): Thing[] {
  return lineage(solver, thing).filter(({ kind }) => kind !== "host");
}

/** Notes that any key of the thing may be used by its name. */
export function reflect(solver: Solver, thing: Thing, how: Cause["how"] = "computed"): void {
  for (const link of lineage(solver, thing)) {
    if (link.reflected || (link.kind === "host" && link !== thing)) continue;
    link.reflected = solver.blame(how);
    link.changed();
  }
}

/** Notes that something other than a literal key uses this name on the thing. */
export function fix(solver: Solver, thing: Thing, key: string, how: Cause["how"] = "named"): void {
  thing.field(key).fixed ??= solver.blame(how);
  thing.raise("isTakenWhole");
}

export function probe({ things }: Value): void {
  for (const thing of things) thing.probed = true;
}

/** Whether the value is always of this kind, and out of the reach of code that we can't see. */
export function isAlwaysOwn(solver: Solver, { kinds, things }: Value, kind: Thing["kind"]): boolean {
  for (const thing of things) thing.watch(solver.reader);
  return kinds === 0 && things.every((thing) => thing.kind === kind && !thing.escaped);
}

/** The functions that the thing has or inherits under one of these keys, which are looked for on every object. */
export function implicitMethods(solver: Solver, thing: Thing, keys: string[]): Field[] {
  for (const key of keys) solver.act.reads |= propertyBit(key);
  return ownLineage(solver, thing).flatMap((link) =>
    keys.flatMap((key) => {
      const field = link.fields.get(key);
      return field && (V.mayBeCallable(solver.read(field.cell)) || field.getters !== V.NOTHING) ? field : [];
    }),
  );
}
