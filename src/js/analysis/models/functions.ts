import { type Arguments, argumentAt, argumentsFrom, leading, listOf, skipping } from "../solver/arguments.ts";
import { call } from "../solver/calls.ts";
import { textOf } from "../solver/coercion.ts";
import { callForeign } from "../solver/foreign.ts";
import { thingAt } from "../solver/heap.ts";
import { elementsOfList } from "../solver/iteration.ts";
import type { Models, Solver } from "../solver/solver.ts";
import { Cell, type Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { forKeys } from "./table.ts";

export const FUNCTIONS: Models = {
  "function.call": (solver, { self, args, used }) =>
    call(solver, self, argumentAt(args, 0), skipping(args, 1), used),
  "function.apply": (solver, { self, args, used }) => apply(solver, [self, ...leading(args, 2)], used),
  "Reflect.apply": (solver, { args, used }) => apply(solver, leading(args, 3), used),
  "function.bind": (solver, { self, args }) => bind(solver, self, args),
  "function.toString": (solver, { self }) => V.join(V.ofTexts(textOf(solver, self)), V.ANY_STRING),
  "window.eval": (solver, { args }) => {
    const code = argumentAt(args, 0);
    if (code.kinds & V.STRING) solver.sink("compiled", code.texts);
    // Anything but a string is handed back.
    return callForeign(solver, V.NOTHING, listOf(code));
  },
  ...forKeys("Function", "@new @call", (solver, { args }) => {
    for (const part of [...args.values, args.more ?? V.NOTHING])
      if (!V.isNothing(part)) solver.sink("compiled", textOf(solver, part));
    solver.mayThrow(true);
    return V.objectsOf(callForeign(solver, V.NOTHING, listOf(V.primitivesOf(argumentsFrom(args, 0)))));
  }),
};

function apply(solver: Solver, [callee, self, list]: Value[], used: boolean): Value {
  if (list.kinds & ~V.NULLISH) solver.mayThrow();
  return call(solver, callee, self, { values: [], more: elementsOfList(solver, V.objectsOf(list)) }, used);
}

function bind(solver: Solver, target: Value, args: Arguments): Value {
  const isPlain = ({ classNode, bound }: Thing): boolean => (bound ? args.values.length <= 1 : !classNode);
  if (args.more || target.kinds & V.FOREIGN || !target.things.every(isPlain))
    return V.objectsOf(callForeign(solver, target, args));
  const functions = target.things.filter(({ isCallable }) => isCallable);
  if (target.kinds !== 0 || functions.length < target.things.length) solver.mayThrow();
  const given = args.values.slice(1);
  const made = thingAt(solver, solver.site, "function", `bound to ${given.length}`);
  made.bound ??= { targets: new Cell(), self: new Cell(), args: given.map(() => new Cell()) };
  made.bound.self.add(argumentAt(args, 0));
  for (const [index, value] of given.entries()) made.bound.args[index].add(value);
  for (const thing of functions) if (!thing.bound) made.bound.targets.add(thing.value);
  // Binding a second time changes nothing.
  return V.joinAll(functions, (thing) => (thing.bound ? thing : made).value);
}
