import { ALL_PROPERTIES, ELEMENTS, propertyBit, WORLD } from "./act.ts";
import {
  COERCION_KEYS,
  Heap,
  INDEX_KINDS,
  isBuiltInKey,
  isKeyOfNumbers,
  keyOf,
  mayBeCallable,
  NO_ARGUMENTS,
  probe,
} from "./heap.ts";
import { ANY_INTERFACE, type HostMember, hasInterface, hostMember } from "./host.ts";
import { ANY_KEY, type Cell, type Field, INDEX, isCollection, type Thing } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";
import { WEBGL_CONSTANTS } from "./webgl-constants.ts";
import { isBuiltInConstant } from "./window-names.ts";

const KEY_ORDER = propertyBit("");
/** Reading one of these lays the page out, which is how programs restart a CSS animation. */
const FORCES_LAYOUT = /^(?:(?:offset|client|scroll)(?:Width|Height|Top|Left)|innerText)$/;

/** Every browser has these, so they make a string of an object and don't keep it. */
const CSS_COLOURS = /^(?:color|background|(?:background|border)Color)$/;

/** The host's objects that are written under computed keys in ordinary use. */
const TAKES_ANY_KEY = /^(?:window|typed|style)$/;

/** The flow analysis's model of what is done to objects: reading, writing, coercing and iterating. */
export abstract class Access extends Heap {
  /** The keys that are written on objects that we can't see. */
  protected readonly foreignWrites = new Set<string>();
  /** The globals that the program reads or writes, and may define on such an object. */
  protected readonly foreignAccessors = new Set<string>();

  protected get(object: Value, key: string): Value {
    this.noteRead(key);
    const mayBeHosts = (object.kinds & V.FOREIGN) !== 0 || object.things.some(({ kind }) => kind === "host");
    this.act.fails ||= mayBeHosts && FORCES_LAYOUT.test(key);
    let result = V.NOTHING;
    if (object.kinds & V.NULLISH) this.mayThrow(V.isOnly(object, V.NULLISH));
    if (object.kinds & V.FOREIGN) {
      this.foreignKeys.add(key);
      this.touchForeign();
      result = this.getOfForeign(key);
    } else if (object.kinds & ~V.NULLISH) result = this.getOfPrimitive(object, key);
    for (const thing of object.things) {
      result = V.join(
        result,
        thing.kind === "host" ? this.getOfHost(thing.hostName, key) : this.getOwn(thing, key, thing.value),
      );
    }
    return result;
  }

  private getOfForeign(key: string): Value {
    if (this.onlyTheHostListens && /^(?:add|remove)EventListener$/.test(key))
      return V.join(this.getOfHost("element", key), V.ANY_UNDEFINED);
    if (key === "__proto__") return V.join(V.UNKNOWN, this.host("prototype"));
    return key === "prototype" ? V.join(V.UNKNOWN, this.host(ANY_INTERFACE)) : V.UNKNOWN;
  }

  private getOfPrimitive({ kinds, text }: Value, key: string): Value {
    const isAnyone = this.survey.patchesBuiltIns || key === ANY_KEY || kinds & (V.BIGINT | V.SYMBOL);
    if (isAnyone || (kinds & V.BOOLEAN && isKeyOfNumbers(key))) return V.UNKNOWN;
    const member = (type: string): Value =>
      hostMember(type, key) ? this.host(`${type}.${key}`, true) : V.UNKNOWN;
    let result = V.NOTHING;
    if (kinds & (V.NUMERIC | V.BOOLEAN)) result = isKeyOfNumbers(key) ? member("number") : V.ANY_UNDEFINED;
    if (!(kinds & V.STRING)) return result;
    if (key === "length") return V.join(result, text === undefined ? V.ANY_COUNT : V.ofConstant(text.length));
    return V.join(result, key === INDEX ? V.ofKinds(V.STRING | V.UNDEFINED) : member("string"));
  }

  protected getOfHost(type: string, key: string): Value {
    if (type === "window") this.windowKeys.add(key);
    if (type === "webgl" && WEBGL_CONSTANTS.has(key)) return V.ofConstant(WEBGL_CONSTANTS.get(key));
    const member = this.intactMember(type, key);
    if (member?.role === "functions" || member?.role === "methods") return this.host(`${type}.${key}`, true);
    if (member?.role === "constants") return type === "Math" ? mathConstant(key) : this.ofType(member.type);
    this.act.reads |= WORLD;
    if (member) return this.ofType(member.type);
    if (type === "typed" && key === INDEX) return V.ofKinds(V.NUMERIC | V.UNDEFINED);
    this.act.fails ||= type === "computedStyle";
    this.touchForeign();
    if (type === "window" && /^(?:top|parent|frames)$/.test(key))
      return V.join(V.UNKNOWN, this.host("window"));
    return key === "prototype" || key === "__proto__" ? V.join(V.UNKNOWN, this.host("prototype")) : V.UNKNOWN;
  }

