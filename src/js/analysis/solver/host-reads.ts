// Reading the members of the host's objects, as their types say.
import { WORLD } from "../act.ts";
import { FORCES_LAYOUT } from "../host/corrections.ts";
import {
  areRelated,
  hasMember,
  isBrowsers,
  isHandler,
  isSubtype,
  keysOfType,
  type Member,
  memberOf,
  membersOf,
} from "../host/interfaces.ts";
import { ANY_KEY, INDEX, type Key, SYMBOL_KEY, VALUES } from "../keys.ts";
import { mayBe, type Texts } from "../texts.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { additionsFor, isAddedTo, madeUpFields } from "./additions.ts";
import { handlersOfAttributes } from "./events.ts";
import { getOfEscaped } from "./foreign.ts";
import { reflect } from "./heap.ts";
import {
  ANY_CLASS,
  ANY_PROTOTYPE,
  BY_CHANCE,
  functionOf,
  hostOf,
  isLanguagePrototype,
  prototypeOfType,
  TARGET_OF_EVENT,
} from "./hosts.ts";
import { forNames, isCalled, namesAmong } from "./open-keys.ts";
import { readField } from "./own-access.ts";
import { noteReadOfPage } from "./page-texts.ts";
import { produce } from "./signatures.ts";
import type { Solver } from "./solver.ts";
import { otherGlobal } from "./variables.ts";

/** The prototypes on which an addition of the program's is followed. Any other is taken as a patch. */
export const EXTENSIBLE = /^(?:array|string|number|map|set)$/;

/** What a member that is newer than our tables may be, where the program has the same name for a property of its own. */
const SOME_PRIMITIVE = V.ofKinds(V.NULLISH | V.BOOLEAN | V.NUMERIC | V.STRING);

export const mayBeWindow = ({ type, hostName }: Thing): boolean =>
  type === "window" || hostName === TARGET_OF_EVENT;

/** `isNamed` is false where the key isn't written after `window.`, but as a free name. */
export function getOfHost(solver: Solver, thing: Thing, key: Key, receiver: Value, isNamed = true): Value {
  const { type } = thing;
  if (type === BY_CHANCE)
    return typeof key === "string" && hasMember("function", key) ? byChance(solver) : V.ANY_UNDEFINED;
  if (type === ANY_CLASS && key === "prototype") return hostOf(solver, ANY_PROTOTYPE);
  if (type === ANY_CLASS && key === "constructor") return hostOf(solver, "Function");
  if (type === ANY_CLASS || type === ANY_PROTOTYPE) return V.NOTHING;
  if (isLanguagePrototype(thing)) return inherited(solver, type, key, receiver);
  if (typeof key !== "string") return getByOpenKey(solver, thing, key, receiver);
  if (isNamed) noteWindowKey(solver, thing, key);
  const { all, isCertain } = membersOf(type, key === INDEX ? "@index" : key);
  let result = V.joinAll(all, (member) => readMember(solver, member));
  // An engine that is loaded beside the program, such as A-Frame, keeps objects as attributes.
  if (key === "getAttribute" && solver.surroundings.hasOutsideCode) result = V.join(result, V.ANY_FOREIGN);
  if (solver.surroundings.controls.has(key) && isSubtype("HTMLFormElement", type))
    result = V.join(result, V.join(hostOf(solver, "Element"), hostOf(solver, "RadioNodeList")));
  if (type === "ComputedStyle" || FORCES_LAYOUT.test(key)) solver.act.fails = true;
  if (!isCertain || key === INDEX) result = V.join(result, V.ANY_UNDEFINED);
  if (type === "window" && (solver.surroundings.lostGlobals.has(key) || solver.surroundings.mayLack(key)))
    result = V.join(result, getOfEscaped(solver, key));
  if (all.length === 0 || (key === INDEX && hasMember(type, "@named")))
    result = V.join(result, unlisted(solver, thing, key, receiver));
  return V.join(result, added(solver, thing, key, receiver));
}

/** What is at an open key that no name of the program's fits. */
export function byChance(solver: Solver): Value {
  return V.join(hostOf(solver, BY_CHANCE), SOME_PRIMITIVE);
}

