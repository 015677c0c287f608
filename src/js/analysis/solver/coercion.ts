// Making primitives of values, and noticing when that shows a function's text.
import { WORLD } from "../act.ts";
import { INDEX } from "../keys.ts";
import { asTexts } from "../operators.ts";
import { OUTSIDE, type Texts, withSources } from "../texts.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { listOf } from "./arguments.ts";
import { call } from "./calls.ts";
import { COERCION_KEYS } from "./escape.ts";
import type { TextMade } from "./findings.ts";
import { implicitMethods } from "./heap.ts";
import { BY_CHANCE } from "./hosts.ts";
import { elements } from "./iteration.ts";
import { readField } from "./own-access.ts";
import type { Solver } from "./solver.ts";

const HINT = listOf(V.ofKinds(V.STRING | V.UNDEFINED));

/** Turns a value into a primitive, as an operator or a host's method does. Gives the literals that may be in that. */
export function coerce(solver: Solver, value: Value, seen?: Set<Thing>): bigint {
  let { sources } = value.texts;
  // An element of a list is no operand of whatever makes a string of the list.
  if (seen) solver.tracer?.look(solver, value);
  else solver.tracer?.coerce(solver, value);
  if (value.kinds & (V.SYMBOL | V.BIGINT)) solver.mayThrow();
  if (!V.mayBeObject(value)) return sources;
  const isUnseen = ({ escaped, kind, type }: Thing): boolean =>
    kind === "host" ? type !== BY_CHANCE : escaped !== undefined;
  const met = seen ?? new Set();
  for (const thing of value.things) {
    // The methods of one that has escaped are among what a foreign call may run.
    if (thing.kind === "host" || thing.escaped || met.has(thing)) continue;
    met.add(thing);
    thing.probed = true;
    solver.mayThrow();
    for (const field of implicitMethods(solver, thing, COERCION_KEYS)) {
      const method = V.callablesOf(readField(solver, field, thing.value));
      const result = call(solver, method, thing.value, HINT, true);
      solver.tracer?.look(solver, result);
      sources |= result.texts.sources;
    }
    // One that is no function hides the built-in, and so counts too.
    for (const key of COERCION_KEYS) Object.assign(thing.fields.get(key) ?? {}, { isRead: true });
    if (thing.kind === "array") sources |= coerce(solver, elements(solver, thing), met);
  }
  if (value.kinds & V.FOREIGN || value.things.some(isUnseen)) {
    solver.act.reads |= WORLD;
    solver.mayThrow();
    if (solver.world.coercionTraps) solver.foreignCall();
    sources |= OUTSIDE;
  }
  return sources;
}

/** Makes a string of the value. */
export function textOf(solver: Solver, value: Value): Texts {
  inspect(solver, value);
  return withSources(asTexts(value), coerce(solver, value));
}

/** Notes that a string is made of the value. Unless `surely`, it may be a number that is made. */
export function inspect(solver: Solver, value: Value, surely = true): void {
  if (!value.things.some(({ kind }) => kind === "function" || kind === "array")) return;
  const { textsMade } = solver.findings;
  const made = { value, surely, cause: solver.blame("inspected") };
  textsMade.set(solver.site, [
    ...(textsMade.get(solver.site) ?? []).filter((other) => !covers(made, other)),
    made,
  ]);
}

/** A later look at a site finds all that an earlier one did. */
function covers(later: TextMade, earlier: TextMade): boolean {
  return later.surely === earlier.surely && V.join(later.value, earlier.value) === later.value;
}

/** The functions whose text is made, once the values have settled. */
export function settleInspections({ findings }: Solver): void {
  const seen = new Set<Thing>();
  const all = [...findings.textsMade.values()].flat();
  for (const { value, surely, cause } of all) {
    const hasObjects = value.things.some(({ isCallable, kind }) => !isCallable && kind !== "host");
    const isAlone = !(value.kinds & ~V.NULLISH) && value.things.every(({ isCallable }) => isCallable);
    // Functions, other objects and unknown values meet only where the analysis has lost its way.
    if (!isAlone && (!surely || (hasObjects && value.kinds & V.FOREIGN))) continue;
    for (const thing of value.things) {
      if (thing.kind === "function" && !findings.inspected.has(thing)) findings.inspected.set(thing, cause);
      if (thing.kind !== "array" || seen.has(thing)) continue;
      seen.add(thing);
      all.push({ value: thing.field(INDEX).cell.value, surely: true, cause });
    }
  }
}

/** A function's name and length are wanted even where the value might have come from elsewhere too. */
export function inspectSignature(solver: Solver, { things }: Value, key: string): void {
  if (key !== "name" && key !== "length") return;
  const wanted = key === "name" ? solver.findings.askedForName : solver.findings.askedForLength;
  for (const thing of things.flatMap((one) => (one.bound ? solver.read(one.bound.targets).things : one)))
    if (thing.kind === "function" && !wanted.has(thing)) wanted.set(thing, solver.blame("inspected"));
}
