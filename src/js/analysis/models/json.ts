import { INDEX } from "../keys.ts";
import { argumentAt, argumentsFrom } from "../solver/arguments.ts";
import { coerce, textOf } from "../solver/coercion.ts";
import { callForeign } from "../solver/foreign.ts";
import { define, newArray, thingAt } from "../solver/heap.ts";
import { readDeeply } from "../solver/listing.ts";
import type { Models } from "../solver/solver.ts";
import { madeOf } from "../texts.ts";
import * as V from "../value.ts";

const PRIMITIVES = V.ofKinds(V.NULL | V.BOOLEAN | V.NUMERIC);

export const JSON_MODELS: Models = {
  "JSON.stringify": (solver, { self, args }) => {
    if (V.mayBeObject(argumentAt(args, 1))) return callForeign(solver, V.primitivesOf(self), args);
    const sources = readDeeply(solver, argumentAt(args, 0), true) | coerce(solver, argumentsFrom(args, 2));
    return V.join(V.ofTexts(madeOf(sources)), V.ANY_UNDEFINED);
  },
  "JSON.parse": (solver, { self, args }) => {
    if (V.mayBeObject(argumentAt(args, 1))) return callForeign(solver, V.primitivesOf(self), args);
    const texts = madeOf(solver.sources.inWords(textOf(solver, argumentAt(args, 0))).sources);
    solver.sources.escape(texts.sources);
    const [list, record] = [newArray(solver, V.NOTHING), thingAt(solver, solver.site, "object")];
    const value = [V.ofTexts(texts), list.value, record.value].reduce(V.join, PRIMITIVES);
    list.field(INDEX).cell.add(value);
    list.raise("isTakenWhole");
    define(solver, record, texts, value, false);
    solver.mayThrow(true);
    return value;
  },
};
