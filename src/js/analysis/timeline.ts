import type * as T from "../syntax/tree.ts";
import { isLogical } from "../syntax/tree.ts";
import { eachChild, storesOf } from "../syntax/walk.ts";
import { actOf, isTargetOf } from "./effects.ts";

/** One thing that happens in a function, with the steps that may come just before it. */
export interface Step {
  /** A `call` is any operation that may run other code. An `update` reads and then writes. */
  kind: "read" | "write" | "update" | "call" | "join";
  node: T.Node | undefined;
  binding: T.Binding | undefined;
  before: Step[];
  /** For the analyses that walk the steps. */
  mark: number;
}

interface Landing {
  statement: T.Node;
  breaks: Step;
  continues: Step;
}

/** A function's flow of control, as far as it concerns the chosen variables. The first step is its entry. */
export function timelineOf(owner: T.FunctionNode, follows: (binding: T.Binding) => boolean): Step[] {
  return new TimelineBuilder(follows).build(owner);
}

class TimelineBuilder {
  private readonly steps: Step[] = [];
  private readonly follows: (binding: T.Binding) => boolean;
  private frontier: Step[] = [];
  private readonly landings: Landing[] = [];
  /** Where an exception goes. Any step may be followed by one. */
  private handler: Step | undefined;
  /** The jumps taken since the start, so that a `finally` can carry on with those that passed through it. */
  private readonly jumps: Step[] = [];
  /** Where a `?.` goes. */
  private skipped: Step[] = [];

  constructor(follows: (binding: T.Binding) => boolean) {
    this.follows = follows;
  }

  build(owner: T.FunctionNode): Step[] {
    this.arrive(this.junction());
    for (const param of owner.params) for (const store of storesOf(param)) this.variable("write", store);
    for (const param of owner.params) if (param.type !== "Store") this.optionally(() => this.target(param));
    this.visit(owner.body);
    return this.steps;
  }

  private junction(): Step {
    return this.newStep("join", undefined, undefined);
  }

  private newStep(kind: Step["kind"], node: T.Node | undefined, binding: T.Binding | undefined): Step {
    const step = { kind, node, binding, before: [], mark: -1 };
    this.steps.push(step);
    return step;
  }

  private link(step: Step): void {
    for (const earlier of this.frontier) step.before.push(earlier);
  }

  private arrive(step: Step): void {
    this.link(step);
    this.frontier = [step];
    this.handler?.before.push(step);
  }

  private variable(kind: Step["kind"], node: T.Name | T.Store): void {
    if (this.follows(node.binding)) this.arrive(this.newStep(kind, node, node.binding));
  }

  private act(node: T.Node): void {
    const act = actOf(node);
    if (!act || act.foreign || act.calls.length > 0) this.arrive(this.newStep("call", node, undefined));
  }

  private optionally(branch: () => void): void {
    this.either(branch, () => {});
  }

  private either(first: () => void, second: () => void): void {
    const start = this.frontier;
    first();
    const end = this.frontier;
    this.frontier = start;
    second();
    this.frontier = [...end, ...this.frontier];
    this.arrive(this.junction());
  }

  private readonly visit = (node: T.Node | undefined): void => {
    if (!node) return;
    switch (node.type) {
      case "Literal":
      case "Function":
        return;
      case "Name":
        this.variable("read", node);
        break;
      case "Assign":
        this.assignment(node);
        return;
      case "Update":
        if (node.target.type === "Store") this.variable("read", node.target);
        else this.visit(node.target);
        this.act(node);
        if (node.target.type === "Store") this.variable("update", node.target);
        return;
      case "Declare":
        this.visit(node.value);
        if (node.value || node.kind !== "var") this.target(node.target);
        break;
      case "Logical":
        this.visit(node.left);
        this.optionally(() => this.visit(node.right));
        return;
      case "Conditional":
      case "If":
        this.visit(node.test);
        this.either(
          () => this.visit(node.yes),
          () => this.visit(node.no),
        );
        return;
      case "Chain": {
        const { skipped } = this;
        this.skipped = [];
        this.visit(node.value);
        this.frontier = [...this.frontier, ...this.skipped];
        this.skipped = skipped;
        return;
      }
      case "Member":
      case "Call":
        this.visit(node.type === "Call" ? node.callee : node.object);
        if (node.optional) this.skipped.push(...this.frontier);
        for (const operand of node.type === "Call" ? node.args : [node.key]) this.visit(operand);
        break;
      case "Template":
        this.visit(node.tag);
        for (const part of node.parts) {
          this.visit(part);
          this.act(node);
        }
        break;
      case "Property":
        // A computed key is made a string before the value is evaluated.
        this.visit(node.key);
        this.act(node);
        this.visit(node.value);
        break;
      case "Class":
        // Static fields run after every key has been evaluated.
        eachChild(node, this.visit);
        for (const member of node.members) this.act(member);
        break;
      case "Store":
        break;
      case "Exit":
        this.visit(node.value);
        this.frontier = [];
        return;
      case "Jump":
        this.jump(node);
        return;
      case "For":
      case "ForEach":
      case "DoWhile":
      case "Labelled":
      case "Switch":
        this.breakable(node);
        return;
      case "Try":
        this.tryStatement(node);
        return;
      default:
        eachChild(node, this.visit);
    }
    this.act(node);
  };