  /** The host's member, unless the program replaces it. */
  private intactMember(type: string, key: string): HostMember | undefined {
    const member = hostMember(type, key);
    const { patched } = this.survey;
    if (!member || patched.size === 0) return member;
    // A computed key can't be what the window was reached by.
    if (member.type === "window" && !patched.has(`window.${key}`)) return member;
    const isPatched = (owner: string): boolean =>
      patched.has(`${owner}.${key}`) || (patched.has(`${owner}.${ANY_KEY}`) && isFixed(type, member));
    const isInherited = hasInterface(type) || key.endsWith("EventListener");
    return (isInherited ? [type, "prototype", ANY_INTERFACE] : [type]).some(isPatched) ? undefined : member;
  }

  /** Notes that the program gives a host's object, or all of a kind, another member in this one's place. */
  protected patch(type: string, key: string): void {
    if (type === "prototype") this.survey.patchesBuiltIns = true;
    this.survey.patched.add(`${type}.${key}`);
  }

  /** An object that we can't see may be a built-in that has escaped, as in a helper that goes over its `arguments`. */
  protected patchEscapedHosts(): void {
    for (const type of this.escapedHosts) {
      const replaces = (key: string): boolean => key === ANY_KEY || isFixed(type, hostMember(type, key));
      if (!TAKES_ANY_KEY.test(type) && type !== "prototype")
        for (const key of [...this.foreignWrites].filter(replaces)) this.patch(type, key);
      if (type === "window") for (const key of this.foreignAccessors) this.patch(type, key);
    }
  }

  /** Under a key such as `null`, a typed array keeps any value, as an ordinary property. */
  protected besideElements({ things }: Value, index: Value): Value {
    const typed = isNumber(index) ? undefined : things.find(({ hostName }) => hostName === "typed");
    return typed && keyOf(index) === INDEX ? typed.field(INDEX).cell.read(this.current) : V.NOTHING;
  }

  protected getOwn(thing: Thing, key: string, receiver: Value): Value {
    if (key === "__proto__") {
      this.escape(thing.value);
      this.touchForeign();
      return V.join(V.UNKNOWN, this.host("prototype"));
    }
    if (key === ANY_KEY) this.reflect(thing.value);
    if (thing.kind === "function" && key === "prototype") this.prototypeOf(thing);
    this.lineage(thing);
    this.act.reads |= bitOf(thing, key);
    return this.lookUp(thing, key, receiver, [thing]);
  }

  private lookUp(thing: Thing, key: string, receiver: Value, seen: Thing[]): Value {
    let result = V.NOTHING;
    const own = key === ANY_KEY ? undefined : thing.field(key);
    const fields = own ? [own, thing.fields.get(ANY_KEY)] : [...thing.fields.values()];
    for (const field of fields) if (field) result = V.join(result, this.readField(field, receiver));
    if (thing.escaped) {
      this.touchForeign();
      return V.join(result, V.UNKNOWN);
    }
    if (own?.definite) return result;
    const parents = thing.prototypes.value;
    for (const parent of parents.things) {
      if (!seen.includes(parent))
        result = V.join(result, this.lookUp(parent, key, receiver, [...seen, parent]));
    }
    const endsHere = parents.things.length === 0 || parents.kinds !== 0;
    return endsHere ? V.join(result, this.builtIn(thing, key)) : result;
  }

  protected readField(field: Field, receiver: Value): Value {
    field.isRead = true;
    const value = field.cell.read(this.current);
    if (field.getters !== V.NOTHING)
      return V.join(value, this.call(field.getters, receiver, NO_ARGUMENTS, true));
    return field.setters === V.NOTHING ? value : V.join(value, V.ANY_UNDEFINED);
  }

  private builtIn(thing: Thing, key: string): Value {
    if (key === ANY_KEY) return thing.kind === "function" ? V.UNKNOWN : V.ofKinds(V.FOREIGN | V.UNDEFINED);
    if (key === INDEX || !isBuiltInKey(thing, key)) return V.ANY_UNDEFINED;
    if (key === "size" && isCollection(thing)) {
      this.act.reads |= ELEMENTS;
      return this.ofType("count?");
    }
    const type = hostMember(thing.kind, key) ? thing.kind : "object";
    // An object may have been given no prototype at all.
    const missing = thing.kind === "object" ? V.ANY_UNDEFINED : V.NOTHING;
    return hostMember(type, key) ? V.join(this.host(`${type}.${key}`, true), missing) : V.UNKNOWN;
  }

