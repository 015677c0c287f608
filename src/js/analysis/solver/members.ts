// The walk over `object.key`, and over calls, which may be made through one.
import { isDirectEval } from "../../syntax/resolve.ts";
import type * as T from "../../syntax/tree.ts";
import { ALL_PROPERTIES } from "../act.ts";
import { INDEX, type Key, keyNamed, privateKey } from "../keys.ts";
import { ANY_TEXT } from "../texts.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { computedKeys, fixOn, get } from "./access.ts";
import { type Arguments, NO_ARGUMENTS } from "./arguments.ts";
import { call, construct, initialiseParents } from "./calls.ts";
import { letEscape } from "./escape.ts";
import { evaluate } from "./expressions.ts";
import { callForeign } from "./foreign.ts";
import { getOfHost } from "./host-reads.ts";
import { elementAt } from "./iteration.ts";
import { getOwn } from "./own-access.ts";
import type { Solver } from "./solver.ts";
import { placeOf } from "./survey.ts";
import { argumentsOf } from "./variables.ts";

export function isSuper(node: T.Expression): boolean {
  return node.type === "Keyword" && node.word === "super";
}

/** The keys that a key's node stands for on this object. The node has been evaluated, and its operation begun. */
export function keysAt(solver: Solver, node: T.Expression, object: Value): Key[] {
  if (node.type === "Private") return [privateKey(node.name)];
  if (node.type === "Literal" && !node.live) {
    const key = keyNamed(String(node.value));
    if (solver.current.isVerbatim) fixOn(solver, object, key);
    return [key];
  }
  return computedKeys(solver, object, node.holds ?? V.NOTHING);
}

/** A literal key is no value that could go anywhere. */
export function evaluateKey(solver: Solver, node: T.Expression): void {
  if (node.type === "Literal" && !node.live) node.holds = V.ofConstant(node.value);
  else evaluate(solver, node);
}

/** Evaluates the object of a link, less what makes a `?.` skip it. */
function linked(solver: Solver, object: T.Expression, optional: boolean): Value {
  const value = evaluate(solver, object);
  if (!optional) return value;
  solver.skips ||= (value.kinds & V.NULLISH) !== 0;
  return V.without(value, V.NULLISH);
}

/** Evaluates a member's object and key, and begins the operation. */
export function reference(solver: Solver, node: T.Member): { object: Value; keys: Key[] } {
  const object = linked(solver, node.object, node.optional);
  evaluateKey(solver, node.key);
  solver.begin(node);
  // An object of another class has no such member at all.
  if (node.key.type === "Private") solver.mayThrow();
  const keys = keysAt(solver, node.key, object);
  if (object.kinds & V.FOREIGN) for (const key of keys) noteUnknownObject(solver, node, key);
  return { object, keys };
}

function noteUnknownObject(solver: Solver, { object, use }: T.Member, key: Key): void {
  const { unsureWindowKeys, askedOfCallee } = solver.findings;
  // A sloppy function that is called without an object has the window.
  if (object.type === "Keyword" && object.word === "this" && !solver.current.owner.isStrict) {
    if (typeof key !== "string") solver.sink("unsure", key);
    else if (!unsureWindowKeys.has(key)) unsureWindowKeys.set(key, solver.blame("global"));
  }
  // A `length` or a `name` is more likely that of a list or a record, unless its holder is called.
  if ((key !== "length" && key !== "name") || use === "write") return;
  const place = placeOf(object);
  if (place && solver.survey.callees.has(place)) askedOfCallee.set(key, solver.blame("inspected"));
}

export function member(solver: Solver, node: T.Member): Value {
  const { object, keys } = reference(solver, node);
  if (isSuper(node.object)) return V.joinAll(keys, (key) => getOfSuper(solver, object, key));
  const value = V.joinAll(keys, (key) => get(solver, object, key));
  if (!keys.includes(INDEX)) return value;
  const index = node.key.holds ?? V.NOTHING;
  return elementAt(solver, object, index) ?? V.join(value, besideElements(solver, object, index));
}

function getOfSuper(solver: Solver, parents: Value, key: Key): Value {
  const self = solver.read(solver.current.owner.self);
  const read = (thing: Thing): Value =>
    (thing.kind === "host" ? getOfHost : getOwn)(solver, thing, key, self);
  const found = V.joinAll(parents.things, read);
  if (parents.kinds === 0 && !parents.things.some(({ escaped }) => escaped)) return found;
  // A getter that we can't see may be given `this`.
  letEscape(solver, parents);
  return V.join(found, callForeign(solver, self, NO_ARGUMENTS));
}

