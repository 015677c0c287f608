// What is done to an unknown object: one of the host's that has no model, or one of the program's that has escaped.
import { POSSIBLE, UNLIKELY } from "../act.ts";
import { isHandler, isHostKey, memberOf, membersOf, powersNamed } from "../host/interfaces.ts";
import { ANY_KEY, type Key } from "../keys.ts";
import type { Field } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { type Arguments, argumentsFrom } from "./arguments.ts";
import { COERCION_KEYS, letEscape } from "./escape.ts";
import { handlersOfAttributes } from "./events.ts";
import { getOfHost } from "./host-reads.ts";
import { ANY_CLASS, ANY_PROTOTYPE, functionOf, hostOf, hostThing } from "./hosts.ts";
import { forNames, namesAmong } from "./open-keys.ts";
import { noteReadOfPage } from "./page-texts.ts";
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

/** Reads from an escaped object of the program's, which may inherit from anything. */
export function getOfEscaped(solver: Solver, key: Key): Value {
  solver.touchForeign();
  return V.join(
    V.UNKNOWN,
    forNames(solver, key, "escaped", (name) => powersUnder(solver, name)),
  );
}

function powersUnder(solver: Solver, key: string): Value {
  const field = noteKey(solver, key);
  if (!field.isRead) solver.strangers.changed();
  field.isRead = true;
  if (!isHostKey(key) && key !== "constructor" && key !== "__proto__") return V.NOTHING;
  if (memberOf("Symbol", key)?.type[0] === "symbol") solver.raise("losesSymbols");
  for (const member of membersOf("Node", key).all) noteReadOfPage(solver, member);
  if (isHandler(memberOf("HTMLElement", key))) handlersOfAttributes(solver);
  if (key === "constructor") return hostOf(solver, ANY_CLASS);
  if (key === "__proto__") return hostOf(solver, ANY_PROTOTYPE);
  return V.joinAll(powersNamed(key), (member) => {
    if (member.type.includes("Window")) letEscape(solver, hostOf(solver, "window"));
    return member.params ? functionOf(solver, member) : V.NOTHING;
  });
}

export function getOfForeign(solver: Solver, key: Key): Value {
  noteKeyOfUnknown(solver, key);
  const { findings } = solver;
  if (!findings.asksUnknownForName && namesAmong(solver, key, ["name"]).length > 0)
    findings.asksUnknownForName = solver.blame("inspected");
  const ofOwners = forNames(solver, key, "foreign", (name) =>
    V.joinAll(solver.read(solver.lostOwners.field(name).cell).things, (owner) =>
      getOfHost(solver, owner, name, owner.value, false),
    ),
  );
  return V.join(getOfEscaped(solver, key), ofOwners);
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

export function writeStranger(solver: Solver, key: string, mayBeCode: boolean): void {
  const { replacedKeys, strangeWrites } = solver;
  const { cell } = noteKey(solver, key);
  if (cell.value !== V.NOTHING && (!mayBeCode || replacedKeys.has(key))) return;
  if (mayBeCode) replacedKeys.add(key);
  cell.add(V.UNKNOWN);
  strangeWrites.keys.push(key);
  strangeWrites.changes.changed();
}

export function setOfForeign(solver: Solver, key: Key, value: Value): void {
  letEscape(solver, value);
  const mayBeCode = V.mayBeCallable(value);
  const write = (name: string): Value => {
    writeStranger(solver, name, mayBeCode);
    for (const { role, type } of powersNamed(name))
      if (role === "writable") convert(solver, typeof key === "string" ? value : V.UNKNOWN, type);
    return V.NOTHING;
  };
  forNames(solver, key, `write ${mayBeCode}`, write);
  if (typeof key !== "string") {
    write(ANY_KEY);
    // A listing gives it back.
    solver.sources.escape(key.sources);
  }
  const mayConvert = typeof key !== "string" || COERCION_KEYS.includes(key);
  if (mayConvert && value.things.some(({ kind }) => kind === "function")) solver.raise("coercionTraps");
  solver.foreignCall();
  solver.mayBeRefused(solver.world.refusesWrites ? POSSIBLE : UNLIKELY);
}
