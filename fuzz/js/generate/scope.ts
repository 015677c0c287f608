import type { Random } from "../../../src/search/random.ts";

/** A point is `{x, y}`, a list holds numbers, and a mapper is a function from a number to a number. */
export type Type = "number" | "string" | "boolean" | "any" | "point" | "list" | "mapper";

/** Each program uses only some of these, so that the wild ones don't keep every rewrite from firing. */
export const FEATURES = [
  "strings",
  "coercion",
  "records",
  "lists",
  "collections",
  "closures",
  "classes",
  "exceptions",
  "jumps",
  "coroutines",
  "host",
  "reflection",
  "patterns",
  "dynamic",
  "globals",
] as const;

/** Each tries the analysis's models of some built-ins. A program has few, since one lost object can hide a wrong model. */
export const THEMES = ["objects", "promises", "iterators", "builtIns", "additions", "dom"] as const;

export type Feature = (typeof FEATURES)[number] | (typeof THEMES)[number];

/** Something that can be read: a variable, or a member of one. */
export interface Place {
  /** The variable that it starts from, which an inner declaration may hide. */
  root: string;
  text: string;
  type: Type;
  writable: boolean;
}

export interface Callable {
  root: string;
  call(args: string[]): string;
  takes: Type[];
  gives: Type;
  /** Roughly how many statements a call runs. */
  cost: number;
  throws?: boolean;
}

/** A way to write something: how often, for programs with which feature, and how. Undefined if it can't be here. */
export type Form<Extra = void> = [
  weight: number,
  feature: Feature | "always",
  write: (scope: Scope, extra: Extra) => string | undefined | false,
];

/** Reused from scope to scope. Some hide the host's globals, and some would misbehave as globals. */
const LOCAL_NAMES = [
  "i",
  "j",
  "x",
  "y",
  "t",
  "e",
  "n",
  "size",
  "angle",
  "name",
  "top",
  "status",
  "a",
  "c",
  "_",
];

export const HOST_PLACES = { a: "a.width", c: "c.lineWidth" };

/** The most statements that one place in a program may run, which is what makes programs end. */
const MAX_COST = 400;

/** What is in reach at one point of a program being written. */
export class Scope {
  places: Place[] = [];
  callables: Callable[] = [];
  /** Names that this scope may declare, hidden from its start so that none is read in its dead zone. */
  ownNames: string[] = [];
  /** Function declarations, to be written at the end of the block and used before. */
  hoisted: string[] = [];
  /** How often this point runs for one run of its function. */
  repeats = 1;
  /** Of the function, shared by its blocks. */
  meter = { cost: 1 };
  depth = 0;
  strict = false;
  /** Whether its declarations are globals that code in a string can see. */
  global = false;
  returns?: Type;
  pauses?: "yield" | "await";
  caught = false;
  /** The `break` and `continue` statements that are legal here. */
  jumps: string[] = [];
  readonly random: Random;
  private readonly features: Set<Feature>;
  private readonly serial = { next: 0 };

  constructor(random: Random, features: Set<Feature>) {
    this.random = random;
    this.features = features;
  }

  block(change: Partial<Scope> = {}): Scope {
    const ownNames = this.random.shuffled(LOCAL_NAMES).slice(0, this.random.below(4));
    const visible = ({ root }: { root: string }): boolean => !ownNames.includes(root);
    return Object.assign(new Scope(this.random, this.features), this, {
      places: this.places.filter(visible),
      callables: this.callables.filter(visible),
      ownNames,
      hoisted: [],
      depth: this.depth + 1,
      global: false,
      ...change,
    });
  }

  function(returns: Type, change: Partial<Scope> = {}): Scope {
    return this.block({
      returns,
      pauses: undefined,
      caught: false,
      jumps: [],
      repeats: 1,
      meter: { cost: 1 },
      ...change,
    });
  }

  /** A function that is run from here, or from who knows where, `times` times. */
  callback(returns: Type, times: number, change: Partial<Scope> = {}): Scope {
    return this.function(returns, { repeats: this.repeats * times, meter: this.meter, ...change });
  }

  /** A name that nothing else in the program has. */
  unique(stem: string): string {
    return stem + this.serial.next++;
  }

  localName(): string {
    return this.ownNames.pop() ?? this.unique("v");
  }

  declare(root: string, type: Type, writable: boolean, text = root): string {
    this.places.push({ root, text, type, writable: writable && type !== "mapper" });
    if (type === "point") for (const key of ["x", "y"]) this.declare(root, "number", true, `${text}.${key}`);
    return root;
  }

  /** Mostly a recent one. */
  place(type: Type, writable = false): string | undefined {
    const fitting = this.places.filter((place) => place.type === type && (place.writable || !writable));
    return this.random.pick(this.random.chance(0.6) ? fitting.slice(-4) : fitting)?.text;
  }

  callable(gives?: Type): Callable | undefined {
    const callable = this.random.pick(
      this.callables.filter(
        (candidate) =>
          candidate.gives === (gives ?? candidate.gives) &&
          this.affords(candidate.cost) &&
          (this.caught || !candidate.throws),
      ),
    );
    this.meter.cost += this.repeats * (callable?.cost ?? 0);
    return callable;
  }

  affords(cost: number): boolean {
    return this.repeats * cost <= MAX_COST;
  }

  /** Whether a host's global is in reach, rather than a local of the same name. */
  sees(name: "a" | "c"): boolean {
    return this.places.some(({ text }) => text === HOST_PLACES[name]);
  }

  has(feature: Feature | "always"): boolean {
    return feature === "always" || this.features.has(feature);
  }

  one<Item>(...items: Item[]): Item {
    return this.random.pick(items);
  }

  /** From `least` to `most` of something. */
  some<Item>(least: number, most: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: least + this.random.below(most - least + 1) }, (_, index) => make(index));
  }

  /** Draws forms until one can be written here. The list needs one that always can. */
  write<Extra>(forms: Form<Extra>[], extra: Extra): string {
    const open = forms.filter(([, feature]) => this.has(feature));
    const total = open.reduce((sum, [weight]) => sum + weight, 0);
    while (true) {
      let ticket = this.random.fraction() * total;
      const form = open.find(([weight]) => {
        ticket -= weight;
        return ticket < 0;
      });
      const text = form?.[2](this, extra);
      if (text) return text;
    }
  }
}