/** Under a key such as `null`, a typed array keeps any value, as an ordinary property. */
function besideElements(solver: Solver, { things }: Value, index: Value): Value {
  const typed = V.isOnly(index, V.NUMERIC | V.BIGINT)
    ? undefined
    : things.find(({ type }) => type === "typed");
  return typed ? solver.read(typed.field(INDEX).cell) : V.NOTHING;
}

function evaluateArguments(solver: Solver, nodes: T.Expression[]): Arguments {
  const args: Arguments = { values: [], more: undefined };
  for (const node of nodes) {
    const value = evaluate(solver, node);
    if (node.type === "Spread" || args.more) args.more = V.join(args.more ?? V.NOTHING, value);
    else args.values.push(value);
  }
  return args;
}

export function callExpression(solver: Solver, node: T.Call, used: boolean): Value {
  const { callee } = node;
  if (isSuper(callee)) return superCall(solver, node);
  const target = linked(solver, callee, node.optional);
  const args = evaluateArguments(solver, node.args);
  solver.begin(node);
  if (isDirectEval(node)) {
    // The code in the string has the same `this`, `super` and `arguments`.
    const { self, above, node: owner } = solver.current.owner;
    letEscape(solver, V.join(solver.read(self), solver.read(above)));
    if (owner.form !== "program") letEscape(solver, argumentsOf(solver));
  }
  if (callee.type === "Keyword" && callee.word === "import") solver.sink("script", ANY_TEXT);
  return node.isNew ? construct(solver, target, args, used) : callThrough(solver, callee, target, args, used);
}

export function callThrough(
  solver: Solver,
  callee: T.Expression,
  target: Value,
  args: Arguments,
  used: boolean,
): Value {
  const link = callee.type === "Chain" ? callee.value : callee;
  if (link.type !== "Member" || link.use !== "call") {
    const isUnderWith = callee.type === "Name" && callee.binding.dynamic;
    return call(solver, target, isUnderWith ? V.UNKNOWN : V.ANY_UNDEFINED, args, used);
  }
  if (isSuper(link.object)) return call(solver, target, solver.read(solver.current.owner.self), args, used);
  const object = V.without(link.object.holds ?? V.NOTHING, V.NULLISH);
  const receivers = [V.primitivesOf(object), ...object.things.map(({ value }) => value)].filter(
    (one) => !V.isNothing(one),
  );
  if (receivers.length < 2) return call(solver, target, object, args, used);
  // Each method gets only the receivers that have it as its `this`.
  const selves = new Map<Thing | undefined, { first: Value; things: Thing[] }>();
  const { site } = solver;
  solver.site = link;
  for (const one of receivers) {
    const method = solver.aside(() =>
      V.joinAll(keysAt(solver, link.key, one), (key) => get(solver, one, key)),
    );
    solver.spend(method.things.length);
    for (const thing of method.kinds & V.FOREIGN ? [undefined, ...method.things] : method.things) {
      const self = selves.get(thing);
      // Only the first receiver may be other than one thing.
      if (self) self.things.push(one.things[0]);
      else selves.set(thing, { first: one, things: [...one.things] });
    }
  }
  solver.site = site;
  if (target.kinds !== 0) solver.mayThrow(!V.mayBeObject(target));
  return V.joinAll(selves, ([thing, { first, things }]) =>
    call(solver, thing?.value ?? V.ANY_FOREIGN, V.withThings(first, things), args, used),
  );
}

function superCall(solver: Solver, node: T.Call): Value {
  const args = evaluateArguments(solver, node.args);
  const { owner } = solver.current;
  solver.begin(node);
  const self = initialiseParents(solver, owner.classThing as Thing, solver.read(owner.self), args, []);
  owner.self.add(self);
  for (const { kind, isStatic, value } of owner.classThing?.classNode?.members ?? [])
    if (kind === "field" && !isStatic) solver.act.calls.push((value as T.FunctionNode).id);
  // Nothing may move across it: `this` is born here, and its fields are set.
  solver.act.exits = true;
  solver.act.writes |= ALL_PROPERTIES;
  return self;
}
