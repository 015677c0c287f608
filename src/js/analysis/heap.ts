import type { Node } from "../syntax/tree.ts";
import { type Act, ALL_PROPERTIES, emptyAct, WORLD } from "./act.ts";
import type { Survey } from "./survey.ts";
import { type Activation, ANY_KEY, Cell, INDEX, isCollection, Thing } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";

export interface Arguments {
  values: Value[];
  /** What any further arguments may be, after a spread. */
  more: Value | undefined;
}

export function listOf(...values: Value[]): Arguments {
  return { values, more: undefined };
}

export const NO_ARGUMENTS = listOf();

/** A longer literal is a table, whose elements are alike. */
const MOST_PLACES = 16;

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
export const COERCION_KEYS = ["valueOf", "toString", "join", ANY_KEY];
export const INDEX_KINDS = V.NUMERIC | V.NULLISH | V.BOOLEAN | V.BIGINT;

export function keyOf(value: Value): string {
  // A key that has no value yet must not pass for one that could be anything.
  if (V.isNothing(value)) return INDEX;
  const text = V.isOnly(value, V.STRING) ? value.text : undefined;
  if (text === undefined) return V.isOnly(value, INDEX_KINDS) ? INDEX : ANY_KEY;
  return String(Number(text)) === text || /^(?:undefined|null|true|false|\d+)$/.test(text) ? INDEX : text;
}

/** Whether objects of this kind have the member without the program's doing. */
export function isBuiltInKey(thing: Thing, key: string): boolean {
  // These gain methods every year, so any longer name may be one.
  if (thing.kind === "array" || isCollection(thing)) return key !== INDEX && key.length > 1;
  return thing.kind === "function" ? key in Function : key in {};
}

/** Whether numbers or booleans have such a member. They don't gain any. */
export function isKeyOfNumbers(key: string): boolean {
  return key in Number.prototype;
}

/** The flow analysis's model of objects: where they are made, what they inherit, and what happens when they escape. */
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
  /** Whatever has an `addEventListener` has the browser's, even if the analysis has lost sight of it. */
  protected readonly onlyTheHostListens: boolean;
  /** Keys used on what is, or is not known not to be, the global object. */
  readonly windowKeys = new Set<string>();
  readonly foreignKeys = new Set<string>();
  windowEscapes = false;
  /** Its keys are listed, or copied to it wholesale. */
  windowIsListed = false;
  /** Functions and classes whose text or length the program looks at. */
  readonly inspected = new Set<Thing>();
  /** Those whose name it looks at. */
  readonly askedForName = new Set<Thing>();
  /** Those that have escaped, in a program that reads a name from what we can't see. */
  readonly mayBeAskedForName = new Set<Thing>();
  private thingCount = 0;
  private readonly made = new Map<Node, Map<string, Thing>>();
  private readonly hosts = new Map<string, Thing>();
  protected readonly escapedThings: Thing[] = [];
  /** The kinds of the host's objects that may come back as values that we can't see. */
  protected readonly escapedHosts = new Set<string>();

  constructor(survey: Survey, hasOutsideCode: boolean) {
    this.survey = survey;
    this.accessTraps =
      hasOutsideCode || survey.hasTrapsInText || TRAP_MAKERS.some((name) => survey.mentions.has(name));
    this.coercionTraps = this.accessTraps;
    this.onlyTheHostListens = !hasOutsideCode && !survey.hasOtherListening;
  }

  protected abstract call(callee: Value, self: Value, args: Arguments, used: boolean): Value;
  protected abstract letOutsideCall(thing: Thing): void;
  protected abstract listen(type: string | undefined, listener: Value, isProperty: boolean): void;
  protected abstract foreignCall(): void;
  protected abstract prototypeOf(thing: Thing): void;
  /** What going over a map, a set or an iterator gives. */
  protected abstract itemsOf(collection: Thing): Value;

  /** To be told each free name and each key that code which can run reads. */
  protected noteRead(name: string): void {
    this.windowEscapes ||= WAYS_TO_WINDOW.includes(name);
  }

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

  /** The array that this node makes of just these elements. */
  protected tupleAt(node: Node, items: Value[], role = "array"): Thing {
    const tuple = this.thingAt(node, "array", role);
    const length = tuple.field("length").cell;
    if (V.isNothing(length.value) && items.length <= MOST_PLACES) tuple.places = items.map(() => new Cell());
    length.add(V.ofConstant(items.length));
    items.forEach((item, index) => {
      tuple.field(INDEX).cell.add(item);
      tuple.places?.[index].add(item);
    });
    return tuple;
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

  protected escape(value: Value, asReceiver = false): void {
    for (const thing of value.things) {
      if (thing.kind === "host") {
        this.windowEscapes ||= thing.hostName === "window";
        if (!asReceiver) this.escapedHosts.add(thing.hostName);
      } else if (!thing.escaped) {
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

  protected allowTraps(onAccess: boolean): void {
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
}

export function mayBeCallable(value: Value): boolean {
  return (value.kinds & V.FOREIGN) !== 0 || value.things.some((thing) => thing.isCallable);
}

const PLAIN_TYPES = new Map<string, Value>([
  ["number", V.ANY_NUMBER],
  // Sizes and handles are 32-bit in WebIDL, but no real one comes near the sign bit.
  ["count", V.ANY_COUNT],
  ["position", V.ANY_POSITION],
  ["string", V.ANY_STRING],
  ["boolean", V.ANY_BOOLEAN],
  ["void", V.ANY_UNDEFINED],
  ["object", V.ANY_FOREIGN],
  ["unknown", V.UNKNOWN],
]);

export function probe({ things }: Value): void {
  for (const thing of things) thing.probed = true;
}
