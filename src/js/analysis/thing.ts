import type { Cause } from "../../program/obstacles.ts";
import type { Binding, ClassNode, Expression, FunctionNode, Usage } from "../syntax/tree.ts";
import type { Member } from "./host/interfaces.ts";
import { join, NOTHING, ofThing, type Value, widen } from "./value.ts";

/** Something that the analysis has to look at again when what it read has grown. */
export interface Reader {
  wake(): void;
}

export class Signal {
  private readers: Set<Reader> | undefined;
  private latest: Reader | undefined;

  watch(reader: Reader): void {
    if (reader === this.latest) return;
    if (this.latest) {
      this.readers ??= new Set();
      this.readers.add(this.latest);
    }
    this.latest = reader;
  }

  changed(): void {
    if (this.readers) for (const reader of this.readers) reader.wake();
    this.latest?.wake();
  }
}

const GROWTHS_BEFORE_WIDENING = 4;

/** All that a variable, a property or a parameter ever holds. */
export class Cell extends Signal {
  value: Value = NOTHING;
  private growths = 0;

  read(reader: Reader): Value {
    this.watch(reader);
    return this.value;
  }

  add(value: Value): void {
    const before = this.value;
    let after = join(before, value);
    if (after === before) return;
    const rangeGrew = after.min < before.min || after.max > before.max;
    if (rangeGrew && ++this.growths > GROWTHS_BEFORE_WIDENING) after = widen(before, after);
    this.value = after;
    this.changed();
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
  isAssigned = false;
  /** Undefined until it is defined. `for in` passes over one that is not. */
  isEnumerable: boolean | undefined;
  /** Something other than a literal key uses its name. */
  fixed: Cause | undefined;

  get hasAccessor(): boolean {
    return this.getters !== NOTHING || this.setters !== NOTHING;
  }

  /** Whether the object may ever have it. A look-up alone makes an empty field. */
  get isPresent(): boolean {
    return this.cell.value !== NOTHING || this.hasAccessor;
  }
}

/** What `bind` was given. */
export interface Bound {
  targets: Cell;
  self: Cell;
  args: Cell[];
}

/** All the objects that are made at one place in the program, or one kind of the host's. Its flags are a signal. */
export class Thing extends Signal {
  readonly id: number;
  readonly kind: "object" | "array" | "function" | "map" | "set" | "iterator" | "promise" | "host";
  readonly value: Value;
  readonly fields = new Map<string, Field>();
  /** Changes when it gains a field. */
  readonly keys = new Signal();
  readonly prototypes = new Cell();

  // How much of it can be seen, from the most to the least. Beyond these, single fields are `fixed`.
  /** Code that we can't see may hold it, and do anything with it. */
  escaped: Cause | undefined;
  /** It is used with keys that could be any, so none can be renamed or dropped. */
  reflected: Cause | undefined;
  /** It is listed, copied, locked or asked what it has, so its shape has to stay. */
  isTakenWhole = false;
  /** Something is done with it that tells an array from an object. */
  probed = false;

  /** The objects that properties are copied to or from, which have to agree on their names. */
  partners: Set<Thing> | undefined;
  /** A write to it may be refused. */
  isLocked = false;
  mayHaveHoles = false;
  mayShrink = false;
  /** What each place of a tuple holds, as long as no element may move. */
  places: Cell[] | undefined;
  isArguments = false;

  /** For a host's thing: what it is called, and the type that lists its members. */
  hostName = "";
  type = "";
  /** For a host's function: what it is a member of. */
  member: Member | undefined;
  /** For a host's thing: the one whose fields hold what the program puts on it. */
  additions: Thing = this;

  isCallable: boolean;
  /** A function's, or that of the generator which an iterator steps. */
  code: Activation | undefined;
  classNode: ClassNode | undefined;
  bound: Bound | undefined;
  /** For a function that the language makes, as it does for a promise: what a call does with its first argument. */
  takes: Cell | undefined;
  /** The `prototype` that it is made with, once that is used. */
  firstPrototype: Thing | undefined;
  /** What `new` makes of it. */
  instance: Thing | undefined;

  constructor(id: number, kind: Thing["kind"]) {
    super();
    this.id = id;
    this.kind = kind;
    this.isCallable = kind === "function";
    this.value = ofThing(this);
  }

  raise(flag: "mayHaveHoles" | "mayShrink" | "isTakenWhole" | "isLocked"): void {
    if (this[flag]) return;
    this[flag] = true;
    if (flag === "mayShrink") this.places = undefined;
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
      this.keys.changed();
      if (LOOKED_FOR.test(key)) this.changed();
    }
    return field;
  }
}

/** The keys that are looked for on every object. They get no field until the program uses them. */
const LOOKED_FOR = /^(?:\0any|\0symbol|valueOf|toString|join|then|toJSON|prototype)$/;

export function isCollection({ kind }: Thing): boolean {
  return kind === "map" || kind === "set" || kind === "iterator";
}

/** Work that is done again whenever something that it read has grown. */
export class Task implements Reader {
  isQueued = false;
  readonly run: () => void;
  private readonly queue: Task[];

  constructor(queue: Task[], run: () => void) {
    this.queue = queue;
    this.run = run;
  }

  wake(): void {
    if (this.isQueued) return;
    this.isQueued = true;
    this.queue.push(this);
  }
}

/** Leads from an argument, or else from `this`, through these properties. */
export interface Path {
  argument?: number;
  keys: string[];
}

/** All the calls of one function. */
export class Activation {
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
  /** The same result by where it is from: what the function was given, or elsewhere. */
  readonly paths = new Map<Expression, Path>();
  readonly pathsGrow = new Signal();
  readonly otherResults = new Cell();
  sources: Map<Binding, Expression | number | undefined> | undefined;
  readonly usage: Usage = {
    reached: false,
    escapes: false,
    scheduled: false,
    constructed: false,
    result: "ignored",
  };
  readonly isStrict: boolean;
  readonly isPortable: boolean;
  /** It is printed as it was written, so nothing that it touches can be renamed. */
  isVerbatim: boolean;
  /** It is in an attribute of the page, so no rewrite sees its calls. */
  isHandler = false;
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
  /** Goes over its body, once it is reached. */
  task: Task | undefined;

  constructor(node: FunctionNode, parent: Activation | undefined, isStrict: boolean) {
    this.node = node;
    this.id = node.id;
    this.owner = node.form === "arrow" && parent ? parent.owner : this;
    this.args = node.params.map(() => new Cell());
    this.isStrict = isStrict;
    this.isPortable = node.portable ?? parent?.isPortable ?? false;
    this.isVerbatim = node.verbatim !== undefined || (parent?.isVerbatim ?? false);
  }
}