  private assignment(node: T.Assign): void {
    const { target, operator } = node;
    if (target.type === "Member") this.visit(target);
    else if (target.type === "Store" && operator !== "") this.variable("read", target);
    const finish = (): void => {
      this.visit(node.value);
      this.act(node);
      if (target.type === "Member") this.act(target);
      else if (target.type === "Store" && operator !== "") this.variable("update", target);
      else this.target(target);
    };
    if (isLogical(operator)) this.optionally(finish);
    else finish();
  }

  private target(node: T.Target): void {
    switch (node.type) {
      case "Store":
        this.variable("write", node);
        this.act(node);
        break;
      case "Member":
        this.visit(node);
        break;
      case "Default":
        // A member's object and key are evaluated before the default.
        if (node.target.type === "Member") this.visit(node.target);
        this.optionally(() => this.visit(node.value));
        if (node.target.type === "Member") this.act(node.target);
        else this.target(node.target);
        break;
      case "Rest":
        this.target(node.target);
        break;
      default:
        this.act(node);
        for (const item of node.type === "ArrayPattern" ? node.items : node.members) {
          if (item.type === "PatternProperty") this.visit(item.key);
          this.act(node);
          if (item.type !== "Hole") this.target(item.type === "PatternProperty" ? item.target : item);
          this.act(node);
        }
    }
  }

  private jump(node: T.Jump): void {
    let index = this.landings.findLastIndex(({ statement }) => isTargetOf(node, statement));
    while (node.word === "continue" && this.landings[index].statement.type === "Labelled") index++;
    const { breaks, continues } = this.landings[index];
    const destination = node.word === "break" ? breaks : continues;
    // The loops that it leaves on the way close their iterators.
    for (const { statement } of this.landings.slice(index + 1).reverse())
      if (statement.type === "ForEach") this.act(statement);
    this.link(destination);
    this.jumps.push(destination);
    this.frontier = [];
  }

  private breakable(node: T.For | T.ForEach | T.DoWhile | T.Labelled | T.Switch): void {
    const landing = { statement: node, breaks: this.junction(), continues: this.junction() };
    this.landings.push(landing);
    if (node.type === "Labelled") this.visit(node.body);
    else if (node.type === "Switch") this.switchStatement(node);
    else this.loop(node, landing);
    this.landings.pop();
    this.arrive(landing.breaks);
    // Leaving early closes the iterator.
    if (node.type === "ForEach") this.act(node);
  }

  private loop(node: T.For | T.ForEach | T.DoWhile, { breaks, continues }: Landing): void {
    if (node.type === "For") node.init.forEach(this.visit);
    if (node.type === "ForEach") this.visit(node.subject);
    const top = this.junction();
    this.arrive(top);
    if (node.type === "For") this.visit(node.test);
    if (node.type === "ForEach") {
      this.act(node);
    }
    if (node.type !== "DoWhile") this.link(breaks);
    if (node.type === "ForEach") this.target(node.target);
    this.visit(node.body);
    this.arrive(continues);
    if (node.type !== "ForEach") this.visit(node.type === "For" ? node.update : node.test);
    this.link(top);
    if (node.type !== "DoWhile") this.frontier = [];
  }

  private switchStatement(node: T.Switch): void {
    this.visit(node.subject);
    const entries = node.cases.map(({ test }) => {
      this.visit(test);
      return this.frontier;
    });
    const unmatched = this.frontier;
    this.frontier = [];
    node.cases.forEach(({ test, body }, index) => {
      this.frontier = [...this.frontier, ...(test ? entries[index] : unmatched)];
      this.visit(body);
    });
    if (node.cases.every(({ test }) => test)) this.frontier = [...this.frontier, ...unmatched];
  }

  private tryStatement({ body, handler, finalizer }: T.Try): void {
    const outer = this.handler;
    const firstJump = this.jumps.length;
    const last = finalizer ? this.junction() : outer;
    const caught = handler && this.junction();
    this.handler = caught ?? last;
    this.arrive(this.junction());
    this.visit(body);
    this.handler = last;
    if (handler && caught) {
      const completed = this.frontier;
      this.frontier = [];
      this.arrive(caught);
      if (handler.param) this.target(handler.param);
      this.visit(handler.body);
      this.frontier = [...completed, ...this.frontier];
    }
    this.handler = outer;
    if (!finalizer || !last) return;
    const passing = this.jumps.slice(firstJump);
    this.arrive(last);
    this.visit(finalizer);
    for (const destination of passing) this.link(destination);
  }
}
