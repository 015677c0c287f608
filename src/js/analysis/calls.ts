import type { FunctionNode, Node, Usage } from "../syntax/tree.ts";
import { Access } from "./access.ts";
import { ALL_PROPERTIES, propertyBit, WORLD } from "./act.ts";
import { type Arguments, keyOf, listOf, NO_ARGUMENTS } from "./heap.ts";
import { QUEUED_EVENTS } from "./host.ts";
import type { Survey } from "./survey.ts";
import { Activation, type Bound, type Thing } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";

const UNKNOWN_ARGUMENTS: Arguments = { values: [], more: V.UNKNOWN };
const RESULT_USES: Usage["result"][] = ["ignored", "cancels", "used"];

export function argumentAt({ values, more }: Arguments, index: number): Value {
  return values[index] ?? (more ? V.join(more, V.ANY_UNDEFINED) : V.ANY_UNDEFINED);
}

export function argumentsFrom({ values, more }: Arguments, index: number): Value {
  return values.slice(index).reduce(V.join, more ?? V.NOTHING);
}

/** The flow analysis's model of calls: to the program's functions and classes, and from the browser. */
export abstract class Calls extends Access {
  /** The call that is being looked at, for the things that it makes. */
  protected site!: Node;
  private readonly codeOf = new Map<FunctionNode, Activation>();
  /** Code that we can't see may catch what an escaped function throws. */
  private outsideCatches: boolean;
  private readonly eventsAreQueued: boolean;
  /** The program asks an object for its constructor's name, which may then be that of any class that has escaped. */
  protected namesConstructors = false;

  constructor(survey: Survey, hasOutsideCode: boolean) {
    super(survey, hasOutsideCode);
    const mentionsAny = (...names: string[]): boolean => names.some((name) => survey.mentions.has(name));
    this.outsideCatches = mentionsAny("then", "catch", "finally", "Promise");
    this.eventsAreQueued = !hasOutsideCode && !mentionsAny("dispatchEvent", "click", "execCommand", "on");
  }

  protected abstract callHost(
    name: string,
    self: Value,
    args: Arguments,
    used: boolean,
    isNew: boolean,
  ): Value;

  protected activation(node: FunctionNode, inClass = false): Activation {
    let code = this.codeOf.get(node);
    if (!code) {
      const parent = node.form === "program" ? undefined : this.current;
      code = new Activation(
        node,
        parent,
        node.useStrict || inClass || (parent?.isStrict ?? false),
        this.queue,
      );
      node.usage = code.usage;
      this.codeOf.set(node, code);
      this.activations.push(code);
    }
    return code;
  }

  protected foreignCall(): void {
    this.act.foreign = true;
    this.act.reads |= WORLD;
    this.act.writes |= WORLD;
    this.mayThrow();
    this.outsideCatches ||= this.act.exits;
  }

  protected callForeign(self: Value, args: Arguments): Value {
    this.escape(self, true);
    this.escape(argumentsFrom(args, 0));
    this.foreignCall();
    return V.UNKNOWN;
  }

  protected call(callee: Value, self: Value, args: Arguments, used: boolean): Value {
    let result = callee.kinds & V.FOREIGN ? this.callForeign(self, args) : V.NOTHING;
    if (callee.kinds !== 0) this.mayThrow(!V.mayBeObject(callee));
    for (const thing of callee.things) {
      if (thing.kind === "host")
        result = V.join(result, this.callHost(thing.hostName, self, args, used, false));
      else if (thing.bound) result = V.join(result, this.call(...this.unbind(thing.bound, args), used));
      else if (thing.code && !thing.classNode)
        result = V.join(result, this.invoke(thing.code, self, args, used, true));
      else this.mayThrow(true);
    }
    return result;
  }

  /** The functions that a bound one stands for, with the `this` and the arguments that they get. */
  private unbind({ targets, self, args }: Bound, { values, more }: Arguments): [Value, Value, Arguments] {
    const { current } = this;
    const leading = args.map((cell) => cell.read(current));
    return [targets.read(current), self.read(current), { values: [...leading, ...values], more }];
  }

