// What follows once code that we can't see may hold an object.

import { PLAIN_CLASSES } from "../host/corrections.ts";
import { hasMember, isBrowsers, keysOfType, memberOf, membersOf } from "../host/interfaces.ts";
import { ANY_KEY, SYMBOL_KEY } from "../keys.ts";
import type { Field, Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { addTo, madeUpFields } from "./additions.ts";
import { UNKNOWN_ARGUMENTS } from "./arguments.ts";
import { callHost, letOutsideCall } from "./calls.ts";
import { lineage } from "./heap.ts";
import { isLanguagePrototype, isPlaceholder } from "./hosts.ts";
import type { Solver } from "./solver.ts";

export const COERCION_KEYS = ["valueOf", "toString", "join", SYMBOL_KEY, ANY_KEY];

export function letEscape(solver: Solver, value: Value): void {
  const { kinds, things, texts } = value;
  solver.tracer?.look(solver, value, "escapes");
  if (kinds & V.SYMBOL && !(kinds & V.FOREIGN)) solver.raise("losesSymbols");
  solver.sources.escape(texts.sources);
  for (const thing of things) {
    if (thing.escaped || isPlaceholder(thing)) continue;
    thing.escaped = solver.blame("escapes");
    thing.changed();
    solver.keepDoing(() => (thing.kind === "host" ? loseHost : loseOwn)(solver, thing), thing.escaped);
    // No program writes to a method by way of an unknown object.
    if (thing.kind === "host" && !thing.member) receiveStrangeWrites(solver, thing);
  }
}

export function patchBuiltIns(solver: Solver): void {
  if (solver.world.patchesBuiltIns) return;
  solver.raise("patchesBuiltIns");
  const records = [solver.strangers, solver.lostOwners, solver.addedOn];
  for (const thing of solver.things)
    if (thing.kind !== "host" && !records.includes(thing)) letEscape(solver, thing.value);
}

/** All that an escaped object holds escapes with it. */
function loseOwn(solver: Solver, thing: Thing): void {
  thing.watch(solver.reader);
  thing.keys.watch(solver.reader);
  const parents = solver.read(thing.prototypes);
  letEscape(
    solver,
    V.withThings(
      parents,
      parents.things.filter(({ kind }) => kind !== "host"),
    ),
  );
  for (const [key, field] of thing.fields) loseField(solver, key, field);
  const keys = [...thing.fields].flatMap(([key, { isPresent }]) =>
    isPresent && key !== "constructor" ? key : [],
  );
  addToHostParents(solver, thing, keys);
  // The browser makes the instances of a custom element, so no thing has its fields.
  if (thing.firstPrototype) addToHostParents(solver, thing.firstPrototype, fieldKeysOf(thing));
  if (thing.isLocked) solver.raise("refusesWrites");
  if (thing.kind === "function") letOutsideCall(solver, thing);
}

/** The browser hands back an instance of a subclass as one of its own. */
function addToHostParents(solver: Solver, thing: Thing, keys: string[]): void {
  for (const link of lineage(solver, thing))
    if (link.additions === solver.additions && link !== thing && !PLAIN_CLASSES.test(link.type))
      for (const key of keys) addTo(solver, link, key, V.UNKNOWN);
}

function fieldKeysOf({ classNode }: Thing): string[] {
  return (classNode?.members ?? []).flatMap(({ kind, isStatic, key }) =>
    kind === "field" && !isStatic && key.type !== "Private" ? (key.holds?.texts.exact ?? []) : [],
  );
}

export function loseField(solver: Solver, key: string, field: Field): void {
  const value = solver.read(field.cell);
  letEscape(solver, V.join(value, V.join(field.getters, field.setters)));
  if (field.hasAccessor) solver.raise("accessTraps");
  if (field.getters !== V.NOTHING) solver.raise("refusesWrites");
  if (COERCION_KEYS.includes(key) && V.mayBeCallable(value)) solver.raise("coercionTraps");
}

/** A function of the host's may now be called with anything. */
function loseHost(solver: Solver, thing: Thing): void {
  if (isLanguagePrototype(thing)) patchBuiltIns(solver);
  // What every function has is no power.
  for (const key of thing.additions === thing ? keysOfType(thing.type) : [])
    if (memberOf(thing.type, key)?.owner !== "function") solver.lostOwners.field(key).cell.add(thing.value);
  for (const isNew of thing.isCallable ? [false, true] : [])
    letEscape(solver, callHost(solver, thing, V.UNKNOWN, UNKNOWN_ARGUMENTS, true, isNew));
  if (thing.type !== "window")
    for (const [key, field] of madeUpFields(solver, thing)) loseField(solver, key, field);
}

/** An unknown object that is written to may be this one of the host's. */
function receiveStrangeWrites(solver: Solver, thing: Thing): void {
  const { keys, changes } = solver.strangeWrites;
  let received = 0;
  solver.keepDoing(() => {
    changes.watch(solver.reader);
    while (received < keys.length) receiveWrite(solver, thing, keys[received++]);
  }, thing.escaped);
}

function receiveWrite(solver: Solver, thing: Thing, key: string): void {
  const { type } = thing;
  const isReplaced = solver.replacedKeys.has(key);
  const isMethod = (): boolean => membersOf(type, key).all.some(({ params }) => params);
  if (key === ANY_KEY && isBrowsers(type)) {
    if (isReplaced && !hasMember(type, "@named")) solver.patchedHosts.add(thing.value);
  } else if (isUnlisted(thing, key) || (isReplaced && (key === ANY_KEY ? type !== "window" : isMethod())))
    addTo(solver, thing, key, V.UNKNOWN);
}

/** The browser's objects look among the strangers' fields themselves, and the window's globals are exposure's affair. */
function isUnlisted(thing: Thing, key: string): boolean {
  return (
    thing.additions === thing && key !== ANY_KEY && thing.type !== "window" && !hasMember(thing.type, key)
  );
}