export function noteWindowKey(solver: Solver, { type }: Thing, key: string): void {
  const { windowKeys, unsureWindowKeys } = solver.findings;
  const keys = type === "window" ? windowKeys : type === "EventTarget" ? unsureWindowKeys : undefined;
  if (keys && !keys.has(key)) keys.set(key, solver.blame("global"));
}

function readMember(solver: Solver, member: Member): Value {
  const { role, type, params, isQuiet } = member;
  if (params) return functionOf(solver, member);
  if (role === "value") return V.ofConstant(Number(type[0]));
  if (role !== "constant") solver.act.reads |= WORLD;
  if (role !== "constant" && !isQuiet && type[0] !== "number" && type[0] !== "count") solver.mayThrow();
  noteReadOfPage(solver, member);
  return V.join(produce(solver, type, member), isHandler(member) ? handlersOfAttributes(solver) : V.NOTHING);
}

/** What the program may have put under the key. */
function added(solver: Solver, thing: Thing, key: string, receiver: Value): Value {
  if (key === INDEX && hasMember(thing.type, "@index")) return V.NOTHING;
  const { all, isCertain } = membersOf(thing.type, key);
  const holder = all.some(isHandler) ? solver.additions : thing.additions;
  const isShared = holder === solver.additions;
  const isListed = all.length > 0 && !all.some(isHandler);
  holder.watch(solver.reader);
  // Objects of other types may have been given anything under this name.
  const isAdded = all.some(isHandler) || isAddedTo(solver, thing, key);
  let result = isAdded ? readField(solver, holder.field(key), receiver) : V.NOTHING;
  const anyKey = holder.fields.get(ANY_KEY);
  if (anyKey && !(isListed && isShared)) result = V.join(result, readField(solver, anyKey, receiver));
  if (isShared && !(isListed && isCertain))
    result = V.join(result, solver.read(solver.strangers.field(key).cell));
  const isPatched =
    all.some(({ params }) => params) &&
    solver.read(solver.patchedHosts).things.some((other) => areRelated(other.type, thing.type));
  const isSeen = (holder.escaped && isShared) || holder.reflected || solver.world.patchesBuiltIns;
  if (isPatched || (isSeen && !isListed)) result = V.join(result, getOfEscaped(solver, key));
  if (!V.isNothing(result)) solver.act.reads |= WORLD;
  return result;
}

/** Whether it is a built-in that has no such member, and to which the program can have added none. */
export function surelyLacks(solver: Solver, thing: Thing, key: string): boolean {
  const { kind, type } = thing;
  const isClosed =
    kind === "host" &&
    (type === "Math" || isBrowsers(type)) &&
    !areRelated(type, "EventTarget") &&
    !hasMember(type, "@named");
  return (
    isClosed &&
    !(key in {} || hasMember(type, key) || solver.isOwnKey(key)) &&
    V.isNothing(solver.read(solver.strangers.field(ANY_KEY).cell)) &&
    V.isNothing(added(solver, thing, key, thing.value))
  );
}

/** What is under a key that the type doesn't list. */
function unlisted(solver: Solver, thing: Thing, key: string, receiver: Value): Value {
  const { type } = thing;
  if (key === "__proto__" || key === "constructor") {
    const isInstance = thing.additions === solver.additions && isBrowsers(type);
    const name = key === "__proto__" ? `${type}.prototype` : `typeof ${type}`;
    return V.join(
      getOfEscaped(solver, isInstance ? SYMBOL_KEY : key),
      isInstance ? hostOf(solver, name) : V.NOTHING,
    );
  }
  if (key in {}) return inherited(solver, "object", key, receiver);
  if (type === "window") return otherGlobal(solver, key);
  solver.act.reads |= WORLD;
  const named = membersOf(type, "@named");
  const result = V.joinAll(named.all, (member) => readMember(solver, member));
  if (named.isCertain && key !== SYMBOL_KEY) return result;
  if (type === "EventTarget" || !solver.isOwnKey(key)) return V.join(result, getOfEscaped(solver, key));
  if (type === "typed") return solver.read(thing.field(VALUES).cell);
  return isBrowsers(type) || thing.isCallable ? V.join(result, byChance(solver)) : result;
}

