import type { Node } from "../tree.ts";
import { isBuiltInConstant } from "../window-names.ts";
import { type Act, ALL_PROPERTIES, ELEMENTS, emptyAct, propertyBit, WORLD } from "./act.ts";
import { type HostMember, hostMember } from "./host.ts";
import type { Survey } from "./survey.ts";
import { type Activation, ANY_KEY, type Field, INDEX, Thing } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";
import { WEBGL_CONSTANTS } from "./webgl-constants.ts";

export interface Arguments {
  values: Value[];
  /** What any further arguments may be, after a spread. */
  more: Value | undefined;
}

export const NO_ARGUMENTS: Arguments = { values: [], more: undefined };

const TRAP_MAKERS = [
  "Proxy",
  "defineProperty",
  "defineProperties",
  "__defineGetter__",
  "__defineSetter__",
  "customElements",
  "Reflect",
];
/** What can give the global object under another name. */
const WAYS_TO_WINDOW = [
  "Function",
  "eval",
  "defaultView",
  "view",
  "contentWindow",
  "opener",
  "currentTarget",
];
/** Reading one of these lays the page out, which is how programs restart a CSS animation. */
const FORCES_LAYOUT = /^(?:(?:offset|client|scroll)(?:Width|Height|Top|Left)|innerText)$/;
const COERCION_KEYS = ["valueOf", "toString", ANY_KEY];
const KEY_ORDER = propertyBit("");
const INDEX_KINDS = V.NUMERIC | V.NULLISH | V.BOOLEAN | V.BIGINT;

export function keyOf(value: Value): string {
  // A key that has no value yet must not pass for one that could be anything.
  if (V.isNothing(value)) return INDEX;
  const text = V.isOnly(value, V.STRING) ? value.text : undefined;
  if (text === undefined) return V.isOnly(value, INDEX_KINDS) ? INDEX : ANY_KEY;
  return String(Number(text)) === text || /^(?:undefined|null|true|false|\d+)$/.test(text) ? INDEX : text;
}

/** Whether objects of this kind have the member without the program's doing. */
export function isBuiltInKey(thing: Thing, key: string): boolean {
  // Arrays gain methods every year, so any longer name may be one.
  if (thing.kind === "array") return key !== INDEX && key.length > 1;
  return thing.kind === "function" ? key in Function : key in {};
}

function bitOf(thing: Thing, key: string): number {
  if (key === ANY_KEY) return ALL_PROPERTIES;
  return key === INDEX || (thing.kind === "array" && key === "length") ? ELEMENTS : propertyBit(key);
}

/** The flow analysis's model of objects: their properties, and what happens when they escape. */
export abstract class Heap {
  protected readonly survey: Survey;
  protected readonly queue: Activation[] = [];
  protected readonly activations: Activation[] = [];
  /** The function that is being looked at, and the operation in it. */
  protected current!: Activation;
  protected act: Act = emptyAct();
  protected tryDepth = 0;
  /** Touching a foreign object may run the program's code, through an accessor or through a coercion. */
  protected accessTraps: boolean;
  protected coercionTraps: boolean;
  /** Keys used on what is, or is not known not to be, the global object. */
  readonly windowKeys = new Set<string>();
  readonly foreignKeys = new Set<string>();
  windowEscapes: boolean;
  /** Its keys are listed, or copied to it wholesale. */
  windowIsListed = false;
  /** Functions and classes whose text, name or length the program looks at. */
  readonly inspected = new Set<Thing>();
  private thingCount = 0;
  private readonly made = new Map<Node, Map<string, Thing>>();
  private readonly hosts = new Map<string, Thing>();
  private readonly escapedThings: Thing[] = [];

  constructor(survey: Survey, hasOutsideCode: boolean) {
    this.survey = survey;
    this.accessTraps = hasOutsideCode || TRAP_MAKERS.some((name) => survey.mentions.has(name));
    this.coercionTraps = this.accessTraps;
    this.windowEscapes = WAYS_TO_WINDOW.some((name) => survey.mentions.has(name));
  }

