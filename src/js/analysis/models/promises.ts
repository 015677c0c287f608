import { argumentAt, listOf } from "../solver/arguments.ts";
import { call } from "../solver/calls.ts";
import { letEscape } from "../solver/escape.ts";
import { schedule } from "../solver/events.ts";
import { callForeign } from "../solver/foreign.ts";
import { newArray, thingAt } from "../solver/heap.ts";
import { iterate } from "../solver/iteration.ts";
import { awaited, newPromise, resolve } from "../solver/promises.ts";
import type { Invocation, Model, Models, Solver } from "../solver/solver.ts";
import { Cell } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { forKeys } from "./table.ts";

/** A function of `Promise` that gives one for what `valueFor` makes of its argument. */
function promising(valueFor: (solver: Solver, given: Value) => Value): Model {
  return (solver, { self, args }) => {
    if (self.kinds !== 0 || self.things.some(({ hostName }) => hostName !== "Promise"))
      return callForeign(solver, self, args);
    solver.tryDepth++;
    const value = valueFor(solver, argumentAt(args, 0));
    solver.tryDepth--;
    solver.changeWorld();
    return newPromise(solver, value).value;
  };
}

export const PROMISES: Models = {
  "Promise.@new": (solver, { args }) => {
    const promise = newPromise(solver, V.NOTHING);
    const [fulfil, reject] = ["fulfil", "reject"].map((role) => {
      const settle = thingAt(solver, solver.site, "function", role);
      settle.takes ??= new Cell();
      return { value: settle.value, given: solver.read(settle.takes) };
    });
    solver.aside(() => resolve(solver, promise, fulfil.given));
    letEscape(solver, reject.given);
    // The executor runs at once, and what it throws is caught.
    solver.tryDepth++;
    call(solver, argumentAt(args, 0), V.ANY_UNDEFINED, listOf(fulfil.value, reject.value), false);
    solver.tryDepth--;
    solver.changeWorld();
    return promise.value;
  },
  "Promise.resolve": (solver, invocation) => {
    // A promise is handed back as it is.
    const given = V.objectsOf(argumentAt(invocation.args, 0));
    const same = given.things.filter(({ kind }) => kind === "promise");
    return V.join(promising((_, value) => value)(solver, invocation), V.withThings(given, same));
  },
  "Promise.reject": promising((solver, reason) => {
    letEscape(solver, reason);
    return V.NOTHING;
  }),
  "Promise.all": promising((solver, list) => newArray(solver, awaited(solver, iterate(solver, list))).value),
  "Promise.race": promising(iterate),
  ...forKeys("Promise", "allSettled any", (solver, { args }) => {
    solver.findings.handlesErrors = true;
    return callForeign(solver, V.NOTHING, args);
  }),
  ...forKeys("promise", "then catch finally", react),
};

function react(solver: Solver, { member: { key }, self, args }: Invocation): Value {
  const promises = V.withThings(
    V.objectsOf(self),
    self.things.filter(({ kind }) => kind === "promise"),
  );
  const value = solver.aside(() => awaited(solver, promises));
  const [first, second] = [argumentAt(args, 0), argumentAt(args, 1)];
  const later = (callback: Value, ...given: Value[]): Value =>
    schedule(solver, callback, V.ANY_UNDEFINED, listOf(...given), "used", true);
  const [onValue, onError] = key === "then" ? [first, second] : [V.ANY_UNDEFINED, first];
  const passesOn = onValue.kinds !== 0 || onValue.things.some(({ isCallable }) => !isCallable);
  const results = [later(onValue, value), key === "finally" ? later(first) : later(onError, V.UNKNOWN)];
  solver.findings.handlesErrors ||= V.mayBeCallable(onError);
  solver.changeWorld();
  const next = solver.aside(() => newPromise(solver, results.reduce(V.join, passesOn ? value : V.NOTHING)));
  return next.value;
}
