import type { Cause } from "../../../program/obstacles.ts";
import type { Binding, FunctionNode, Node } from "../../syntax/tree.ts";
import { type Act, emptyAct, NO_ACT, type Refusal, WORLD } from "../act.ts";
import type { Member } from "../host/interfaces.ts";
import type { Surroundings } from "../surroundings.ts";
import { joinTexts, type Texts } from "../texts.ts";
import { type Activation, Cell, type Field, type Reader, Signal, Task, Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import type { Arguments } from "./arguments.ts";
import { Findings, type Sink } from "./findings.ts";
import { Sources } from "./sources.ts";
import type { Survey } from "./survey.ts";
import type { Tracer } from "./tracer.ts";

/** One call of a built-in. */
export interface Invocation {
  member: Member;
  self: Value;
  args: Arguments;
  /** False where the result is dropped. */
  used: boolean;
}

/** What a built-in does with its receiver and its arguments, and what it gives. */
export type Model = (solver: Solver, call: Invocation) => Value;

/** By the names of members, as `array.push`. */
export type Models = Record<string, Model>;

/** What may happen anywhere, once one place is seen to bring it about. */
export interface World {
  /** Touching an unknown object may run the program's code, as an accessor or a proxy does. */
  accessTraps: boolean;
  /** So may making a primitive of one. */
  coercionTraps: boolean;
  /** An unknown object may refuse a write. */
  refusesWrites: boolean;
  /** Something may catch what an escaped function throws. */
  catches: boolean;
  /** The program may fire events of input itself. */
  dispatches: boolean;
  /** An unknown key may be one of the language's symbols. */
  losesSymbols: boolean;
  /** It changes the language's own prototypes, so that no object is beyond other code's reach. */
  patchesBuiltIns: boolean;
}

/** Steps for each node of the tree, and beside those, after which values with many objects are given up. */
const STEPS_PER_NODE = 15;
const LEAST_STEPS = 1_500_000;

/**
 * The state of one flow analysis: what is left to do, what is being looked at, and the objects so far. The other files
 * here say what the language does with it, and `models/` what the built-ins do.
 */
export class Solver {
  readonly survey: Survey;
  readonly surroundings: Surroundings;
  readonly models: Models;
  readonly findings = new Findings();
  readonly sources: Sources;
  readonly tracer: Tracer | undefined;
  readonly world: World = {
    accessTraps: false,
    coercionTraps: false,
    refusesWrites: false,
    catches: false,
    dispatches: false,
    losesSymbols: false,
    patchesBuiltIns: false,
  };

  /** The function that is being looked at, the operation in it, and the node that does it. */
  current!: Activation;
  act: Act = emptyAct();
  site: Node;
  /** What to wake when something that is read now grows. */
  reader!: Reader;
  tryDepth = 0;
  /** Whether a `?.` of the chain being looked at may skip the rest. */
  skips = false;
  /** Whether a call's result is being looked up in its arguments. */
  followsPath = false;
  /** The built-ins whose models are running, the outermost first. */
  readonly callees: string[] = [];
  /** What is to blame for all that happens now, where that isn't the site. */
  cause: Cause | undefined;
  /** What its test says of each loop counter, within its loop's body. */
  readonly bounds = new Map<Binding, { min: number; max: number }>();

  readonly things: Thing[] = [];
  readonly made = new Map<Node, Map<string, Thing>>();
  readonly hosts = new Map<string | Member, Thing>();
  readonly variables = new Map<Binding, Cell>();
  readonly activations = new Map<FunctionNode, Activation>();
  /** What the program puts on the browser's objects. One type may be many others, so they all share this. */
  readonly additions = this.newThing("object");
  /** Under each name, the host's things that the program has put something on. */
  readonly addedOn = this.newThing("object");
  /** The same the other way round. */
  readonly addedKeys = {
    byOwner: new Map<Thing, Set<string>>(),
    changes: new Signal(),
    madeUp: new Map<Thing, [string, Field][]>(),
  };
  /** What `forNames` has worked out for the literals that have escaped. */
  readonly sharedWork = new Map<string, Cell>();
  /** Has a field for each key that is read or written on an unknown object. */
  readonly strangers = this.newThing("object");
  /** The keys of those fields, each time that one is first written or first given a function. */
  readonly strangeWrites = { keys: [] as string[], changes: new Signal() };
  /** The keys under which a function may have been put on an unknown object. */
  readonly replacedKeys = new Set<string>();
  /** Under each name, the classes and namespaces that have it and that an unknown value may be. */
  readonly lostOwners = this.newThing("object");
  /** The parts of the page's markup that the program may have read. */
  readonly pageParts = new Set<keyof Surroundings["page"]>();
  /** The browser's objects on which any method may have been replaced. */
  readonly patchedHosts = new Cell();
  /** The objects of all `with` statements. */
  readonly withObjects = new Cell();

  /** Goes over the body of a function. */
  readonly activate: (code: Activation) => void;
  private stepsLeft: number;
  private readonly queue: Task[] = [];
  private readonly tasks: Task[] = [];

  constructor(
    root: FunctionNode,
    given: Pick<Solver, "survey" | "surroundings" | "models" | "tracer"> & {
      followsTexts: boolean;
      activate(solver: Solver, code: Activation): void;
    },
  ) {
    this.site = root;
    this.survey = given.survey;
    this.surroundings = given.surroundings;
    this.models = given.models;
    this.tracer = given.tracer;
    this.activate = (code) => given.activate(this, code);
    this.sources = new Sources(given.followsTexts, (text) => this.isOwnKey(text));
    this.stepsLeft = LEAST_STEPS + STEPS_PER_NODE * given.survey.size;
  }

  /** Does `work` soon, and again whenever what it has read grows. */
  keepDoing(work: () => void, cause?: Cause): Task {
    const { current, site } = this;
    const task = new Task(this.queue, () => {
      this.current = current;
      this.site = site;
      this.reader = task;
      this.cause = cause;
      this.act = emptyAct();
      work();
    });
    this.tasks.push(task);
    task.wake();
    return task;
  }

  run(): void {
    while (this.queue.length > 0) {
      for (const task of this.queue.splice(0)) {
        task.isQueued = false;
        task.run();
      }
    }
  }

  /** Counts work, and says whether there has been too much. */
  spend(steps: number): boolean {
    this.stepsLeft -= steps;
    return this.stepsLeft < 0;
  }

  raise(fact: keyof World): void {
    if (this.world[fact]) return;
    this.world[fact] = true;
    if (fact === "accessTraps") this.world.coercionTraps = true;
    for (const task of this.tasks) task.wake();
  }

  read(cell: Cell): Value {
    return cell.read(this.reader);
  }

  newThing(kind: Thing["kind"]): Thing {
    const thing = new Thing(this.things.length, kind);
    this.things.push(thing);
    return thing;
  }

  isOwnKey(key: string): boolean {
    return this.survey.ownKeys.has(key) || this.surroundings.ownKeys.has(key);
  }

  /** A custom element is told at once when its style or another attribute changes. */
  get watchesAttributes(): boolean {
    return this.isOwnKey("attributeChangedCallback");
  }

  blame(how: Cause["how"]): Cause {
    return this.cause ?? { at: this.site.at, how, by: this.callees.at(-1) };
  }

  sink(kind: Sink["kind"], texts: Texts): void {
    const { sinks } = this.findings;
    const known = sinks.get(this.site)?.find((other) => other.kind === kind);
    if (known) known.texts = joinTexts(known.texts, texts);
    else {
      const cause = this.blame(kind === "global" || kind === "unsure" ? "global" : "code");
      sinks.set(this.site, [...(sinks.get(this.site) ?? []), { kind, texts, cause }]);
    }
  }

  /** Makes `node` the operation that the next steps belong to. Its operands have to be evaluated first. */
  begin(node: { act?: Act } & Node, again = false): void {
    this.act = again && node.act && node.act !== NO_ACT ? node.act : emptyAct();
    this.site = node;
    node.act = this.act;
  }

  /** For work whose effects belong to no operation, since the event loop does it or it is noted elsewhere. */
  aside<Result>(work: () => Result): Result {
    const { act } = this;
    this.act = emptyAct();
    const result = work();
    this.act = act;
    return result;
  }

  get isGuarded(): boolean {
    return this.tryDepth > 0 || this.current.guarded;
  }

  /** Notes that the operation may throw, or surely does. */
  mayThrow(surely = false): void {
    this.act.exits ||= this.isGuarded;
    this.act.fails ||= surely;
  }

  mayBeRefused(refusal: Refusal): void {
    if (refusal > this.act.refusal) this.act.refusal = refusal;
    this.mayThrow();
  }

  /** The operation reads and changes the page, but runs none of the program's code. */
  changeWorld(): void {
    this.act.reads |= WORLD;
    this.act.writes |= WORLD;
    this.mayThrow();
  }

  /** The operation runs code that we can't see, which may call any function that has escaped. */
  foreignCall(): void {
    this.act.foreign = true;
    this.changeWorld();
    if (this.act.exits) this.raise("catches");
  }

  touchForeign(): void {
    this.act.reads |= WORLD;
    this.mayThrow();
    if (this.world.accessTraps) this.foreignCall();
  }
}