  protected abstract call(callee: Value, self: Value, args: Arguments, used: boolean): Value;
  protected abstract letOutsideCall(thing: Thing): void;
  protected abstract listen(type: string | undefined, listener: Value, isProperty: boolean): void;
  protected abstract foreignCall(): void;
  protected abstract prototypeOf(thing: Thing): void;

  protected newThing(kind: Thing["kind"]): Thing {
    return new Thing(this.thingCount++, kind);
  }

  /** The thing that stands for what this node makes. `role` tells apart several that one node makes. */
  protected thingAt(node: Node, kind: Thing["kind"], role: string = kind): Thing {
    const roles = this.made.get(node) ?? new Map<string, Thing>();
    let thing = roles.get(role);
    if (!thing) {
      thing = this.newThing(kind);
      this.made.set(node, roles.set(role, thing));
      if (kind === "array") thing.field("length").definite = true;
      if (this.survey.patchesBuiltIns) this.escape(thing.value);
    }
    return thing;
  }

  protected host(name: string, isCallable = /^(?:Object|Array|String|Number|Date)$/.test(name)): Value {
    let thing = this.hosts.get(name);
    if (!thing) {
      thing = this.newThing("host");
      thing.hostName = name;
      thing.isCallable = isCallable;
      this.hosts.set(name, thing);
    }
    return thing.value;
  }

  protected ofType(type: string): Value {
    if (type.endsWith("?")) return V.join(this.ofType(type.slice(0, -1)), V.ofKinds(V.NULLISH));
    return PLAIN_TYPES.get(type) ?? this.host(type);
  }

  /** Notes that the operation may throw, or surely does. */
  protected mayThrow(surely = false): void {
    this.act.exits ||= this.tryDepth > 0 || this.current.guarded;
    this.act.fails ||= surely;
  }

  protected escape(value: Value): void {
    for (const thing of value.things) {
      if (thing.kind === "host") this.windowEscapes ||= thing.hostName === "window";
      else if (!thing.escaped) {
        thing.escaped = true;
        thing.changed();
        this.escapedThings.push(thing);
      }
    }
  }

  protected get escapeCount(): number {
    return this.escapedThings.length;
  }

  /** Lets go of all that escaped things hold. That can grow, so it is repeated until the analysis settles. */
  protected spreadEscapes(): void {
    for (const thing of this.escapedThings) {
      this.escape(thing.prototypes.value);
      for (const [key, field] of thing.fields) {
        this.escape(field.cell.value);
        this.escape(V.join(field.getters, field.setters));
        if (field.getters !== V.NOTHING || field.setters !== V.NOTHING) this.allowTraps(true);
        const isDescriptor = (key === "get" || key === "set") && this.survey.mentions.has("create");
        if (isDescriptor && mayBeCallable(field.cell.value)) this.allowTraps(true);
        if (COERCION_KEYS.includes(key) && mayBeCallable(field.cell.value)) this.allowTraps(false);
      }
      if (thing.kind === "function") this.letOutsideCall(thing);
    }
  }

  private allowTraps(onAccess: boolean): void {
    if (onAccess ? this.accessTraps : this.coercionTraps) return;
    this.accessTraps ||= onAccess;
    this.coercionTraps = true;
    for (const activation of this.activations) activation.wake();
  }

  protected touchForeign(): void {
    this.act.reads |= WORLD;
    this.mayThrow();
    if (this.accessTraps) this.foreignCall();
  }

  /** The thing and all that it inherits from. One that inherits from what we can't see has escaped itself. */
  protected lineage(thing: Thing): Thing[] {
    const chain = [thing];
    for (const link of chain) {
      link.watch(this.current);
      const parents = link.prototypes.read(this.current);
      const isHidden = (parent: Thing): boolean =>
        parent.escaped || (parent.kind !== "object" && parent.kind !== link.kind);
      if (parents.kinds & V.FOREIGN || parents.things.some(isHidden)) this.escape(thing.value);
      for (const parent of parents.things) if (!chain.includes(parent)) chain.push(parent);
    }
    return chain;
  }

