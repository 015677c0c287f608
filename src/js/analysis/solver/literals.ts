// The walk over the expressions that make objects.
import type * as T from "../../syntax/tree.ts";
import { INDEX } from "../keys.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { get } from "./access.ts";
import { NO_ARGUMENTS } from "./arguments.ts";
import { assign } from "./assignments.ts";
import { activationOf, givePrototype, invoke } from "./calls.ts";
import { letEscape } from "./escape.ts";
import { evaluate } from "./expressions.ts";
import { addAccessor, define, lineage, resize, thingAt, tupleAt } from "./heap.ts";
import { copy } from "./listing.ts";
import { evaluateKey, keysAt } from "./members.ts";
import type { Solver } from "./solver.ts";

export function functionLiteral(solver: Solver, node: T.FunctionNode, inClass: boolean): Thing {
  const thing = thingAt(solver, node, "function");
  thing.code = activationOf(solver, node, inClass);
  thing.code.thing = thing;
  node.holds = thing.value;
  if (node.self) assign(solver, node.self, thing.value);
  if (node.verbatim !== undefined || node.portable || node.keepsLength) loseText(solver, node, thing);
  return thing;
}

/** No rewrite changes how a function that has escaped is called. One may also be made again from its text. */
function loseText(solver: Solver, node: T.Node, thing: Thing): void {
  solver.site = node;
  letEscape(solver, thing.value);
}

export function arrayLiteral(solver: Solver, node: T.ArrayLiteral): Value {
  const items = node.items.map((item) => evaluate(solver, item));
  if (node.items.every(({ type }) => type !== "Spread" && type !== "Hole"))
    return tupleAt(solver, node, items).value;
  const array = thingAt(solver, node, "array");
  for (const item of items) array.field(INDEX).cell.add(item);
  if (node.items.some(({ type }) => type === "Hole")) array.raise("mayHaveHoles");
  if (node.items.some(({ type }) => type === "Spread")) resize(array);
  else array.field("length").cell.add(V.ofConstant(items.length));
  return array.value;
}

export function objectLiteral(solver: Solver, node: T.ObjectLiteral): Value {
  const thing = thingAt(solver, node, "object");
  for (const member of node.members) {
    if (member.type === "Spread") {
      const source = evaluate(solver, member.value);
      solver.begin(member);
      copy(solver, source, thing.value, (key, value) => define(solver, thing, key, value, false));
    } else if (member.kind === "prototype") {
      thing.prototypes.add(evaluate(solver, member.value));
      solver.begin(member);
    } else property(solver, member, thing, V.ANY_FOREIGN, false);
  }
  return thing.value;
}

/** `above` is where `super` looks in a method. */
function property(solver: Solver, member: T.Property, owner: Thing, above: Value, inClass: boolean): void {
  evaluateKey(solver, member.key);
  const { kind, value: node } = member;
  const isCode = kind !== "value" && node.type === "Function";
  const value = isCode ? functionLiteral(solver, node, inClass).value : evaluate(solver, node);
  if (isCode) activationOf(solver, node).above.add(V.join(above, solver.read(owner.prototypes)));
  solver.begin(member);
  const keys = keysAt(solver, member.key, owner.value);
  if (member.isStatic && keys.some((key) => key === "prototype" || typeof key !== "string"))
    solver.mayThrow();
  // The text of such a function has its key in it, or the key gives it its name.
  if ((node.type === "Function" || node.type === "Class") && node.verbatim !== undefined)
    letEscape(solver, owner.value);
  if (kind === "field" && !member.isStatic) {
    // The instances are made elsewhere, and have to learn when the key grows.
    thingAt(solver, member, "object", "key")
      .field(INDEX)
      .cell.add(member.key.holds ?? V.NOTHING);
    return;
  }
  member.holds = owner.value;
  // A computed key may prove to be another too, and a private one doesn't hide a parent's of the same name.
  const isCertain = member.key.type === "Literal";
  const runs = kind === "field" || kind === "block";
  const initial = runs
    ? invoke(solver, activationOf(solver, node as T.FunctionNode), owner.value, NO_ARGUMENTS, true, true)
    : value;
  for (const key of kind === "block" || kind === "constructor" ? [] : keys) {
    const isAccessor = kind === "get" || kind === "set";
    const field = define(
      solver,
      owner,
      key,
      isAccessor ? V.NOTHING : initial,
      isCertain && !runs,
      runs || !inClass,
    );
    if (isAccessor) addAccessor(solver, owner, field, kind === "get" ? "getters" : "setters", value);
  }
}

export function classLiteral(solver: Solver, node: T.ClassNode): Value {
  const parent = node.parent && evaluate(solver, node.parent);
  const thing = thingAt(solver, node, "function");
  thing.classNode = node;
  const made = node.members.find((member) => member.kind === "constructor")?.value;
  if (made?.type === "Function") {
    thing.code = activationOf(solver, made, true);
    thing.code.classThing = thing;
  }
  solver.begin(node);
  givePrototype(solver, thing);
  const prototype = thing.firstPrototype as Thing;
  const inherited = parent
    ? V.join(get(solver, V.objectsOf(parent), "prototype"), V.ofKinds(parent.kinds & V.NULL))
    : V.ANY_FOREIGN;
  if (parent) {
    solver.mayThrow(parent.things.length === 0);
    thing.prototypes.add(parent);
    prototype.prototypes.add(inherited);
    lineage(solver, thing);
    lineage(solver, prototype);
  }
  if (node.verbatim !== undefined || thing.code?.node.keepsLength) loseText(solver, node, thing);
  if (node.self) assign(solver, node.self, thing.value);
  for (const member of node.members) {
    if (node.verbatim !== undefined)
      activationOf(solver, member.value as T.FunctionNode, true).isVerbatim = true;
    if (member.isStatic) property(solver, member, thing, parent ?? V.ANY_FOREIGN, true);
    else property(solver, member, prototype, inherited, true);
  }
  return thing.value;
}