  protected invoke(code: Activation, self: Value, args: Arguments, used: boolean, plainly: boolean): Value {
    if (!this.act.calls.includes(code.node.id)) this.act.calls.push(code.node.id);
    if (code.node.isGenerator) this.act.reads |= propertyBit("prototype");
    this.enter(code, self, args, {
      plainly,
      result: used ? "used" : "ignored",
      guarded: this.tryDepth > 0 || this.current.guarded,
    });
    const result = code.result.read(this.current);
    if (!code.node.isAsync && !code.node.isGenerator) return result;
    const isThenable = (thing: Thing): boolean =>
      this.lineage(thing).some(({ fields }) => fields.has("then"));
    if (result.things.some(isThenable)) this.foreignCall();
    return V.ANY_FOREIGN;
  }

  /** Feeds a function its arguments, and has it looked at again if anything is new. */
  private enter(
    code: Activation,
    self: Value,
    args: Arguments,
    how: { plainly: boolean; result: Usage["result"]; guarded: boolean },
  ): void {
    const { node, usage } = code;
    const pauses = node.isAsync || node.isGenerator;
    const result = pauses ? "used" : how.result;
    const guarded = how.guarded || pauses;
    const usesMore = RESULT_USES.indexOf(result) > RESULT_USES.indexOf(usage.result);
    const isNews =
      !usage.reached || usesMore || (guarded && !code.guarded) || (how.plainly && !code.calledPlainly);
    usage.reached = true;
    if (usesMore) usage.result = result;
    // A generator's body runs when someone calls `next`.
    usage.escapes ||= node.isGenerator;
    code.guarded ||= guarded;
    code.calledPlainly ||= how.plainly;
    if (isNews) code.wake();
    if (code.owner === code) code.self.add(self);
    node.params.forEach((param, index) => {
      code.args[index].add(param.type === "Rest" ? argumentsFrom(args, index) : argumentAt(args, index));
    });
    code.extras.add(argumentsFrom(args, 0));
  }

  protected construct(callee: Value, args: Arguments, used: boolean): Value {
    let result = V.NOTHING;
    if (callee.kinds & V.FOREIGN) result = V.objectsOf(this.callForeign(V.NOTHING, args));
    if (callee.kinds !== 0) this.mayThrow(!V.mayBeObject(callee));
    for (const thing of callee.things) {
      if (thing.kind === "host")
        result = V.join(result, this.callHost(thing.hostName, V.NOTHING, args, used, true));
      else if (thing.bound) result = V.join(result, V.objectsOf(this.callForeign(thing.value, args)));
      else if (isConstructor(thing)) {
        thing.instance ??= this.newThing("object");
        if (this.survey.patchesBuiltIns) this.escape(thing.instance.value);
        thing.instance.prototypes.add(this.getOwn(thing, "prototype", thing.value));
        result = V.join(result, this.initialise(thing, thing.instance.value, args, used, []));
      } else this.mayThrow(true);
    }
    return result;
  }

  /** Runs a constructor on an instance, and gives what `new` would. */
  private initialise(maker: Thing, instance: Value, args: Arguments, used: boolean, seen: Thing[]): Value {
    let result = instance;
    const { code, classNode } = maker;
    if (code) {
      code.usage.constructed = true;
      result = V.join(
        result,
        V.objectsOf(this.invoke(code, instance, args, used || classNode !== undefined, false)),
      );
      if (classNode?.parent) {
        result = V.join(result, code.self.read(this.current));
        // It may never call `super`.
        this.mayThrow();
      }
    } else if (classNode?.parent) result = this.initialiseParents(maker, instance, args, [...seen, maker]);
    // The parent may have returned an object that is in use, which gains the private members, or has them already.
    if (classNode?.parent && classNode.members.some(({ key }) => key.type === "Private")) {
      this.act.writes |= ALL_PROPERTIES;
      this.mayThrow();
    }
    for (const member of classNode?.members ?? []) {
      if (member.kind !== "field" || member.isStatic) continue;
      const value = this.invoke(
        this.activation(member.value as FunctionNode, true),
        result,
        NO_ARGUMENTS,
        true,
        false,
      );
      member.holds = V.join(member.holds ?? V.NOTHING, result);
      if (result.kinds & V.FOREIGN) this.callForeign(value, NO_ARGUMENTS);
      const key = keyOf(member.key.holds ?? V.UNKNOWN);
      for (const thing of result.things) {
        if (thing.kind === "host") this.callForeign(value, NO_ARGUMENTS);
        else this.define(thing, key, value, false);
      }
    }
    return result;
  }