  /** Whether it may have or inherit a method under a symbol, such as an iterator. */
  protected mayHaveSymbols(thing: Thing): boolean {
    return this.lineage(thing).some((link) => link.escaped || link.fields.has(ANY_KEY));
  }

  protected reflect(value: Value): void {
    if (value.kinds & V.FOREIGN) this.touchForeign();
    for (const thing of value.things) {
      this.windowIsListed ||= thing.hostName === "window";
      if (thing.kind === "host" || thing.escaped) this.touchForeign();
      for (const link of thing.kind === "host" ? [] : this.lineage(thing)) {
        if (!link.reflected) link.changed();
        link.reflected = true;
      }
      this.act.reads |= ALL_PROPERTIES;
    }
  }

  protected get(object: Value, key: string): Value {
    const mayBeHosts = (object.kinds & V.FOREIGN) !== 0 || object.things.some(({ kind }) => kind === "host");
    this.act.fails ||= mayBeHosts && FORCES_LAYOUT.test(key);
    let result = V.NOTHING;
    if (object.kinds & V.NULLISH) this.mayThrow(V.isOnly(object, V.NULLISH));
    if (object.kinds & V.FOREIGN) {
      this.foreignKeys.add(key);
      this.touchForeign();
      result = V.UNKNOWN;
    } else if (object.kinds & ~V.NULLISH) result = this.getOfPrimitive(object, key);
    for (const thing of object.things) {
      result = V.join(
        result,
        thing.kind === "host" ? this.getOfHost(thing.hostName, key) : this.getOwn(thing, key, thing.value),
      );
    }
    return result;
  }

  private getOfPrimitive({ kinds, text }: Value, key: string): Value {
    if (this.survey.patchesBuiltIns || kinds & (V.BOOLEAN | V.BIGINT | V.SYMBOL)) return V.UNKNOWN;
    const member = (type: string): Value =>
      hostMember(type, key) ? this.host(`${type}.${key}`, true) : V.UNKNOWN;
    let result = V.NOTHING;
    if (kinds & V.NUMERIC) result = key === INDEX || key === "length" ? V.ANY_UNDEFINED : member("number");
    if (!(kinds & V.STRING)) return result;
    if (key === "length") return V.join(result, text === undefined ? V.ANY_COUNT : V.ofConstant(text.length));
    return V.join(result, key === INDEX ? V.ofKinds(V.STRING | V.UNDEFINED) : member("string"));
  }

  protected getOfHost(type: string, key: string): Value {
    if (type === "window") this.windowKeys.add(key);
    if (type === "webgl" && WEBGL_CONSTANTS.has(key)) return V.ofConstant(WEBGL_CONSTANTS.get(key));
    let member = hostMember(type, key);
    const isPatched =
      this.survey.patched.has(`${type}.${key}`) || this.survey.patched.has(`${type}.${ANY_KEY}`);
    if (isPatched && isFixed(type, member)) member = undefined;
    if (member?.role === "functions" || member?.role === "methods") return this.host(`${type}.${key}`, true);
    if (member?.role === "constants") return type === "Math" ? mathConstant(key) : this.ofType(member.type);
    this.act.reads |= WORLD;
    if (member) return this.ofType(member.type);
    if (type === "typed" && key === INDEX) return V.ofKinds(V.NUMERIC | V.UNDEFINED);
    this.act.fails ||= type === "computedStyle";
    this.touchForeign();
    if (type === "window" && /^(?:top|parent|frames)$/.test(key))
      return V.join(V.UNKNOWN, this.host("window"));
    return key === "prototype" ? V.join(V.UNKNOWN, this.host("prototype")) : V.UNKNOWN;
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
    const type = hostMember(thing.kind, key) ? thing.kind : "object";
    // An object may have been given no prototype at all.
    const missing = thing.kind === "object" ? V.ANY_UNDEFINED : V.NOTHING;
    return hostMember(type, key) ? V.join(this.host(`${type}.${key}`, true), missing) : V.UNKNOWN;
  }

