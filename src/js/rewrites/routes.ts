import { conflict, type Effect } from "../analysis/effects.ts";
import { isInChain, isPrimitive } from "../analysis/queries.ts";
import { isLoop } from "../analysis/scopes.ts";
import type { Draft } from "../draft.ts";
import type * as T from "../syntax/tree.ts";
import { isLogical } from "../syntax/tree.ts";
import { eachChild } from "../syntax/walk.ts";

export interface Route {
  /** The destination may not be reached, or be reached many times. */
  conditional: boolean;
  repeated: boolean;
}

/** Parents through which no code is moved: they catch, or evaluate their parts in an order of their own. */
const IMPASSABLE = /^(?:Function|Class|Try|With|ArrayPattern|ObjectPattern|Default|Rest|Delete)$/;

/** Says whether code can be run later than it is, past all that lies between, and makes such moves. */
export class Routes {
  private readonly draft: Draft;
  private readonly known = new Map<T.Node, Effect>();

  constructor(draft: Draft) {
    this.draft = draft;
  }

  effectOf(node: T.Node): Effect {
    let effect = this.known.get(node);
    if (!effect) {
      effect = this.draft.effects.of(node);
      this.known.set(node, effect);
    }
    return effect;
  }

  /** The way from just after a step, in a block or a sequence, to a node in a later step there, if `moving` can pass all on it. */
  from(step: T.Expression, destination: T.Node, moving: Effect): Route | undefined {
    const { scopes } = this.draft;
    const parent = scopes.parentOf(step);
    const origin = parent?.type === "Expression" ? parent : step;
    const list = scopes.parentOf(origin);
    const steps: T.Node[] = list?.type === "Block" ? list.body : list?.type === "Sequence" ? list.items : [];
    const last =
      scopes.parentOf(destination) === list
        ? destination
        : scopes.above(destination, (outer) => scopes.parentOf(outer) === list);
    const [start, end] = [steps.indexOf(origin), last ? steps.indexOf(last) : -1];
    const route = last && start >= 0 && end > start ? this.within(last, destination, moving) : undefined;
    for (let index = start + 1; route && index < end; index++)
      if (this.blocks(steps[index], moving, route)) return undefined;
    return route;
  }

  /** The way from the start of a node to one inside it. */
  within(top: T.Node, destination: T.Node, moving: Effect): Route | undefined {
    const route = { conditional: false, repeated: false };
    for (let child = destination; child !== top; ) {
      const parent = this.draft.scopes.parentOf(child) as T.Node;
      if (IMPASSABLE.test(parent.type)) return undefined;
      if (this.earlierIn(parent, child, route).some((node) => this.blocks(node, moving, route)))
        return undefined;
      child = parent;
    }
    return route;
  }

  replace(node: T.Node, replacement: T.Node): void {
    const { scopes } = this.draft;
    for (let outer = scopes.parentOf(node); outer; outer = scopes.parentOf(outer)) this.known.delete(outer);
    scopes.replace(node, replacement);
  }

  private blocks(node: T.Node, moving: Effect, route: Route): boolean {
    if (node.type === "Literal") return false;
    const effect = this.effectOf(node);
    route.conditional ||= effect.exits;
    return conflict(effect, moving);
  }

  /** What may run between entering the parent and reaching this child. */
  private earlierIn(parent: T.Node, child: T.Node, route: Route): T.Node[] {
    if (parent.type === "ForEach" && child === parent.subject) return [];
    if (isLoop(parent) || (parent.type === "Switch" && child !== parent.subject)) {
      route.conditional = true;
      route.repeated ||= isLoop(parent);
      return [parent];
    }
    const earlier: T.Node[] = [];
    let found = false;
    eachChild(parent, (node) => {
      found ||= node === child;
      if (!found) earlier.push(node);
    });
    if (earlier.length === 0) return earlier;
    const isBranch = parent.type === "Conditional" || parent.type === "If";
    const maySkip = (parent.type === "Logical" || parent.type === "Assign") && isLogical(parent.operator);
    route.conditional ||=
      isBranch || maySkip || ((parent.type === "Member" || parent.type === "Call") && isInChain(parent));
    if (isBranch) return [parent.test];
    // A computed key is made a string before the value is evaluated.
    if (parent.type === "Property" && !isPrimitive(parent.key)) return [{ ...parent, value: parent.key }];
    // A template makes a string of each part before it goes on to the next.
    if (parent.type === "Template")
      return [{ ...parent, parts: parent.parts.filter((part) => earlier.includes(part)) }];
    if (parent.type !== "Assign" && parent.type !== "Declare") return earlier;
    const { target } = parent;
    const isRead = parent.type === "Assign" && parent.operator !== "";
    if (target.type === "Member") return isRead ? [target] : [target.object, target.key];
    return target.type === "Store" && (isRead || target.binding.dynamic) ? [{ ...target, type: "Name" }] : [];
  }
}
