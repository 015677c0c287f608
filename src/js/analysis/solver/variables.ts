// The program's own variables, the host's, and the globals, which are the window's properties.
import type { HostValue } from "../../../program/host.ts";
import type { Binding } from "../../syntax/tree.ts";
import { storesOf } from "../../syntax/walk.ts";
import { WORLD } from "../act.ts";
import { hasMember, membersOf } from "../host/interfaces.ts";
import { ANY_KEY, INDEX } from "../keys.ts";
import { Cell } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { isBuiltInConstant, isWindowName } from "../window-names.ts";
import { letEscape } from "./escape.ts";
import { getOfEscaped, getOfForeign, setOfForeign } from "./foreign.ts";
import { define, fix, thingAt } from "./heap.ts";
import { getOfHost, surelyLacks } from "./host-reads.ts";
import { setOfHost } from "./host-writes.ts";
import { hostOf, hostThing } from "./hosts.ts";
import type { Solver } from "./solver.ts";

/** What libraries look for to tell Node or a module loader from a browser, which has none of them. */
const MODULE_SYSTEMS = /^(?:module|exports|require|define|global)$/;

/** What each kind of the host's globals holds: a type's name, or a value. */
export const HOST_VALUES: Record<HostValue, string | Value> = {
  canvas: "HTMLCanvasElement",
  context2d: "CanvasRenderingContext2D",
  webgl: "WebGLRenderingContext",
  body: "HTMLBodyElement",
  document: "document",
  number: V.ANY_NUMBER,
  math: "Math",
  sin: "Math.sin",
  cos: "Math.cos",
  tan: "Math.tan",
  unknown: V.UNKNOWN,
};

function cellOf(solver: Solver, binding: Binding): Cell {
  let cell = solver.variables.get(binding);
  if (!cell) {
    cell = new Cell();
    if (solver.survey.hoisted.has(binding)) cell.add(V.ANY_UNDEFINED);
    solver.variables.set(binding, cell);
  }
  return cell;
}

const isLost = ({ shared, followed }: Binding): boolean => shared && !followed;

export function readVariable(solver: Solver, binding: Binding, narrowed = true): Value {
  if (binding.free) return readFree(solver, binding);
  if (binding.name === "arguments") {
    const list = argumentsOf(solver);
    if (binding.shared && !solver.survey.written.has(binding)) return list;
    letEscape(solver, list);
  }
  if (binding.followed === "window") return readGlobal(solver, binding.name);
  if (isLost(binding)) return V.UNKNOWN;
  const value = solver.read(cellOf(solver, binding));
  const bounds = narrowed && value.kinds & V.NUMBER ? solver.bounds.get(binding) : undefined;
  if (!bounds) return value;
  const clamped = (bound: number): number => Math.min(Math.max(bound, value.min), value.max);
  return V.withRange(value, clamped(bounds.min), clamped(bounds.max));
}

export function argumentsOf(solver: Solver): Value {
  const { node, extras, thing } = solver.current.owner;
  const list = thingAt(solver, node, "object", "arguments");
  list.isArguments = true;
  list.watch(solver.reader);
  const items = define(solver, list, INDEX, solver.read(extras), false);
  for (const [key, value] of Object.entries({ length: V.ANY_COUNT, callee: thing?.value ?? V.NOTHING })) {
    define(solver, list, key, value, true, false);
    fix(solver, list, key);
  }
  // In sloppy code its elements and the parameters are the same variables.
  for (const { binding } of node.params.flatMap(storesOf)) {
    if (isLost(binding)) letEscape(solver, list.value);
    if (!binding.followed) continue;
    const cell = cellOf(solver, binding);
    items.cell.add(solver.read(cell));
    if (list.escaped) cell.add(V.UNKNOWN);
    for (const field of [items, list.fields.get(ANY_KEY)])
      if (field?.isAssigned) cell.add(solver.read(field.cell));
  }
  return list.value;
}

function readGlobal(solver: Solver, name: string): Value {
  const window = hostThing(solver, "window");
  return getOfHost(solver, window, name, window.value, false);
}

