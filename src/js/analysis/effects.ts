import type * as T from "../syntax/tree.ts";
import { isLogical } from "../syntax/tree.ts";
import { replaceChildren } from "../syntax/walk.ts";
import { type Act, CLOCK, NO_ACT, WORLD } from "./act.ts";
import { isLoop, type Scopes } from "./scopes.ts";

/** All that running a piece of code may do, through the functions that it calls too. */
export interface Effect {
  /** A bit for each variable. */
  reads: bigint;
  writes: bigint;
  /** As in `Act`. */
  heapReads: number;
  heapWrites: number;
  /** A bit for the id of each function that may run. */
  runs: bigint;
  /** Control may leave by another way than the end. */
  exits: boolean;
  fails: boolean;
}

export function noEffect(): Effect {
  return { reads: 0n, writes: 0n, heapReads: 0, heapWrites: 0, runs: 0n, exits: false, fails: false };
}

const EVERYTHING: Effect = {
  reads: -1n,
  writes: -1n,
  heapReads: -1,
  heapWrites: -1,
  runs: -1n,
  exits: true,
  fails: true,
};

/** Past this many, variables and functions share bits, which keeps huge programs linear and only looks more tangled. */
const BITS = Array.from({ length: 2048 }, (_, index) => 1n << BigInt(index));

export function functionBit(id: number): bigint {
  return BITS[id % BITS.length];
}

export function addEffect(total: Effect, more: Effect): Effect {
  if (more.reads) total.reads |= more.reads;
  if (more.writes) total.writes |= more.writes;
  if (more.runs) total.runs |= more.runs;
  total.heapReads |= more.heapReads;
  total.heapWrites |= more.heapWrites;
  total.exits ||= more.exits;
  total.fails ||= more.fails;
  return total;
}

function changesAnything(effect: Effect): boolean {
  return effect.writes !== 0n || effect.heapWrites !== 0 || effect.exits;
}

/** Whether leaving the code out, or running it twice, would go unnoticed. */
export function isPure(effect: Effect): boolean {
  return !changesAnything(effect) && !effect.fails;
}

/** Whether it matters which of the two runs first. */
export function conflict(first: Effect, second: Effect): boolean {
  if ((first.exits && changesAnything(second)) || (second.exits && changesAnything(first))) return true;
  if (first.heapWrites & (second.heapReads | second.heapWrites) || second.heapWrites & first.heapReads)
    return true;
  return (first.writes & (second.reads | second.writes)) !== 0n || (second.writes & first.reads) !== 0n;
}

/** What the node itself does. Undefined if that isn't known. */
export function actOf(node: T.Node): Readonly<Act> | undefined {
  switch (node.type) {
    case "Name":
    case "Store":
      return node.act ?? (node.binding.free && node.type === "Name" ? undefined : NO_ACT);
    case "Unary":
      return node.act ?? (node.operator.length > 1 || node.operator === "!" ? NO_ACT : undefined);
    case "Assign":
      return node.act ?? (node.operator === "" || isLogical(node.operator) ? NO_ACT : undefined);
    case "Member":
    case "Call":
    case "Binary":
    case "Update":
    case "Template":
    case "Spread":
    case "ArrayPattern":
    case "ObjectPattern":
    case "Property":
    case "Class":
      return node.act;
    case "ForEach":
      return node.isAwait || node.kind?.endsWith("using") ? undefined : node.act;
    case "Pause":
    case "With":
      return undefined;
    case "Declare":
      return node.kind.endsWith("using") ? undefined : NO_ACT;
    default:
      return NO_ACT;
  }
}

interface Summary {
  effect: Effect;
  callees: Set<Summary>;
}

/** Works out effects from the acts that the flow analysis left on the tree. */
export class Effects {
  private readonly scopes: Scopes;
  private readonly bits = new Map<T.Binding, bigint>();
  /** By function id. */
  private readonly summaries = new Map<number, Summary>();
  /** What code that we can't see may do: set off a handler of the page's, and call any function that has escaped. */
  private readonly outside: Summary = { effect: noEffect(), callees: new Set() };

  constructor(scopes: Scopes) {
    this.scopes = scopes;
    for (const node of scopes.functions) {
      const summary = this.summary(node.id);
      summary.effect.runs |= functionBit(node.id);
      if (node.usage?.escapes) this.outside.callees.add(summary);
      if (node.form === "program" && node.act) {
        this.outside.effect.heapReads |= node.act.reads;
        this.outside.effect.heapWrites |= node.act.writes;
      }
      if (node.form === "program" || !node.usage?.reached) continue;
      for (const part of [...node.params, node.body])
        this.collect(part, summary.effect, summary.callees, node);
    }
    this.settle();
  }

