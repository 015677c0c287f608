// What promises come to hold. Being held by one is no escape; the reason of a rejection does escape.
import { VALUES } from "../keys.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { letEscape } from "./escape.ts";
import { implicitMethods, thingAt } from "./heap.ts";
import type { Solver } from "./solver.ts";

/** What `await` gives for the value. */
export function awaited(solver: Solver, value: Value): Value {
  if (value.kinds & V.FOREIGN) solver.touchForeign();
  const held = V.joinAll(value.things, (thing) => {
    if (thing.kind === "host") return thing.value;
    if (implicitMethods(solver, thing, ["then"]).length > 0) letEscape(solver, thing.value);
    if (thing.escaped) solver.foreignCall();
    const own = thing.kind === "promise" ? solver.read(thing.field(VALUES).cell) : thing.value;
    return thing.escaped ? V.join(own, V.UNKNOWN) : own;
  });
  return V.join(held, value.kinds & V.FOREIGN ? V.join(value, V.UNKNOWN) : V.primitivesOf(value));
}

export function resolve(solver: Solver, promise: Thing, value: Value): void {
  promise.field(VALUES).cell.add(awaited(solver, value));
}

export function newPromise(solver: Solver, value: Value, role = "promise"): Thing {
  const promise = thingAt(solver, solver.site, "promise", role);
  resolve(solver, promise, value);
  return promise;
}
