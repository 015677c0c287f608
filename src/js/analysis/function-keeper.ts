// Keeps the name, the length or the text of each function that the program may look at.
import type { Cause } from "../../program/obstacles.ts";
import type * as T from "../syntax/tree.ts";
import { walk } from "../syntax/walk.ts";
import type { Flow } from "./flow.ts";
import { type Callable, holderOf, isOnlyRun } from "./kept-functions.ts";
import { meantAsFunctionTexts } from "./meant-functions.ts";
import type { Pins } from "./pins.ts";
import type { Scopes } from "./scopes.ts";
import type { Surroundings } from "./surroundings.ts";
import type { Thing } from "./thing.ts";
import { FOREIGN } from "./value.ts";

interface Input {
  root: T.FunctionNode;
  surroundings: Surroundings;
  sourceOf(node: T.Node): string;
}

export class FunctionKeeper {
  private readonly input: Input;
  private readonly scopes: Scopes;
  private readonly pins: Pins;

  constructor(input: Input, pins: Pins) {
    this.input = input;
    this.scopes = pins.scopes;
    this.pins = pins;
  }

  keep(flow: Flow): void {
    const { findings, things } = flow;
    const { asksUnknownForName: name, askedOfCallee, askedForName, askedForLength, inspected } = findings;
    const length = askedOfCallee.get("length");
    const meant = meantAsFunctionTexts(this.input.root, this.scopes);
    const meaning = (thing: Thing): Cause | undefined => {
      const site = meant.find(
        ({ value }) => value.things.includes(thing) || (thing.escaped && value.kinds & FOREIGN),
      );
      return site && { at: site.at, how: "inspected" };
    };
    for (const thing of things.filter(({ kind }) => kind === "function")) {
      const node = nodeOf(thing);
      if (!node) continue;
      this.pins.cause = askedForName.get(thing) ?? (thing.escaped && name);
      // One that has its name from a key keeps that too. Of those that are only unknown values, a class is worth it.
      const isWanted =
        askedForName.has(thing) || askedOfCallee.has("name") || thing.classNode || thing.instance;
      if (this.pins.cause && !this.keepName(node) && isWanted) this.keepText(node, flow);
      this.pins.cause = inspected.get(thing) ?? meaning(thing);
      if (this.pins.cause) this.keepText(node, flow);
      if (thing.code && (askedForLength.has(thing) || (thing.escaped && length)))
        this.keepLength(thing.code.node);
    }
  }

  /** Keeps the name that a declaration or an assignment gives a function or a class. False if it has its name from elsewhere. */
  private keepName(node: Callable): boolean {
    const variable = node.self?.binding ?? holderOf(node, this.scopes);
    if (variable) this.pins.pin(variable, "variable");
    // The name may be put into a string of code.
    if (variable && this.input.surroundings.runsStrings) this.pins.exposeName(variable.name);
    return variable !== undefined;
  }

  private keepLength(node: T.FunctionNode): void {
    this.pins.changed ||= !node.keepsLength;
    node.keepsLength = true;
  }

  /** A function whose text is run may still be minified. Any other keeps its text. */
  private keepText(node: Callable, flow: Flow): void {
    if (node.verbatim !== undefined || (node.type === "Function" && node.portable)) return;
    this.pins.changed = true;
    const holder = holderOf(node, this.scopes);
    const isRun = isOnlyRun(node, this.scopes, flow);
    if (isRun) Object.assign(node, { portable: true });
    else Object.assign(node, { verbatim: this.input.sourceOf(node) });
    if (!isRun && this.pins.cause) this.input.surroundings.causes.set(node, this.pins.cause);
    if (holder && !isRun) this.pins.pin(holder);
    // A method's text starts with its key.
    const parent = this.scopes.parentOf(node);
    walk(parent?.type === "Property" ? parent : node, (inner) => {
      if (inner.type !== "Name" && inner.type !== "Store") return;
      const { binding } = inner;
      const { scope, writes } = this.scopes.variable(binding);
      if (scope ? !this.scopes.isWithin(scope, node) : writes.length > 0) this.pins.pin(binding);
      if (!scope && this.input.surroundings.madeGlobals.has(binding.name))
        this.input.surroundings.lostGlobals.add(binding.name);
      if (!isRun) this.pins.result.words.add(binding.name);
    });
  }
}

function nodeOf({ classNode, code }: Thing): Callable | undefined {
  return classNode ?? code?.node;
}