  /** What `super(...)` does in this class. */
  protected initialiseParents(maker: Thing, instance: Value, args: Arguments, seen: Thing[]): Value {
    const parents = maker.prototypes.read(this.current);
    let result = instance;
    if (parents.kinds !== 0) this.mayThrow();
    if (parents.kinds & V.FOREIGN || parents.things.some((parent) => !isConstructor(parent))) {
      result = V.join(result, V.objectsOf(this.callForeign(instance, args)));
    }
    for (const parent of parents.things) {
      if (parent.bound) this.escape(parent.value);
      if (isConstructor(parent) && !seen.includes(parent))
        result = V.join(result, this.initialise(parent, instance, args, true, seen));
    }
    return result;
  }

  protected prototypeOf(thing: Thing): void {
    if (!isConstructor(thing) || thing.fields.get("prototype")?.definite) return;
    if (thing.code) thing.code.usage.constructed = true;
    const prototype = this.newThing("object");
    this.define(prototype, "constructor", thing.value, true);
    this.define(thing, "prototype", prototype.value, true);
  }

  protected letOutsideCall(thing: Thing): void {
    if (this.namesConstructors && (thing.classNode || thing.instance)) this.askedForName.add(thing);
    const fields =
      thing.classNode?.members.filter((member) => member.kind === "field" && !member.isStatic) ?? [];
    for (const code of [thing.code, ...fields.map(({ value }) => this.codeOf.get(value as FunctionNode))])
      if (code) this.enterFromOutside(code, V.UNKNOWN, UNKNOWN_ARGUMENTS);
    if (thing.bound) {
      const [targets, self, args] = this.unbind(thing.bound, UNKNOWN_ARGUMENTS);
      for (const target of targets.things) {
        this.enterFromOutside(target.code as Activation, self, args);
        // With `new` it gets another `this`, which shows its prototype.
        if (isConstructor(target)) this.escape(target.value);
      }
    }
    for (const field of fields) field.holds = V.join(field.holds ?? V.NOTHING, V.ANY_FOREIGN);
  }

  private enterFromOutside(code: Activation, self: Value, args: Arguments): void {
    code.usage.escapes = true;
    this.enter(code, self, args, { plainly: true, result: "used", guarded: this.outsideCatches });
    this.escape(code.result.value);
  }

  /** Has the event loop call a function, which no call of the program's own can bring about. */
  protected schedule(
    callback: Value,
    args: Arguments,
    result: Usage["result"],
    self = V.join(V.ofKinds(V.FOREIGN | V.UNDEFINED), this.host("window")),
  ): void {
    if (callback.kinds & V.FOREIGN) this.escape(argumentsFrom(args, 0));
    for (const thing of callback.things) {
      if (thing.bound) {
        const [targets, boundSelf, all] = this.unbind(thing.bound, args);
        this.schedule(targets, all, result, boundSelf);
      } else if (!thing.code || thing.classNode) this.escape(V.join(thing.value, argumentsFrom(args, 0)));
      else {
        thing.code.usage.scheduled = true;
        this.enter(thing.code, self, args, { plainly: true, result, guarded: false });
      }
    }
  }

  protected listen(type: string | undefined, listener: Value, isProperty: boolean): void {
    const isQueued = this.eventsAreQueued && QUEUED_EVENTS.test(type ?? "");
    if (isProperty && (!isQueued || this.survey.mentions.has(`on${type}`))) this.escape(listener);
    else if (isQueued)
      this.schedule(listener, listOf(this.host("event")), isProperty ? "cancels" : "ignored");
    else this.listenAtAnyTime(listener, V.UNKNOWN, UNKNOWN_ARGUMENTS);
  }

  /** Any call of the host's may run such a listener. But it never hands the function on, nor looks at its result. */
  private listenAtAnyTime(listener: Value, self: Value, args: Arguments): void {
    for (const thing of listener.things) {
      if (thing.bound) this.listenAtAnyTime(...this.unbind(thing.bound, args));
      else if (!thing.code || thing.classNode) this.escape(thing.value);
      else {
        thing.code.usage.escapes = true;
        this.enter(thing.code, self, args, { plainly: true, result: "ignored", guarded: false });
      }
    }
  }
}

function isConstructor({ code, classNode }: Thing): boolean {
  return (
    classNode !== undefined ||
    (code?.node.form === "function" && !code.node.isAsync && !code.node.isGenerator)
  );
}
