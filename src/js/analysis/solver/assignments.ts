// The walk over the expressions that store: in variables, properties and patterns.
import type * as T from "../../syntax/tree.ts";
import { isLogical } from "../../syntax/tree.ts";
import { NO_ACT, POSSIBLE } from "../act.ts";
import { hasMember } from "../host/interfaces.ts";
import { INDEX, type Key } from "../keys.ts";
import { binaryValue, stepped, unaryValue } from "../operators.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { get, remove, set } from "./access.ts";
import { listOf } from "./arguments.ts";
import { coerce } from "./coercion.ts";
import { evaluate, logical, operate } from "./expressions.ts";
import { callForeign } from "./foreign.ts";
import { define, resize, thingAt } from "./heap.ts";
import { elementAt, iterate } from "./iteration.ts";
import { copy } from "./listing.ts";
import { evaluateKey, isSuper, keysAt, member, reference } from "./members.ts";
import type { Solver } from "./solver.ts";
import { readVariable, writeVariable } from "./variables.ts";

export function assignment(solver: Solver, node: T.Assign): Value {
  const { target, operator } = node;
  if (operator === "") {
    const value = evaluate(solver, node.value);
    if (target.type === "Member") assignMember(solver, target, value, false, sameKeyIn(node.value, target));
    else assign(solver, target, value);
    return value;
  }
  const before = readTarget(solver, target as T.Store | T.Member);
  if (isLogical(operator)) {
    if (operator !== "??") solver.tracer?.test(before);
    return logical(operator, before, () => {
      const value = evaluate(solver, node.value);
      assign(solver, target, value, true);
      return value;
    });
  }
  const operand = evaluate(solver, node.value);
  solver.begin(node);
  const step = V.constantOf(operand)?.value;
  const isStep = typeof step === "number" && (operator === "+" || operator === "-");
  const exact = operate(solver, operator, before, operand);
  const after = (isStep && stepped(before, operator === "+" ? step : -step)) || exact;
  assign(solver, target, after, true);
  return after;
}

/** In `to[key] = from[key]`, each key gets its own value (correlation tracking, after Sridharan and others). */
function sameKeyIn(value: T.Expression, target: T.Member): T.Member | undefined {
  if (value.type !== "Member" || value.key.type !== "Name" || target.key.type !== "Name") return undefined;
  const isPlain = value.object.type === "Name" && !value.object.binding.dynamic && !value.optional;
  const { binding } = value.key;
  return isPlain && binding === target.key.binding && !binding.free && !binding.shared ? value : undefined;
}

export function update(solver: Solver, node: T.Update): Value {
  const before = readTarget(solver, node.target);
  solver.begin(node);
  coerce(solver, before);
  const step = node.operator === "++" ? 1 : -1;
  const number = unaryValue("-", unaryValue("-", before));
  const numeric = V.isOnly(before, V.NUMERIC) ? before : number;
  const after =
    stepped(numeric, step) ??
    V.join(
      binaryValue("+", V.without(numeric, V.BIGINT), V.ofConstant(step)),
      V.ofKinds(numeric.kinds & V.BIGINT),
    );
  assign(solver, node.target, after, true);
  return node.prefix ? after : numeric;
}

function readTarget(solver: Solver, target: T.Store | T.Member): Value {
  if (target.type === "Member") return member(solver, target);
  if (target.binding.free || target.binding.shared) solver.begin(target);
  return solver.tracer?.read(solver, target) ?? readVariable(solver, target.binding, false);
}

export function deletion(solver: Solver, node: T.Delete): Value {
  const target = node.target.type === "Chain" ? node.target.value : node.target;
  if (target.type === "Member") {
    const { object, keys } = reference(solver, target);
    for (const key of keys) remove(solver, object, key);
  } else if (target.type === "Store") assign(solver, target, V.UNKNOWN);
  else evaluate(solver, target);
  node.act = NO_ACT;
  return V.ANY_BOOLEAN;
}

