import type { ClassNode, FunctionNode, Usage } from "../syntax/tree.ts";
import { join, NOTHING, ofThing, type Value, widen } from "./value.ts";

/** Stands for every numeric key, and for `undefined` and the like, which an unsure index may be. */
export const INDEX = "\0index";
/** A key that could be anything. */
export const ANY_KEY = "\0any";

/** What a collection holds is kept in fields that no program can name, so that it escapes with the collection. */
export const KEYS = "\0keys";
export const VALUES = "\0values";
/** What an iterator goes over. */
export const SOURCE = "\0source";

/** Something that the analysis has to look at again when what it read has grown. */
export interface Reader {
  wake(): void;
}

const GROWTHS_BEFORE_WIDENING = 4;

/** All that a variable, a property or a parameter ever holds. */
export class Cell {
  value: Value = NOTHING;
  private growths = 0;
  private readonly readers = new Set<Reader>();

  read(reader: Reader): Value {
    this.readers.add(reader);
    return this.value;
  }

  add(value: Value): void {
    const before = this.value;
    let after = join(before, value);
    if (after === before) return;
    const rangeGrew = after.min < before.min || after.max > before.max;
    if (rangeGrew && ++this.growths > GROWTHS_BEFORE_WIDENING) after = widen(before, after);
    this.value = after;
    for (const reader of this.readers) reader.wake();
  }
}

export class Field {
  readonly cell = new Cell();
  getters: Value = NOTHING;
  setters: Value = NOTHING;
  /** The object has it from birth, so a look-up stops here. */
  definite = false;
  isDeleted = false;
  isRead = false;
}

/** What `bind` was given. */
export interface Bound {
  targets: Cell;
  self: Cell;
  args: Cell[];
}

/** All the objects that are made at one place in the program, or one kind of the host's. */
export class Thing {
  readonly id: number;
  readonly kind: "object" | "array" | "function" | "map" | "set" | "iterator" | "host";
  readonly value: Value;
  readonly fields = new Map<string, Field>();
  readonly prototypes = new Cell();
  /** Code that we can't see may hold it. */
  escaped = false;
  /** Its keys are listed, tested or computed, so none can be renamed or dropped. */
  reflected = false;
  /** It takes part in a copy of all properties, so its keys can be renamed, but not dropped or regrouped. */
  isCopied = false;
  /** Something is done with it that tells an array from an object. */
  probed = false;
  mayHaveHoles = false;
  mayShrink = false;
  /** What each place of a tuple holds, as long as no element may move. */
  places: Cell[] | undefined;
  /** For a host's thing: its entry in the table of host.ts. */
  hostName = "";
  isCallable: boolean;
  code: Activation | undefined;
  classNode: ClassNode | undefined;
  bound: Bound | undefined;
  /** What `new` makes of it. */
  instance: Thing | undefined;
  private readonly watchers = new Set<Reader>();

  constructor(id: number, kind: Thing["kind"]) {
    this.id = id;
    this.kind = kind;
    this.isCallable = kind === "function";
    this.value = ofThing(this);
  }

  /** Asks to be woken when it gains a field or an accessor, or escapes. */
  watch(reader: Reader): void {
    this.watchers.add(reader);
  }

  changed(): void {
    for (const watcher of this.watchers) watcher.wake();
  }

  gainHoles(): void {
    if (this.mayHaveHoles) return;
    this.mayHaveHoles = true;
    this.changed();
  }

  shrink(): void {
    if (this.mayShrink) return;
    this.mayShrink = true;
    this.places = undefined;
    this.changed();
  }

  losePlaces(): void {
    if (!this.places) return;
    this.places = undefined;
    this.changed();
  }

  field(key: string): Field {
    let field = this.fields.get(key);
    if (!field) {
      field = new Field();
      this.fields.set(key, field);
      this.changed();
    }
    return field;
  }
}

export function isCollection({ kind }: Thing): boolean {
  return kind === "map" || kind === "set" || kind === "iterator";
}

/** All the calls of one function. */
export class Activation implements Reader {
  readonly node: FunctionNode;
  /** The node's id at the time. */
  readonly id: number;
  /** The function whose `this` it sees: itself, unless it is an arrow. */
  readonly owner: Activation;
  readonly args: Cell[];
  readonly self = new Cell();
  /** Every argument, for `arguments`. */
  readonly extras = new Cell();
  readonly result = new Cell();
  readonly usage: Usage = {
    reached: false,
    escapes: false,
    scheduled: false,
    constructed: false,
    result: "ignored",
  };
  readonly isStrict: boolean;
  readonly isPortable: boolean;
  /** Where `super.x` starts to look. */
  readonly above = new Cell();
  /** The function as an object. */
  thing: Thing | undefined;
  /** For a constructor: its class. */
  classThing: Thing | undefined;
  /** It is called other than by `new`, so its `this` may be an old object. */
  calledPlainly = false;
  /** Something may catch what it throws. */
  guarded = false;
  isQueued = false;
  private readonly queue: Activation[];

  constructor(node: FunctionNode, parent: Activation | undefined, isStrict: boolean, queue: Activation[]) {
    this.node = node;
    this.id = node.id;
    this.owner = node.form === "arrow" && parent ? parent.owner : this;
    this.args = node.params.map(() => new Cell());
    this.isStrict = isStrict;
    this.isPortable = node.portable ?? parent?.isPortable ?? false;
    this.queue = queue;
  }

  wake(): void {
    if (this.isQueued || !this.usage.reached) return;
    this.isQueued = true;
    this.queue.push(this);
  }
}