  /** Gives a thing a property of its own, as a literal or a class does. */
  protected define(thing: Thing, key: string, value: Value, atBirth: boolean): Field {
    const field = thing.field(key);
    if (key === ANY_KEY) thing.reflected = true;
    if (atBirth && key !== ANY_KEY && key !== INDEX && !field.isDeleted) field.definite = true;
    field.cell.add(value);
    return field;
  }

  protected set(object: Value, key: string, value: Value, index: Value = V.ANY_NUMBER): void {
    if (object.kinds !== 0) this.mayThrow(V.isOnly(object, V.NULLISH));
    if (object.kinds & V.FOREIGN) {
      this.foreignKeys.add(key);
      this.setForeign(key, value);
    }
    for (const thing of object.things) {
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
    const member = hostMember(type, key);
    if (type === "prototype") this.survey.patchesBuiltIns = true;
    if (
      key === ANY_KEY
        ? !/^(?:window|typed|style)$/.test(type)
        : isFixed(type, member) || (type === "window" && isBuiltInConstant(key))
    )
      this.survey.patched.add(`${type}.${key}`);
    const isPlain =
      type === "typed"
        ? key === INDEX
        : type === "style"
          ? !V.mayBeObject(value)
          : member?.role === "properties";
    const isHandler = /^(?:window|document|element|canvas)$/.test(type) && key.startsWith("on");
    if (isHandler) this.listen(key.slice(2), value, true);
    else if (isPlain && type !== "window" && type !== "document") this.coerce(value);
    else this.setForeign(key, value);
    this.act.writes |= WORLD;
    this.mayThrow();
  }

  private setOwn(thing: Thing, key: string, value: Value, index: Value): void {
    if (key === "__proto__") this.escape(thing.value);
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
    if (thing.kind !== "array" || (key !== INDEX && key !== ANY_KEY)) return;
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
      if (thing.kind === "host" || seen.includes(thing)) continue;
      seen.push(thing);
      thing.probed = true;
      this.mayThrow();
      for (const link of this.lineage(thing)) {
        for (const key of [...COERCION_KEYS, "join"]) {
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
    const isPlain = (thing: Thing): boolean => thing.kind === "array" && !thing.escaped;
    if (value.kinds & V.FOREIGN || !value.things.every(isPlain)) {
      for (const thing of value.things) if (!isPlain(thing)) this.escape(thing.value);
      this.foreignCall();
      result = V.UNKNOWN;
    }
    for (const thing of value.things)
      if (thing.kind === "array") result = V.join(result, this.members(thing, true));
    return result;
  }

  /** An array's elements. Its holes are `undefined` to some methods, and skipped by others. */
  protected members(array: Thing, withHoles: boolean): Value {
    const all = this.elements(array);
    if (array.escaped) return all;
    const stored = V.join(array.field(INDEX).cell.value, array.fields.get(ANY_KEY)?.cell.value ?? V.NOTHING);
    return withHoles && array.mayHaveHoles ? V.join(stored, V.ANY_UNDEFINED) : stored;
  }
}

function mayBeCallable(value: Value): boolean {
  return (value.kinds & V.FOREIGN) !== 0 || value.things.some((thing) => thing.isCallable);
}

function mathConstant(key: string): Value {
  return V.ofConstant(Math[key as "PI"]);
}

const PLAIN_TYPES = new Map<string, Value>([
  ["number", V.ANY_NUMBER],
  // Sizes and handles are 32-bit in WebIDL, but no real one comes near the sign bit.
  ["count", V.ANY_COUNT],
  ["string", V.ANY_STRING],
  ["boolean", V.ANY_BOOLEAN],
  ["void", V.ANY_UNDEFINED],
  ["object", V.ANY_FOREIGN],
  ["unknown", V.UNKNOWN],
]);

export function probe({ things }: Value): void {
  for (const thing of things) thing.probed = true;
}

/** Whether the member is taken to stay as the host made it, unless the program assigns it. */
function isFixed(type: string, member: HostMember | undefined): boolean {
  return member !== undefined && (member.role !== "properties" || type === "window");
}