/** Stores a value in a variable, a property or a pattern. `again` adds to the operation that read the target. */
export function assign(solver: Solver, target: T.Target, value: Value, again = false): void {
  if (target.type !== "Member") target.holds = value;
  switch (target.type) {
    case "Store":
      if (target.binding.free || target.binding.shared) solver.begin(target, again);
      solver.tracer?.write(target, value);
      writeVariable(solver, target.binding, value);
      break;
    case "Member":
      assignMember(solver, target, value, again);
      break;
    case "Default": {
      const fallback = value.kinds & V.UNDEFINED ? evaluate(solver, target.value) : V.NOTHING;
      assign(solver, target.target, V.join(V.without(value, V.UNDEFINED), fallback));
      break;
    }
    case "Rest": {
      const array = thingAt(solver, target, "array");
      resize(array);
      array.field(INDEX).cell.add(value);
      assign(solver, target.target, array.value);
      break;
    }
    case "ArrayPattern": {
      solver.begin(target);
      const item = iterate(solver, value);
      for (const [index, inner] of target.items.entries()) {
        if (inner.type === "Rest") assign(solver, inner, item);
        else if (inner.type !== "Hole") {
          solver.begin(target, true);
          assign(solver, inner, placeOf(solver, value, index) ?? V.join(item, V.ANY_UNDEFINED));
        }
      }
      break;
    }
    case "ObjectPattern":
      solver.begin(target);
      if (value.kinds & V.NULLISH) solver.mayThrow(V.isOnly(value, V.NULLISH));
      for (const part of target.members) assignPatternMember(solver, target, part, value);
      break;
  }
}

/** An array with an iterator of its own may give anything at any place. */
function placeOf(solver: Solver, value: Value, index: number): Value | undefined {
  const isPlain = value.things.every(({ fields }) =>
    [...fields.keys()].every((key) => key === INDEX || key[0] !== "\0"),
  );
  return isPlain ? elementAt(solver, value, V.ofConstant(index)) : undefined;
}

function assignMember(
  solver: Solver,
  target: T.Member,
  value: Value,
  again: boolean,
  source?: T.Member,
): void {
  if (again) solver.begin(target, true);
  const held = target.object.holds ?? V.NOTHING;
  const { object, keys } = again
    ? { object: held, keys: keysAt(solver, target.key, held) }
    : reference(solver, target);
  const { owner } = solver.current;
  const valueFor = (key: Key): Value =>
    source && typeof key === "string" && key !== INDEX
      ? solver.aside(() => get(solver, source.object.holds ?? V.NOTHING, key))
      : value;
  const isExport = target.key.type === "Literal" && object.things.some(({ type }) => type === "window");
  if (isExport && typeof keys[0] === "string" && !hasMember("window", keys[0]))
    solver.findings.exports.set(keys[0], solver.blame("exported"));
  if (isSuper(target.object)) {
    callForeign(solver, V.join(object, solver.read(owner.self)), listOf(value));
    solver.mayBeRefused(POSSIBLE);
  } else for (const key of keys) set(solver, object, key, valueFor(key), target.key.holds);
  const isThis = target.object.type === "Keyword" && target.object.word === "this";
  const isOwn =
    object.things.every((thing) => thing.kind === "object" && !thing.escaped) && object.kinds === 0;
  solver.act.fresh =
    isThis &&
    isOwn &&
    owner === solver.current &&
    !owner.calledPlainly &&
    owner.node.form !== "block" &&
    !owner.classThing?.classNode?.parent;
}

function assignPatternMember(
  solver: Solver,
  pattern: T.ObjectPattern,
  part: T.PatternProperty | T.Rest,
  source: Value,
): void {
  if (part.type !== "Rest") evaluateKey(solver, part.key);
  solver.begin(pattern, true);
  if (part.type === "Rest") {
    const rest = thingAt(solver, part, "object");
    copy(solver, source, rest.value, (key, value) => define(solver, rest, key, value, false));
    assign(solver, part.target, rest.value);
  } else {
    const value = V.joinAll(keysAt(solver, part.key, source), (key) => get(solver, source, key));
    assign(solver, part.target, value);
  }
}