  /** Gives a thing a property of its own, as a literal or a class does. */
  protected define(thing: Thing, key: string, value: Value, atBirth: boolean): Field {
    const field = thing.field(key);
    if (key === ANY_KEY) thing.reflected = true;
    if (atBirth && key !== INDEX && !field.isDeleted) field.definite = true;
    field.cell.add(value);
    return field;
  }

  protected set(object: Value, key: string, value: Value, index: Value = V.ANY_NUMBER): void {
    if (object.kinds !== 0) this.mayThrow(V.isOnly(object, V.NULLISH));
    if (object.kinds & V.FOREIGN) {
      this.foreignKeys.add(key);
      this.foreignWrites.add(key);
      this.setForeign(key, value);
    }
    for (const thing of object.things) {
      if (thing.hostName === "typed" && (key === ANY_KEY || (key === INDEX && !isNumber(index)))) {
        thing.field(INDEX).cell.add(value);
        this.escape(value);
      }
      if (thing.kind === "host") this.setOfHost(thing.hostName, key, value);
      else this.setOwn(thing, key, value, index);
    }
  }

  private setForeign(key: string, value: Value): void {
    if (COERCION_KEYS.includes(key) && value.things.some((thing) => thing.kind === "function"))
      this.allowTraps(false);
    this.escape(value);
    this.foreignCall();
  }

  protected setOfHost(type: string, key: string, value: Value): void {
    if (type === "window") this.windowKeys.add(key);
    const member = this.intactMember(type, key);
    const isReplaced =
      key === ANY_KEY
        ? !TAKES_ANY_KEY.test(type)
        : isFixed(type, member) || (type === "window" && isBuiltInConstant(key));
    if (isReplaced || type === "prototype" || type === ANY_INTERFACE) this.patch(type, key);
    const isPlain =
      type === "typed"
        ? key === INDEX
        : type === "style"
          ? !V.mayBeObject(value) || CSS_COLOURS.test(key)
          : member?.role === "properties";
    const isHandler = /^(?:window|document|element|canvas)$/.test(type) && key.startsWith("on");
    if (isHandler) this.listen(key.slice(2), value, true);
    else if (isPlain && type !== "window" && type !== "document") this.coerce(value);
    else this.setForeign(key, value);
    this.act.writes |= WORLD;
    this.mayThrow();
  }

  private setOwn(thing: Thing, key: string, value: Value, index: Value): void {
    // An array's methods ask its constructor to make their results.
    if (key === "__proto__" || (key === "constructor" && thing.kind === "array")) this.escape(thing.value);
    if (key === ANY_KEY) this.reflect(thing.value);
    if (thing.kind === "function" && key === "prototype") this.prototypeOf(thing);
    if (thing.kind === "function" && key in Function) this.mayThrow();
    for (const link of this.lineage(thing)) {
      const fields =
        key === ANY_KEY ? link.fields.values() : [link.fields.get(key), link.fields.get(ANY_KEY)];
      for (const field of fields) {
        if (field && field.getters !== V.NOTHING) this.mayThrow();
        if (field && field.setters !== V.NOTHING)
          this.call(field.setters, thing.value, { values: [value], more: undefined }, false);
      }
    }
    if (thing.escaped) this.setForeign(key, value);
    this.act.writes |= bitOf(thing, key);
    // Reflection shows the order in which properties were added.
    if (thing.reflected && key !== INDEX && !thing.fields.get(key)?.definite) this.act.writes |= KEY_ORDER;
    if (thing.kind === "array" && key === "length") {
      this.coerce(value);
      this.mayThrow();
      this.resize(thing, value);
      if (V.constantOf(value)?.value !== 0) thing.gainHoles();
    } else thing.field(key).cell.add(value);
    if (thing.kind === "array" && (key === "length" || key === ANY_KEY)) thing.shrink();
    if (thing.kind !== "array" || (key !== INDEX && key !== ANY_KEY)) return;
    const place = key === INDEX ? placeAt(thing, index) : undefined;
    if (place) place.add(value);
    else if (!V.isNothing(index)) thing.losePlaces();
    const length = thing.field("length").cell.read(this.current);
    if (key === INDEX && index.max < length.min && V.isOnly(index, INDEX_KINDS & ~V.BIGINT)) return;
    this.resize(thing, index);
    thing.gainHoles();
  }

  /** Notes that an array's length may change, to about `size`. */
  protected resize(array: Thing, size: Value = V.ANY_COUNT): void {
    const isModest = V.isOnly(size, INDEX_KINDS & ~V.BIGINT) && size.max <= V.COUNTER_LIMIT;
    array.field("length").cell.add(isModest ? V.ANY_COUNT : V.ofRange(0, 2 ** 32));
  }

