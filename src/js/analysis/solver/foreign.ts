// What is done to an unknown object: one of the host's that has no model, or one of the program's that has escaped.
import { POSSIBLE, UNLIKELY } from "../act.ts";
import { powersNamed } from "../host/interfaces.ts";
import { ANY_KEY, type Key } from "../keys.ts";
import type { Field } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { type Arguments, argumentsFrom } from "./arguments.ts";
import { COERCION_KEYS, letEscape } from "./escape.ts";
import { getOfHost } from "./host-access.ts";
import { ANY_CLASS, ANY_PROTOTYPE, functionOf, hostOf, hostThing } from "./hosts.ts";
import { convert } from "./signatures.ts";
import type { Solver } from "./solver.ts";

export function callForeign(solver: Solver, self: Value, args: Arguments): Value {
  // A function that is called on one of the browser's objects was found on it, so is no stranger to it.
  const escaping = self.things.filter(
    ({ kind, additions }) => kind !== "host" || additions !== solver.additions,
  );
  letEscape(solver, V.withThings(self, escaping));
  letEscape(solver, argumentsFrom(args, 0));
  solver.foreignCall();
  return V.UNKNOWN;
}

function noteKey(solver: Solver, key: string): Field {
  const field = solver.strangers.field(key);
  if (!field.fixed) solver.strangers.changed();
  field.fixed ??= solver.blame("named");
  return field;
}

/** The names that an open key may have: those that the program spells out, and those that fit a part of it. */
export function namesFor(solver: Solver, key: Key): string[] {
  if (typeof key === "string") return [key];
  const { start, end } = key;
  const spelled = solver.sources.spelledBy(key, solver.reader);
  solver.spend(spelled.length);
  if (start === "" && end === "") return spelled;
  solver.additions.keys.watch(solver.reader);
  const fits = (name: string): boolean => name.startsWith(start) && name.endsWith(end);
  return [...spelled, ...[...solver.additions.fields.keys()].filter(fits)];
}

/** Reads from an escaped object of the program's, which may inherit from anything. */
export function getOfEscaped(solver: Solver, key: Key): Value {
  solver.touchForeign();
  return V.join(
    V.UNKNOWN,
    V.joinAll(namesFor(solver, key), (name) => powersUnder(solver, name)),
  );
}

function powersUnder(solver: Solver, key: string): Value {
  const field = noteKey(solver, key);
  if (!field.isRead) solver.strangers.changed();
  field.isRead = true;
  if (key === "constructor") return hostOf(solver, ANY_CLASS);
  if (key === "__proto__") return hostOf(solver, ANY_PROTOTYPE);
  return V.joinAll(powersNamed(key), (member) => {
    if (member.type.includes("Window")) letEscape(solver, hostOf(solver, "window"));
    return member.params ? functionOf(solver, member) : V.NOTHING;
  });
}

export function getOfForeign(solver: Solver, key: Key): Value {
  let result = getOfEscaped(solver, key);
  noteKeyOfUnknown(solver, key);
  for (const name of namesFor(solver, key)) {
    if (name === "name" && !solver.findings.askedOfForeign.has(name))
      solver.findings.askedOfForeign.set(name, solver.blame("inspected"));
    for (const owner of solver.read(solver.lostOwners.field(name).cell).things)
      result = V.join(result, getOfHost(solver, owner, name, owner.value, false));
  }
  return result;
}

/** An unknown object may be the window, if that has escaped. */
export function noteKeyOfUnknown(solver: Solver, key: Key): void {
  const { foreignKeys } = solver.findings;
  if (typeof key === "string") {
    if (!foreignKeys.has(key)) foreignKeys.set(key, solver.blame("named"));
    return;
  }
  const window = hostThing(solver, "window");
  window.watch(solver.reader);
  if (window.escaped) solver.sink("unsure", key);
}

export function setOfForeign(solver: Solver, key: Key, value: Value): void {
  letEscape(solver, value);
  const mayBeCode = V.mayBeCallable(value);
  const names = namesFor(solver, key);
  for (const name of typeof key === "string" ? names : [...names, ANY_KEY]) {
    const { cell } = noteKey(solver, name);
    if (mayBeCode && !solver.replacedKeys.has(name)) {
      solver.replacedKeys.add(name);
      cell.changed();
    }
    cell.add(V.UNKNOWN);
    if (COERCION_KEYS.includes(name) && value.things.some(({ kind }) => kind === "function"))
      solver.raise("coercionTraps");
    for (const member of powersNamed(name))
      if (member.role === "writable") convert(solver, value, member.type);
  }
  solver.foreignCall();
  solver.mayBeRefused(solver.world.refusesWrites ? POSSIBLE : UNLIKELY);
}