  of(node: T.Node): Effect {
    const effect = noEffect();
    const callees = new Set<Summary>();
    this.collect(node, effect, callees, undefined);
    for (const callee of callees) addEffect(effect, callee.effect);
    return effect;
  }

  /** The effect of the node alone, without its children. */
  ofAct(node: T.Node): Effect {
    const effect = noEffect();
    const callees = new Set<Summary>();
    this.addAct(node, effect, callees, false);
    for (const callee of callees) addEffect(effect, callee.effect);
    return effect;
  }

  isPure(node: T.Node): boolean {
    return isPure(this.of(node));
  }

  bitOf(binding: T.Binding): bigint {
    let bit = this.bits.get(binding);
    if (bit === undefined) {
      bit = BITS[this.bits.size % BITS.length];
      this.bits.set(binding, bit);
    }
    return bit;
  }

  private summary(id: number): Summary {
    let summary = this.summaries.get(id);
    if (!summary) {
      summary = { effect: noEffect(), callees: new Set() };
      this.summaries.set(id, summary);
    }
    return summary;
  }

  private settle(): void {
    const all = [...this.summaries.values(), this.outside].filter(({ callees }) => callees.size > 0);
    for (let changed = true; changed; all.reverse()) {
      changed = false;
      for (const { effect, callees } of all) {
        const { reads, writes, runs, heapReads, heapWrites, exits, fails } = effect;
        for (const callee of callees) addEffect(effect, callee.effect);
        changed ||= runs !== effect.runs || reads !== effect.reads || writes !== effect.writes;
        changed ||= heapReads !== effect.heapReads || heapWrites !== effect.heapWrites;
        changed ||= exits !== effect.exits || fails !== effect.fails;
      }
    }
  }

  private addAct(node: T.Node, effect: Effect, callees: Set<Summary>, forCallers: boolean): void {
    const act = actOf(node);
    if (act === NO_ACT) return;
    if (!act) {
      addEffect(effect, EVERYTHING);
      return;
    }
    effect.heapReads |= act.reads;
    if (!(forCallers && act.fresh)) effect.heapWrites |= act.writes;
    effect.exits ||= act.exits;
    effect.fails ||= act.fails;
    if (act.calls.length > 0) effect.heapReads |= CLOCK;
    for (const id of act.calls) callees.add(this.summary(id));
    if (act.foreign) callees.add(this.outside);
  }

  /** With `callee`, leaves out what is that function's own affair: its variables and its returning. */
  private collect(
    root: T.Node,
    effect: Effect,
    callees: Set<Summary>,
    callee: T.FunctionNode | undefined,
  ): void {
    const enclosing: T.Node[] = [];
    const touch = (binding: T.Binding): bigint =>
      callee && this.scopes.variables.get(binding)?.owner === callee ? 0n : this.bitOf(binding);
    const read = ({ binding }: T.Name | T.Store): void => {
      effect.reads |= touch(binding);
      if (binding.shared) effect.heapReads |= WORLD;
    };
    const visit = (node: T.Node): T.Node => {
      switch (node.type) {
        case "Literal":
        case "Function":
          return node;
        case "Name":
          read(node);
          break;
        case "Store":
          effect.writes |= touch(node.binding);
          if (node.binding.shared) effect.heapWrites |= WORLD;
          break;
        case "Assign":
        case "Update":
          if (node.operator !== "" && node.target.type === "Store") read(node.target);
          break;
        case "Exit":
          effect.exits ||= !callee || node.word === "throw";
          break;
        case "Jump":
          effect.exits ||= !enclosing.some((outer) => isTargetOf(node, outer));
          break;
      }
      this.addAct(node, effect, callees, callee !== undefined);
      const encloses = isLoop(node) || node.type === "Switch" || node.type === "Labelled";
      if (isLoop(node)) effect.heapReads |= CLOCK;
      if (encloses) enclosing.push(node);
      replaceChildren(node, visit);
      if (encloses) enclosing.pop();
      return node;
    };
    visit(root);
  }
}

/** Whether the jump would end at this statement, if no nearer one took it. */
export function isTargetOf(jump: T.Jump, statement: T.Node): boolean {
  if (jump.label) return statement.type === "Labelled" && statement.label === jump.label;
  return isLoop(statement) || (jump.word === "break" && statement.type === "Switch");
}
