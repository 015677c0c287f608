// Keeps the names that code which we can't see into may use.
import type { Cause } from "../../program/obstacles.ts";
import { keepName, type Resolved } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";
import type { Scopes } from "./scopes.ts";
import type { Surroundings } from "./surroundings.ts";
import { mayBe, type Texts } from "./texts.ts";
import { isWindowName } from "./window-names.ts";

/** What code that we can't see into may know of the program's names. */
export interface Exposure {
  /** Globals that such code may use, so that no variable of ours may be given their names. */
  words: Set<string>;
  /** Such code may use any global at all. */
  anyGlobal: boolean;
  /** A direct `eval` may run. */
  hasEval: boolean;
  /** The program may be given an error that it has thrown. */
  handlesErrors: boolean;
  /** Touching an unknown object may run the program's code. */
  hasTraps: boolean;
  /** The top-level variables that it names. */
  exposed: Set<T.Binding>;
}

/** Our own globals have names of up to two letters, which a key with so much known text can hardly be. */
export const isNarrow = ({ start, end }: Texts): boolean => start.length + end.length >= 2;

export class Pins {
  readonly resolved: Resolved;
  readonly surroundings: Surroundings;
  readonly scopes: Scopes;
  readonly result: Exposure = {
    words: new Set(),
    anyGlobal: false,
    hasEval: false,
    handlesErrors: false,
    hasTraps: false,
    exposed: new Set(),
  };
  /** What is to blame for the pins that follow. */
  cause: Cause | undefined;
  /** Something has changed that the last flow analysis relied on. */
  changed = false;

  constructor(resolved: Resolved, surroundings: Surroundings, scopes: Scopes) {
    this.resolved = resolved;
    this.surroundings = surroundings;
    this.scopes = scopes;
  }

  get globalNames(): string[] {
    const { top, free } = this.resolved;
    return [...top.keys(), ...free.keys(), ...this.surroundings.madeGlobals];
  }

  pin(binding: T.Binding, followed?: T.Binding["followed"]): void {
    const before = [binding.shared, binding.followed].join();
    if (this.cause && !binding.shared) this.surroundings.causes.set(binding, this.cause);
    keepName(binding, followed);
    this.changed ||= before !== [binding.shared, binding.followed].join();
  }

  isWritten(binding: T.Binding): boolean {
    return this.scopes.variable(binding).writes.length > 0;
  }

  add(names: Set<string>, name: string): void {
    this.changed ||= !names.has(name);
    names.add(name);
  }

  admit(fact: "runsStrings" | "anyName" | "computesKeys"): void {
    this.changed ||= !this.surroundings[fact];
    this.surroundings[fact] = true;
  }

  exposeName(name: string): void {
    this.exposeProperty(name, "lost");
    const binding = this.resolved.top.get(name)?.binding;
    if (!binding) return;
    this.pin(binding);
    this.result.exposed.add(binding);
  }

  /** A property of the global object is a script's `var` or function, or a global that was never declared. */
  exposeProperty(name: string, value: "followed" | "lost"): void {
    const { top, free } = this.resolved;
    const { madeGlobals, lostGlobals } = this.surroundings;
    const followed = value === "followed" ? "window" : undefined;
    this.result.words.add(name);
    const declared = top.get(name);
    if (declared?.isVar) {
      this.pin(declared.binding, followed);
      this.result.exposed.add(declared.binding);
    }
    // Built-ins stay as they are, whoever names them.
    const implicit = free.get(name);
    if (implicit && (!isWindowName(name) || this.isWritten(implicit))) this.pin(implicit, followed);
    if (!followed && madeGlobals.has(name)) this.add(lostGlobals, name);
  }

  /** A key such as `prefix + "AudioContext"` can only name a global that ends so. */
  exposeByKey(key: Texts): void {
    if (isNarrow(key)) this.result.words.add(key.start + key.end);
    else this.result.anyGlobal = true;
    for (const name of this.globalNames) if (mayBe(key, name)) this.exposeProperty(name, "lost");
  }

  /** Code that is compiled or loaded as the program runs sees a script's top level, but not a module's. */
  exposeEverything(): void {
    this.admit("runsStrings");
    this.admit("anyName");
    this.result.anyGlobal = true;
    for (const name of this.globalNames) {
      if (this.surroundings.isModule) this.exposeProperty(name, "lost");
      else this.exposeName(name);
    }
  }
}