function readFree(solver: Solver, binding: Binding): Value {
  const { name } = binding;
  const { globals, hasOutsideCode } = solver.surroundings;
  if (binding.dynamic) {
    solver.act.fails = true;
    const outer = binding.outer ? readVariable(solver, binding.outer, false) : V.NOTHING;
    if (passesWith(solver, binding)) return outer;
    return [getOfForeign(solver, name), readGlobal(solver, name), outer].reduce(V.join);
  }
  // A function whose text is run elsewhere may find itself in a worker.
  if (solver.current.isPortable && !isBuiltInConstant(name)) return getOfEscaped(solver, name);
  if (Object.hasOwn(globals, name)) {
    const given = HOST_VALUES[globals[name]];
    if (typeof given !== "string" || binding.shared) solver.act.reads |= WORLD;
    const initial = typeof given === "string" ? hostOf(solver, given) : given;
    return V.join(initial, binding.shared ? V.UNKNOWN : solver.read(cellOf(solver, binding)));
  }
  const isWritten = solver.survey.written.has(binding);
  if (!binding.shared && !isWritten) {
    if (name === "NaN" || name === "Infinity") return V.ofConstant(Number(name));
    if (!hasOutsideCode && MODULE_SYSTEMS.test(name)) {
      solver.mayThrow(true);
      return V.ANY_UNDEFINED;
    }
  }
  if (!membersOf("window", name).isCertain || solver.surroundings.mayLack(name))
    solver.mayThrow(!isWindowName(name) && !isWritten);
  return readGlobal(solver, name);
}

/** Whether a name under `with` is surely the program's variable, as all such objects are built-ins that lack it. */
function passesWith(solver: Solver, { outer }: Binding): boolean {
  if (!outer?.followed) return false;
  const { kinds, things } = solver.read(solver.withObjects);
  return !(kinds & ~V.NULLISH) && things.every((thing) => surelyLacks(solver, thing, outer.name));
}

/** Whether code that we can't see may read or write this global. */
export function isOpenGlobal({ surroundings }: Solver, name: string): boolean {
  const { hasOutsideCode, anyName, words, lostGlobals, globals } = surroundings;
  return (
    hasOutsideCode || anyName || words.has(name) || lostGlobals.has(name) || Object.hasOwn(globals, name)
  );
}

/** What a global that the browser doesn't define may be, apart from what the program is seen to put there. */
export function otherGlobal(solver: Solver, name: string): Value {
  const { ids, madeGlobals } = solver.surroundings;
  solver.act.reads |= WORLD;
  const element = ids.has(name) ? hostOf(solver, "Element") : V.NOTHING;
  const isKnown = ids.has(name) || madeGlobals.has(name) || solver.survey.assignedGlobals.has(name);
  if (isKnown && !isOpenGlobal(solver, name) && !isWindowName(name)) return element;
  // Only what is defined on a window that we have lost sight of can be an accessor.
  if (solver.world.accessTraps && hostThing(solver, "window").escaped) solver.foreignCall();
  hostThing(solver, "window").watch(solver.reader);
  return V.join(element, V.UNKNOWN);
}

export function writeVariable(solver: Solver, binding: Binding, value: Value): void {
  // What escapes through a pinned variable does so for the cause that pinned it.
  solver.cause = binding.shared ? solver.surroundings.causes.get(binding) : undefined;
  store(solver, binding, value);
  solver.cause = undefined;
}

function store(solver: Solver, binding: Binding, value: Value): void {
  const { name, free, shared, outer } = binding;
  if (outer) store(solver, outer, value);
  if (passesWith(solver, binding)) return;
  const isHosts = free && !binding.dynamic && Object.hasOwn(solver.surroundings.globals, name);
  if (binding.dynamic) setOfForeign(solver, name, value);
  if (isHosts || (!free && binding.followed !== "window")) {
    if (isHosts ? shared : isLost(binding)) letEscape(solver, value);
    else cellOf(solver, binding).add(value);
    // The host's own code may look at its globals.
    if (isHosts || shared) {
      solver.act.writes |= WORLD;
      solver.mayThrow();
    }
    if (!free && isLost(binding) && hasMember("window", name)) solver.foreignCall();
    return;
  }
  setOfHost(solver, hostThing(solver, "window"), name, value, V.ANY_NUMBER, false);
  if (isLost(binding) || solver.current.isPortable) letEscape(solver, value);
}
