import { TYPED_ARRAYS, VISITS } from "../host/language.ts";
import { argumentAt, argumentsFrom, listOf } from "../solver/arguments.ts";
import { call } from "../solver/calls.ts";
import { coerce } from "../solver/coercion.ts";
import { hostOf } from "../solver/hosts.ts";
import type { Models, Solver } from "../solver/solver.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { compare, mappedItems, reduce } from "./arrays.ts";
import { forKeys } from "./table.ts";

/** Takes numbers from a list or an iterable. A buffer has none to convert. */
function takeNumbers(solver: Solver, source: Value): void {
  const lists = source.things.filter(({ type }) => type !== "buffer");
  coerce(solver, mappedItems(solver, listOf(V.withThings(V.objectsOf(source), lists))));
}

function filledWith(solver: Solver, items: Value): Value {
  coerce(solver, items);
  solver.mayThrow();
  return hostOf(solver, "typed");
}

export const TYPED: Models = {
  ...forKeys(TYPED_ARRAYS, "@new", (solver, { args }) => {
    takeNumbers(solver, argumentAt(args, 0));
    return filledWith(solver, argumentsFrom(args, 1));
  }),
  ...forKeys(TYPED_ARRAYS, "of", (solver, { args }) => filledWith(solver, argumentsFrom(args, 0))),
  ...forKeys(TYPED_ARRAYS, "from", (solver, { args }) => filledWith(solver, mappedItems(solver, args))),
  "typed.set": (solver, { args }) => {
    takeNumbers(solver, argumentAt(args, 0));
    coerce(solver, argumentAt(args, 1));
    solver.changeWorld();
    return V.ANY_UNDEFINED;
  },
  "typed.sort": (solver, { args }) => {
    compare(solver, V.ANY_NUMBER, argumentAt(args, 0));
    solver.changeWorld();
    return hostOf(solver, "typed");
  },
  ...forKeys("typed", VISITS, (solver, { member: { key }, args }) => {
    const typed = hostOf(solver, "typed");
    solver.changeWorld();
    if (key.startsWith("reduce")) return reduce(solver, V.ANY_NUMBER, V.ANY_COUNT, typed, args);
    const given = listOf(V.ANY_NUMBER, V.ANY_COUNT, typed);
    const result = call(solver, argumentAt(args, 0), argumentAt(args, 1), given, key !== "forEach");
    if (key === "map" || key === "filter") return filledWith(solver, key === "map" ? result : V.NOTHING);
    if (key.endsWith("Index")) return V.ANY_POSITION;
    if (key === "some" || key === "every") return V.ANY_BOOLEAN;
    return key === "forEach" ? V.ANY_UNDEFINED : V.ofKinds(V.NUMERIC | V.UNDEFINED);
  }),
};