  protected remove(object: Value, key: string): void {
    this.reflect(object);
    this.set(object, key, V.ANY_UNDEFINED);
    for (const thing of object.things) {
      for (const [name, field] of thing.fields) {
        if (!field.definite || (key !== name && key !== ANY_KEY)) continue;
        field.definite = false;
        field.isDeleted = true;
        thing.changed();
      }
    }
    this.act.writes |= ALL_PROPERTIES;
  }

  /** Turns a value into a primitive, as an operator or a host's method does. */
  protected coerce(value: Value, seen: Thing[] = []): void {
    if (value.kinds & (V.SYMBOL | V.BIGINT)) this.mayThrow();
    if (value.kinds & V.FOREIGN || value.things.some((thing) => thing.escaped || thing.kind === "host")) {
      this.act.reads |= WORLD;
      this.mayThrow();
      if (this.coercionTraps) this.foreignCall();
    }
    for (const thing of value.things) {
      // The methods of one that has escaped are among what a foreign call may run.
      if (thing.kind === "host" || thing.escaped || seen.includes(thing)) continue;
      seen.push(thing);
      thing.probed = true;
      this.mayThrow();
      for (const link of this.lineage(thing)) {
        for (const key of COERCION_KEYS) {
          const field = link.fields.get(key);
          this.act.reads |= key === ANY_KEY ? 0 : propertyBit(key);
          const method = field && this.readField(field, thing.value);
          const hint = { values: [V.ofKinds(V.STRING | V.UNDEFINED)], more: undefined };
          if (method && mayBeCallable(method)) this.call(V.objectsOf(method), thing.value, hint, true);
        }
      }
      if (thing.kind === "array") this.coerce(this.elements(thing), seen);
    }
  }

  protected elements(array: Thing): Value {
    return this.getOwn(array, INDEX, array.value);
  }

  /** What a loop or a spread takes out of a value. */
  protected iterate(value: Value): Value {
    probe(value);
    let result = value.kinds & V.STRING ? V.ANY_STRING : V.NOTHING;
    if (value.kinds & ~V.STRING) this.mayThrow();
    const others = value.things.filter((thing) => !this.iteratesPlainly(thing));
    if (value.kinds & V.FOREIGN || others.length > 0) {
      for (const thing of others) this.escape(thing.value);
      this.foreignCall();
      result = V.UNKNOWN;
    }
    for (const thing of value.things) {
      if (thing.kind === "array") result = V.join(result, this.members(thing, true));
      else if (isCollection(thing)) result = V.join(result, this.itemsOf(thing));
    }
    return result;
  }

  private iteratesPlainly(thing: Thing): boolean {
    if (thing.kind !== "array" && !isCollection(thing)) return false;
    thing.watch(this.current);
    const underSymbols = thing.fields.get(ANY_KEY)?.cell.read(this.current).things ?? [];
    return !thing.escaped && underSymbols.every(({ isCallable }) => !isCallable);
  }

  /** What is at this index, if the value is always one of the program's own arrays, and has a place there. */
  protected elementAt({ kinds, things }: Value, index: Value): Value | undefined {
    const hasIt = (array: Thing): boolean =>
      array.kind === "array" &&
      !array.escaped &&
      index.max < array.field("length").cell.read(this.current).min;
    const isWhole = V.isOnly(index, V.NUMBER | V.MINUS_ZERO) && index.min >= 0;
    if (kinds & ~V.NULLISH || !isWhole || !things.every(hasIt)) return undefined;
    return things
      .map((array) => placeAt(array, index)?.read(this.current) ?? this.members(array, true))
      .reduce(V.join, V.NOTHING);
  }

  /** An array's elements. Its holes are `undefined` to some methods, and skipped by others. */
  protected members(array: Thing, withHoles: boolean): Value {
    const all = this.elements(array);
    if (array.escaped) return all;
    const stored = V.join(array.field(INDEX).cell.value, array.fields.get(ANY_KEY)?.cell.value ?? V.NOTHING);
    return withHoles && array.mayHaveHoles ? V.join(stored, V.ANY_UNDEFINED) : stored;
  }
}

function isNumber(index: Value): boolean {
  return V.isOnly(index, V.NUMERIC | V.BIGINT);
}

function placeAt({ places }: Thing, index: Value): Cell | undefined {
  const at = V.constantOf(index)?.value;
  return typeof at === "number" ? places?.[at] : undefined;
}

function bitOf(thing: Thing, key: string): number {
  if (key === ANY_KEY) return ALL_PROPERTIES;
  return key === INDEX || (thing.kind === "array" && key === "length") ? ELEMENTS : propertyBit(key);
}

function mathConstant(key: string): Value {
  return V.ofConstant(Math[key as "PI"]);
}

/** Whether the member is taken to stay as the host made it, unless the program assigns it. */
function isFixed(type: string, member: HostMember | undefined): boolean {
  return member !== undefined && (member.role !== "properties" || type === "window");
}