function getByOpenKey(solver: Solver, thing: Thing, key: Texts, receiver: Value): Value {
  const { type } = thing;
  const named = forNames(solver, key, `get ${thing.id}`, (name) =>
    type === "window" || hasMember(type, name) ? getOfHost(solver, thing, name, thing.value) : V.NOTHING,
  );
  const madeUp = type === "window" ? [] : madeUpFields(solver, thing).filter(([name]) => mayBe(key, name));
  const spelled = madeUp.reduce((all, [, field]) => V.join(all, readField(solver, field, receiver)), named);
  if (mayBeWindow(thing)) solver.sink("global", key);
  else if (thing.additions === thing) reflect(solver, additionsFor(solver, thing));
  const contents = [memberOf(type, "@index"), memberOf(type, "@named")].flatMap((member) => member ?? []);
  if (
    contents.length === 0 ||
    isSubtype(type, "EventTarget") ||
    thing.additions === thing ||
    isCalled(solver)
  ) {
    solver.touchForeign();
    if (type === "EventTarget") solver.sink("unsure", key);
    return V.join(spelled, V.UNKNOWN);
  }
  solver.act.fails ||= type === "ComputedStyle";
  const held = V.joinAll(contents, (member) => readMember(solver, member));
  const rest = V.join(
    hostOf(solver, BY_CHANCE),
    V.join(V.ANY_UNDEFINED, solver.read(thing.field(INDEX).cell)),
  );
  return V.join(V.join(spelled, held), rest);
}

/** Those of objects and functions are left out, since a table of functions would seem to have them all called. */
function methodsOf(type: string): string[] {
  const isOwn = (name: string): boolean => !(name in {}) && memberOf(type, name)?.params !== undefined;
  return type === "function" ? [] : keysOfType(type).filter(isOwn);
}

/** What a value of the language's own gets from its built-in prototypes. */
export function inherited(solver: Solver, type: string, key: Key, receiver: Value): Value {
  if (solver.world.patchesBuiltIns) return getOfEscaped(solver, key);
  if (typeof key !== "string") {
    const spelled = namesAmong(solver, key, [...keysOfType(type), ...keysOfType("object")]);
    const madeUp = EXTENSIBLE.test(type) ? madeUpFields(solver, prototypeOfType(solver, type)) : [];
    const methods = isCalled(solver) ? methodsOf(type).filter((name) => mayBe(key, name)) : [];
    const names = [...spelled, ...methods, ...madeUp.flatMap(([name]) => (mayBe(key, name) ? name : []))];
    const chance = V.join(hostOf(solver, BY_CHANCE), V.ANY_UNDEFINED);
    return V.join(
      chance,
      V.joinAll(names, (name) => inherited(solver, type, name, receiver)),
    );
  }
  if (key === INDEX) return V.ANY_UNDEFINED;
  if (key === SYMBOL_KEY) return type === "object" ? V.ANY_UNDEFINED : V.ofKinds(V.FOREIGN | V.UNDEFINED);
  if (key === "__proto__") return prototypeOfType(solver, type).value;
  const member = memberOf(type, key) ?? memberOf("object", key);
  // An object may have been given no prototype at all.
  if (member) return V.join(readMember(solver, member), type === "object" ? V.ANY_UNDEFINED : V.NOTHING);
  if (type === "iterator" || type === "promise" || type === "symbol") return V.UNKNOWN;
  if (!EXTENSIBLE.test(type)) return V.ANY_UNDEFINED;
  // These gain methods every year. But `map` on what may be a list or a string is meant for the list.
  const isOthers = solver.isOwnKey(key) || (type === "string" && hasMember("array", key));
  const missing = isOthers || type === "number" ? V.ANY_UNDEFINED : V.UNKNOWN;
  return V.join(missing, added(solver, prototypeOfType(solver, type), key, receiver));
}
