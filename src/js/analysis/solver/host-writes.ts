// Writing the members of the host's objects, and putting new ones on them.
import { POSSIBLE, UNLIKELY, WORLD } from "../act.ts";
import {
  hasMember,
  isBrowsers,
  isHandler,
  isHostKey,
  isSubtype,
  type Member,
  memberOf,
  membersOf,
} from "../host/interfaces.ts";
import { ANY_KEY, INDEX, type Key, VALUES } from "../keys.ts";
import type { Texts } from "../texts.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { additionsFor, addTo, madeUpFields } from "./additions.ts";
import { coerce } from "./coercion.ts";
import { COERCION_KEYS, letEscape, patchBuiltIns } from "./escape.ts";
import { listen } from "./events.ts";
import { setOfForeign } from "./foreign.ts";
import { reflect } from "./heap.ts";
import { EXTENSIBLE, mayBeWindow, noteWindowKey } from "./host-reads.ts";
import { ANY_CLASS, ANY_PROTOTYPE, BY_CHANCE, hostThing, isLanguagePrototype } from "./hosts.ts";
import { forNames } from "./open-keys.ts";
import { callSetters } from "./own-access.ts";
import { convert } from "./signatures.ts";
import type { Solver } from "./solver.ts";
import { isOpenGlobal } from "./variables.ts";

export function setOfHost(
  solver: Solver,
  thing: Thing,
  key: Key,
  value: Value,
  index: Value,
  isNamed = true,
): void {
  const { type } = thing;
  // Only the window's properties are followed as variables are.
  if (type !== "window") solver.tracer?.look(solver, value, "escapes");
  if (type === BY_CHANCE || type === ANY_CLASS) return;
  solver.act.writes |= WORLD;
  solver.mayThrow();
  const isNew = typeof key === "string" && !key.startsWith("\0") && !(key in {}) && !hasMember(type, key);
  if (type === ANY_PROTOTYPE || (isLanguagePrototype(thing) && !(isNew && EXTENSIBLE.test(type)))) {
    patchBuiltIns(solver);
    setOfForeign(solver, key, value);
  } else if (typeof key !== "string") setByOpenKey(solver, thing, key, value);
  else if (key === INDEX && memberOf(type, "@index")?.role === "writable")
    setElement(solver, thing, value, index);
  else {
    if (isNamed) noteWindowKey(solver, thing, key);
    setByName(solver, thing, key, value);
  }
}

function setElement(solver: Solver, thing: Thing, value: Value, index: Value): void {
  convert(solver, value, (memberOf(thing.type, "@index") as Member).type);
  if (thing.type !== "typed") solver.foreignCall();
  if (V.isOnly(index, V.NUMERIC | V.BIGINT)) return;
  // Under a key such as `null`, a typed array keeps any value, as an ordinary property.
  thing.field(INDEX).cell.add(value);
  letEscape(solver, value);
}

function setByName(solver: Solver, thing: Thing, key: string, value: Value): void {
  const { type } = thing;
  const found = membersOf(type, key);
  const isPrototype = thing.hostName.endsWith(".prototype");
  const named = membersOf(type, "@named");
  const takesAnyName = found.all.length === 0 && !isPrototype && named.all[0]?.role === "writable";
  const { all, isCertain } = takesAnyName ? named : found;
  const attributes = all.filter((member) => !member.params && !isHandler(member));
  for (const member of attributes) setAttribute(solver, member, value);
  if (isBrowsers(type) && type !== "window") solver.mayBeRefused(UNLIKELY);
  const holder = additionsFor(solver, all.some(isHandler) ? solver.additions : thing);
  holder.watch(solver.reader);
  callSetters(solver, holder.field(key), thing.value, value);
  // A style takes only the names of properties of CSS.
  const isMadeUp =
    isSubtype(type, "CSSStyleDeclaration") &&
    takesAnyName &&
    /^\w+$/.test(key) &&
    (!isHostKey(key) || !V.isOnly(value, V.STRING));
  const isTaken = isCertain && attributes.length > 0 && !isMadeUp;
  if (all.some(isHandler)) listen(solver, V.ofConstant(key.slice(2)), value, thing.value, true);
  else if (isTaken && (holder !== thing || all[0].role === "writable")) return;
  add(solver, all.some(isHandler) ? holder : thing, key, value, all.length > 0);
  // The window inherits from these, but keeps what it is given apart.
  if (isPrototype && isSubtype("window", type)) {
    add(solver, hostThing(solver, "window"), key, value, true);
    add(solver, thing, key, value, true);
  }
}

function setAttribute(solver: Solver, member: Member, value: Value): void {
  if (member.role === "writable") solver.sources.escape(convert(solver, value, member.takes));
  else {
    // Some hand the value on, as `style` does to its `cssText`.
    solver.sources.escape(coerce(solver, value));
    solver.mayBeRefused(POSSIBLE);
  }
  if (!member.isQuiet || solver.watchesAttributes) solver.foreignCall();
}

/** Puts a property of the program's on a built-in. Only a function that a literal key puts there may be renamed. */
function add(solver: Solver, thing: Thing, key: string, value: Value, isListed: boolean): void {
  const { type, additions } = thing;
  const { site, cause, findings } = solver;
  const field = addTo(solver, thing, key, value);
  // A browser that is newer than our tables may know this name, but hardly for a function.
  const isMethod = value.kinds === 0 && value.things.every(({ kind }) => kind === "function");
  // The language looks for these by itself, on any object.
  const isSought = key === "toJSON" || key === "then";
  if (isListed || isSought || !isMethod || site.type !== "Member") field.fixed ??= solver.blame("named");
  if (isSought) patchBuiltIns(solver);
  if (type === "window") solver.cause = findings.exports.get(key) ?? cause;
  const isOpen =
    type === "window" ? isOpenGlobal(solver, key) : type === "EventTarget" || additions.reflected;
  if (isOpen || key === "__proto__" || COERCION_KEYS.includes(key)) setOfForeign(solver, key, value);
  if (key === "__proto__") reflect(solver, additions);
  solver.cause = cause;
}

function setByOpenKey(solver: Solver, thing: Thing, key: Texts, value: Value): void {
  const { type } = thing;
  if (type === "typed") {
    setElement(solver, thing, value, V.UNKNOWN);
    // The key may be a name, under which a read finds the value again.
    thing.field(VALUES).cell.add(value);
  } else if (memberOf(type, "@named")?.role === "writable") setByName(solver, thing, ANY_KEY, value);
  else {
    if (mayBeWindow(thing)) solver.sink("global", key);
    forNames(solver, key, `set ${thing.id}`, (name) => {
      if (hasMember(type, name)) setByName(solver, thing, name, V.UNKNOWN);
      return V.NOTHING;
    });
    // It may be any of the program's own names there, and a listing gives it back.
    if (type !== "window") madeUpFields(solver, thing);
    solver.sources.escape(key.sources);
    const holder = additionsFor(solver, thing);
    if (holder !== thing && V.mayBeCallable(value)) solver.patchedHosts.add(thing.value);
    // The globals that the key may name are taken out of sight one by one.
    if (holder === thing && type !== "window") reflect(solver, holder);
    if (type !== "window") holder.field(ANY_KEY).cell.add(holder === thing ? value : V.UNKNOWN);
    letEscape(solver, value);
    solver.sources.escape(coerce(solver, value));
    solver.foreignCall();
    solver.mayBeRefused(UNLIKELY);
  }
}
