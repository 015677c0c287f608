// Calls of the program's functions and classes, and the way to the models of the built-ins.
import type { FunctionNode, Usage } from "../../syntax/tree.ts";
import { ALL_PROPERTIES, propertyBit } from "../act.ts";
import { PLAIN_CLASSES } from "../host/corrections.ts";
import { memberOf } from "../host/interfaces.ts";
import { INDEX, RETURNED } from "../keys.ts";
import { Activation, type Bound, type Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { type Arguments, argumentAt, argumentsFrom, NO_ARGUMENTS, UNKNOWN_ARGUMENTS } from "./arguments.ts";
import { letEscape } from "./escape.ts";
import { callForeign } from "./foreign.ts";
import { define, lineage, makeThing, thingAt } from "./heap.ts";
import { byChance } from "./host-reads.ts";
import { ANY_CLASS, ANY_PROTOTYPE, BY_CHANCE, isPlaceholder } from "./hosts.ts";
import { keysAt } from "./members.ts";
import { getOwn } from "./own-access.ts";
import { resolve } from "./promises.ts";
import { resultFor } from "./returns.ts";
import { bySignature } from "./signatures.ts";
import type { Solver } from "./solver.ts";

const RESULT_USES: Usage["result"][] = ["ignored", "cancels", "used"];

export function activationOf(solver: Solver, node: FunctionNode, inClass = false): Activation {
  let code = solver.activations.get(node);
  if (!code) {
    const parent = node.form === "program" ? undefined : solver.current;
    code = new Activation(node, parent, node.useStrict || inClass || (parent?.isStrict ?? false));
    node.usage = code.usage;
    solver.activations.set(node, code);
  }
  return code;
}

export function call(solver: Solver, callee: Value, self: Value, args: Arguments, used: boolean): Value {
  let result = callee.kinds & V.FOREIGN ? callForeign(solver, self, args) : V.NOTHING;
  if (callee.kinds !== 0) solver.mayThrow(!V.mayBeObject(callee));
  for (const thing of callee.things) result = V.join(result, callThing(solver, thing, self, args, used));
  return result;
}

function callThing(solver: Solver, thing: Thing, self: Value, args: Arguments, used: boolean): Value {
  if (thing.kind === "host") return callHost(solver, thing, self, args, used, false);
  if (thing.kind === "function" && thing.code && !thing.classNode)
    return invoke(solver, thing.code, self, args, used, true);
  if (thing.bound) return call(solver, ...unbind(solver, thing.bound, args), used);
  if (thing.takes) {
    thing.takes.add(argumentAt(args, 0));
    // It may ask its argument for `then`.
    if (V.mayBeObject(argumentAt(args, 0))) solver.foreignCall();
    solver.changeWorld();
    return V.ANY_UNDEFINED;
  }
  solver.mayThrow(true);
  return V.NOTHING;
}

/** Models call each other, as in `f.call.call(…)`, and values that have met may lead them in a circle. */
const MOST_NESTED_MODELS = 3;

export function callHost(
  solver: Solver,
  thing: Thing,
  self: Value,
  args: Arguments,
  used: boolean,
  isNew: boolean,
): Value {
  if (isPlaceholder(thing)) solver.tracer?.look(solver, V.join(self, argumentsFrom(args, 0)), "escapes");
  if (thing.type === ANY_CLASS || thing.type === ANY_PROTOTYPE) return V.NOTHING;
  if (thing.type === BY_CHANCE) {
    solver.changeWorld();
    return byChance(solver);
  }
  const member = thing.member
    ? isNew
      ? undefined
      : thing.member
    : memberOf(thing.type, isNew ? "@new" : "@call");
  if (!thing.isCallable || (thing.member && isNew)) {
    solver.mayThrow(true);
    return V.NOTHING;
  }
  if (!member || solver.callees.length >= (solver.spend(1) ? 1 : MOST_NESTED_MODELS)) {
    if (member) letEscape(solver, thing.value);
    const result = callForeign(solver, self, args);
    return isNew ? V.objectsOf(result) : result;
  }
  solver.callees.push(member.name);
  let result = (solver.models[member.name] ?? bySignature)(solver, { member, self, args, used });
  result = solver.tracer?.call(solver, member, self, args, result) ?? result;
  solver.callees.pop();
  return result;
}

/** The functions that a bound one stands for, with the `this` and the arguments that they get. */
export function unbind(solver: Solver, bound: Bound, { values, more }: Arguments): [Value, Value, Arguments] {
  const leading = bound.args.map((cell) => solver.read(cell));
  return [solver.read(bound.targets), solver.read(bound.self), { values: [...leading, ...values], more }];
}

export function invoke(
  solver: Solver,
  code: Activation,
  self: Value,
  args: Arguments,
  used: boolean,
  plainly: boolean,
): Value {
  const { act } = solver;
  if (!act.calls.includes(code.id)) act.calls.push(code.id);
  code.usage.escapes ||= solver.current.isHandler;
  if (code.node.isGenerator) act.reads |= propertyBit("prototype");
  enter(solver, code, self, args, { plainly, result: used ? "used" : "ignored", guarded: solver.isGuarded });
  return resultFor(solver, code, resultOf(solver, code), self, args);
}

/** The iterator that a generator gives. */
export function iteratorOf(solver: Solver, code: Activation): Thing {
  const iterator = thingAt(solver, code.node, "iterator");
  iterator.code = code;
  code.thing?.watch(solver.reader);
  if (code.node.isAsync || code.thing?.escaped || code.thing?.fields.has("prototype"))
    letEscape(solver, iterator.value);
  return iterator;
}

/** What a call of the function gives. */
export function resultOf(solver: Solver, code: Activation): Value {
  const result = solver.read(code.result);
  if (code.node.isGenerator) {
    const iterator = iteratorOf(solver, code);
    iterator.field(RETURNED).cell.add(result);
    return code.node.isAsync ? V.ANY_FOREIGN : iterator.value;
  }
  if (!code.node.isAsync) return result;
  const promise = thingAt(solver, code.node, "promise");
  resolve(solver, promise, result);
  return promise.value;
}

/** Feeds a function its arguments, and has it looked at again if anything is new. */
export function enter(
  solver: Solver,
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
  const isNews = usesMore || (guarded && !code.guarded) || (how.plainly && !code.calledPlainly);
  usage.reached = true;
  if (usesMore) usage.result = result;
  // A generator's body runs when someone calls `next`.
  usage.escapes ||= node.isGenerator;
  code.guarded ||= guarded;
  code.calledPlainly ||= how.plainly;
  code.task ??= solver.keepDoing(() => solver.activate(code));
  if (isNews) code.task.wake();
  if (code.owner === code) code.self.add(self);
  node.params.forEach((param, index) => {
    code.args[index].add(param.type === "Rest" ? argumentsFrom(args, index) : argumentAt(args, index));
  });
  if (solver.survey.readsArguments) code.extras.add(argumentsFrom(args, 0));
}

export function construct(solver: Solver, callee: Value, args: Arguments, used: boolean): Value {
  let result = callee.kinds & V.FOREIGN ? V.objectsOf(callForeign(solver, V.NOTHING, args)) : V.NOTHING;
  if (callee.kinds !== 0) solver.mayThrow(!V.mayBeObject(callee));
  for (const thing of callee.things) {
    if (thing.kind === "host") result = V.join(result, callHost(solver, thing, V.NOTHING, args, used, true));
    else if (thing.bound) result = V.join(result, V.objectsOf(callForeign(solver, thing.value, args)));
    else if (isConstructor(thing)) {
      thing.instance ??= makeThing(solver, "object");
      thing.instance.prototypes.add(getOwn(solver, thing, "prototype", thing.value));
      result = V.join(result, initialise(solver, thing, thing.instance.value, args, used, []));
    } else solver.mayThrow(true);
  }
  return result;
}

/** Runs a constructor on an instance, and gives what `new` would. */
function initialise(
  solver: Solver,
  maker: Thing,
  instance: Value,
  args: Arguments,
  used: boolean,
  seen: Thing[],
): Value {
  let result = instance;
  const { code, classNode } = maker;
  if (code) {
    code.usage.constructed = true;
    result = V.join(
      result,
      V.objectsOf(invoke(solver, code, instance, args, used || classNode !== undefined, false)),
    );
    if (classNode?.parent) {
      result = V.join(result, solver.read(code.self));
      // It may never call `super`.
      solver.mayThrow();
    }
  } else if (classNode?.parent) result = initialiseParents(solver, maker, instance, args, [...seen, maker]);
  // The parent may have returned an object that is in use, which gains the private members, or has them already.
  if (classNode?.parent && classNode.members.some(({ key }) => key.type === "Private")) {
    solver.act.writes |= ALL_PROPERTIES;
    solver.mayThrow();
  }
  initialiseFields(solver, maker, result);
  return result;
}

function initialiseFields(solver: Solver, { classNode }: Thing, instance: Value): void {
  for (const member of classNode?.members ?? []) {
    if (member.kind !== "field" || member.isStatic) continue;
    const code = activationOf(solver, member.value as FunctionNode, true);
    const value = invoke(solver, code, instance, NO_ARGUMENTS, true, false);
    member.holds = V.join(member.holds ?? V.NOTHING, instance);
    solver.read(thingAt(solver, member, "object", "key").field(INDEX).cell);
    if (instance.kinds & V.FOREIGN) callForeign(solver, value, NO_ARGUMENTS);
    for (const thing of instance.things) {
      if (thing.kind === "host") callForeign(solver, value, NO_ARGUMENTS);
      else
        for (const key of keysAt(solver, member.key, thing.value)) define(solver, thing, key, value, false);
    }
  }
}

/** What `super(...)` does in this class. */
export function initialiseParents(
  solver: Solver,
  maker: Thing,
  instance: Value,
  args: Arguments,
  seen: Thing[],
): Value {
  const parents = solver.read(maker.prototypes);
  let result = instance;
  if (parents.kinds !== 0) solver.mayThrow();
  const isPlain = (parent: Thing): boolean => parent.kind === "host" && PLAIN_CLASSES.test(parent.type);
  if (
    parents.kinds & V.FOREIGN ||
    parents.things.some((parent) => !isConstructor(parent) && !isPlain(parent))
  )
    result = V.join(result, V.objectsOf(callForeign(solver, instance, args)));
  for (const parent of parents.things) {
    if (parent.bound) letEscape(solver, parent.value);
    if (parent.kind === "host") callHost(solver, parent, V.NOTHING, args, false, true);
    if (isConstructor(parent) && !seen.includes(parent))
      result = V.join(result, initialise(solver, parent, instance, args, true, seen));
  }
  return result;
}

/** A function has its `prototype` from the start, but gets a thing for it only once that is used. */
export function givePrototype(solver: Solver, thing: Thing): void {
  if (!isConstructor(thing) || thing.firstPrototype) return;
  if (thing.code) thing.code.usage.constructed = true;
  const prototype = makeThing(solver, "object");
  thing.firstPrototype = prototype;
  define(solver, prototype, "constructor", thing.value, true, false);
  define(solver, thing, "prototype", prototype.value, true, false);
}

export function letOutsideCall(solver: Solver, thing: Thing): void {
  const fields = thing.classNode?.members.filter(({ kind, isStatic }) => kind === "field" && !isStatic) ?? [];
  for (const code of [
    thing.code,
    ...fields.map(({ value }) => solver.activations.get(value as FunctionNode)),
  ])
    if (code) enterFromOutside(solver, code, V.UNKNOWN, UNKNOWN_ARGUMENTS);
  thing.takes?.add(V.UNKNOWN);
  if (thing.classNode) lineage(solver, thing);
  if (thing.bound) {
    const [targets, self, args] = unbind(solver, thing.bound, UNKNOWN_ARGUMENTS);
    for (const target of targets.things) {
      if (target.code) enterFromOutside(solver, target.code, self, args);
      else letEscape(solver, V.join(target.value, V.join(self, argumentsFrom(args, 0))));
      // With `new` it gets another `this`, which shows its prototype.
      if (isConstructor(target)) letEscape(solver, target.value);
    }
  }
  for (const field of fields) field.holds = V.join(field.holds ?? V.NOTHING, V.ANY_FOREIGN);
}

function enterFromOutside(solver: Solver, code: Activation, self: Value, args: Arguments): void {
  code.usage.escapes = true;
  enter(solver, code, self, args, { plainly: true, result: "used", guarded: solver.world.catches });
  letEscape(solver, resultOf(solver, code));
}

function isConstructor({ kind, code, classNode }: Thing): boolean {
  const isPlainFunction = code?.node.form === "function" && !code.node.isAsync && !code.node.isGenerator;
  return kind === "function" && (classNode !== undefined || isPlainFunction);
}
