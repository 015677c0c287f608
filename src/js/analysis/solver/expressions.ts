// The walk over expressions. It leaves on each what it holds and what it does.
import type * as T from "../../syntax/tree.ts";
import { ANY_KEY, privateKey, RETURNED, SENT, SYMBOL_KEY, VALUES } from "../keys.ts";
import { binaryValue, unaryValue } from "../operators.ts";
import { concatenated, madeOf, withSources } from "../texts.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { get, has } from "./access.ts";
import { listOf } from "./arguments.ts";
import { assignment, deletion, update } from "./assignments.ts";
import { iteratorOf } from "./calls.ts";
import { coerce, inspect, textOf } from "./coercion.ts";
import { letEscape } from "./escape.ts";
import { callForeign } from "./foreign.ts";
import { implicitMethods, newArray, probe } from "./heap.ts";
import { hostOf, isPlaceholder } from "./hosts.ts";
import { contents, iterate } from "./iteration.ts";
import { arrayLiteral, classLiteral, functionLiteral, objectLiteral } from "./literals.ts";
import { callExpression, callThrough, member } from "./members.ts";
import { awaited } from "./promises.ts";
import type { Solver } from "./solver.ts";
import { readVariable } from "./variables.ts";

/** Once the analysis has run out of steps, the objects of a value that has more than this many escape. */
const MOST_THINGS_WHEN_SPENT = 4;

/** `used` is false where the result is dropped. */
export function evaluate(solver: Solver, node: T.Expression, used = true): Value {
  let value = compute(solver, node, used);
  value = solver.tracer?.tap(solver, node, value) ?? value;
  const { things } = value;
  if (solver.spend(1 + things.length) && things.length > MOST_THINGS_WHEN_SPENT) {
    const [kept, lost] = [true, false].map((keeps) =>
      things.filter((thing) => isPlaceholder(thing) === keeps),
    );
    solver.cause = { at: node.at, how: "tangled" };
    letEscape(solver, V.withThings(V.NOTHING, lost));
    solver.cause = undefined;
    value = V.join(V.withThings(value, kept), V.ANY_FOREIGN);
  }
  node.holds = value;
  return value;
}

function compute(solver: Solver, node: T.Expression, used: boolean): Value {
  switch (node.type) {
    case "Literal": {
      if (node.live) return V.ANY_STRING;
      if (typeof node.value !== "string") return V.ofConstant(node.value);
      const value = solver.sources.literal(node.value);
      return solver.tracer?.make(node, "literal", [], value) ?? value;
    }
    case "Name":
      if (node.binding.free || node.binding.shared) solver.begin(node);
      return solver.tracer?.read(solver, node) ?? readVariable(solver, node.binding);
    case "Member":
      return member(solver, node);
    case "Call":
      return callExpression(solver, node, used);
    case "Binary": {
      const [left, right] = [evaluate(solver, node.left), evaluate(solver, node.right)];
      solver.begin(node);
      if (node.left.type !== "Private") return operate(solver, node.operator, left, right);
      get(solver, V.objectsOf(right), privateKey(node.left.name));
      for (const thing of right.things) thing.raise("isTakenWhole");
      solver.mayThrow();
      return V.ANY_BOOLEAN;
    }
    case "Assign":
      return assignment(solver, node);
    case "Update":
      return update(solver, node);
    case "Unary":
      return unary(solver, node);
    case "Logical":
      return logical(node.operator, evaluate(solver, node.left), () => evaluate(solver, node.right, used));
    case "Conditional": {
      const test = evaluate(solver, node.test);
      const yes = V.mayBeTruthy(test) ? evaluate(solver, node.yes, used) : V.NOTHING;
      return V.mayBeFalsy(test) ? V.join(yes, evaluate(solver, node.no, used)) : yes;
    }
    case "Sequence":
      return node.items
        .map((item, index) => evaluate(solver, item, used && index === node.items.length - 1))
        .at(-1) as Value;
    case "Function":
      return functionLiteral(solver, node, false).value;
    case "Array":
      return arrayLiteral(solver, node);
    case "Object":
      return objectLiteral(solver, node);
    case "Class":
      return classLiteral(solver, node);
    case "Template":
      return template(solver, node, used);
    case "Keyword":
      return keyword(solver, node);
    case "Chain": {
      const { skips } = solver;
      solver.skips = false;
      const value = evaluate(solver, node.value, used);
      const result = solver.skips ? V.join(value, V.ANY_UNDEFINED) : value;
      solver.skips = skips;
      return result;
    }
    case "Spread": {
      const source = evaluate(solver, node.value);
      solver.begin(node);
      return iterate(solver, source);
    }
    case "Delete":
      return deletion(solver, node);
    case "Pause":
      return pause(solver, node);
    case "Private":
      return V.ofConstant(`#${node.name}`);
    case "RegExp":
      return hostOf(solver, "regexp");
    case "Hole":
      return V.NOTHING;
  }
}

function keyword(solver: Solver, { word }: T.Keyword): Value {
  const { owner } = solver.current;
  if (word === "super") return solver.read(owner.above);
  // This hands out the constructor of whatever is being made.
  if (word === "new.target") letEscape(solver, solver.read(owner.self));
  if (word !== "this") return V.UNKNOWN;
  const self = solver.read(owner.self);
  if (owner.isStrict || self.kinds & V.FOREIGN) return self;
  // Sloppy code sees the global object or a box in place of a primitive. A module is strict in the source.
  const boxed = self.kinds & ~V.NULLISH ? V.join(self, V.ANY_FOREIGN) : self;
  if (!(self.kinds & V.NULLISH)) return boxed;
  // In `method.call(list[index])` the window is a mere possibility, as it is for any target of events.
  const isMixed = self.things.some(({ kind }) => kind !== "host");
  return V.join(boxed, hostOf(solver, isMixed ? "EventTarget" : "window"));
}

function pause(solver: Solver, node: T.Pause): Value {
  const value = node.value ? evaluate(solver, node.value) : V.ANY_UNDEFINED;
  solver.begin(node);
  solver.foreignCall();
  if (node.word === "await") return awaited(solver, value);
  const iterator = iteratorOf(solver, solver.current);
  const sent = V.join(contents(solver, iterator, SENT), V.ANY_UNDEFINED);
  if (node.word === "yield") {
    iterator.field(VALUES).cell.add(value);
    return sent;
  }
  const items = iterate(solver, value);
  iterator.field(VALUES).cell.add(items);
  const isPlain =
    items !== V.UNKNOWN && value.things.every(({ kind }) => kind === "iterator" || kind === "array");
  if (iterator.escaped || !isPlain || value.kinds & V.FOREIGN) {
    // The steps of another iterator are handed on as they are.
    letEscape(solver, iterator.value);
    return callForeign(solver, value, listOf(sent));
  }
  const generators = value.things.filter(({ kind }) => kind === "iterator");
  for (const inner of generators) inner.field(SENT).cell.add(sent);
  return V.join(
    V.ANY_UNDEFINED,
    V.joinAll(generators, (inner) => contents(solver, inner, RETURNED)),
  );
}

export function logical(operator: T.LogicalOperator, left: Value, right: () => Value): Value {
  if (operator === "&&") return V.join(V.falsyPart(left), V.mayBeTruthy(left) ? right() : V.NOTHING);
  if (operator === "||") return V.join(V.truthyPart(left), V.mayBeFalsy(left) ? right() : V.NOTHING);
  return V.join(V.without(left, V.NULLISH), left.kinds & V.NULLISH ? right() : V.NOTHING);
}

function unary(solver: Solver, node: T.Unary): Value {
  const operand = evaluate(solver, node.operand, node.operator !== "void");
  if (node.operator === "typeof" && !node.ofValue && node.operand.type === "Name" && node.operand.act) {
    node.operand.act.fails = false;
    node.operand.act.exits &&=
      node.operand.binding.dynamic || node.operand.act.foreign || node.operand.act.calls.length > 0;
  }
  solver.begin(node);
  if (node.operator.length === 1 && node.operator !== "!") coerce(solver, operand);
  return unaryValue(node.operator, operand);
}

export function operate(solver: Solver, operator: T.BinaryOperator, left: Value, right: Value): Value {
  const result = binaryValue(operator, left, right);
  solver.tracer?.compare(solver, operator, left, right);
  if (operator === "in") has(solver, right, left);
  else if (operator === "instanceof") testInstance(solver, left, right);
  else if (operator !== "===" && operator !== "!==") {
    const isLoose = operator === "==" || operator === "!=";
    // Two objects are compared as they are, and nothing is equal to null but what is missing.
    const converts = (other: Value): boolean => !isLoose || (other.kinds & ~V.NULLISH & ~V.FOREIGN) !== 0;
    const sources =
      (converts(right) ? coerce(solver, left) : 0n) | (converts(left) ? coerce(solver, right) : 0n);
    if (operator !== "+") return result;
    const joinsText = [left, right].some((side) => V.isOnly(V.without(side, V.NULLISH), V.STRING));
    for (const operand of [left, right]) inspect(solver, operand, joinsText);
    const sum = result.kinds & V.STRING ? V.withTexts(result, withSources(result.texts, sources)) : result;
    return solver.tracer?.make(solver.site, "sum", [left, right], sum) ?? sum;
  }
  return result;
}

function testInstance(solver: Solver, object: Value, maker: Value): void {
  probe(object);
  const targets = V.joinAll(maker.things, ({ bound }) => (bound ? solver.read(bound.targets) : V.NOTHING));
  const own = V.join(targets, maker).things.filter(({ kind }) => kind !== "host");
  get(solver, V.withThings(V.NOTHING, own), "prototype");
  if (maker.kinds & V.FOREIGN) solver.touchForeign();
  if (maker.kinds & V.FOREIGN && solver.world.accessTraps) letEscape(solver, object);
  for (const thing of own)
    if (implicitMethods(solver, thing, [SYMBOL_KEY, ANY_KEY]).length > 0 || thing.escaped)
      callForeign(solver, thing.value, listOf(object));
  solver.mayThrow();
}

function template(solver: Solver, node: T.Template, used: boolean): Value {
  const tag = node.tag && evaluate(solver, node.tag);
  const parts = node.parts.map((part) => evaluate(solver, part));
  const texts = node.texts.map((text) => solver.sources.literal(text));
  solver.begin(node);
  if (node.tag && tag)
    return callThrough(solver, node.tag, tag, listOf(textsForTag(solver, node, texts), ...parts), used);
  if (parts.some(V.isNothing)) return V.NOTHING;
  const joined = parts.reduce(
    (before, part, index) => concatenated(concatenated(before, textOf(solver, part)), texts[index + 1].texts),
    texts[0].texts,
  );
  const result = V.ofTexts(joined);
  return solver.tracer?.make(node, "template", parts, result) ?? result;
}

/** The array that a tag is given. The node has the raw texts, which are the cooked ones too unless they have escapes. */
function textsForTag(solver: Solver, node: T.Template, texts: Value[]): Value {
  const raw = texts.reduce(V.join);
  const withoutEscapes = (text: string): Value => solver.sources.literal(text.replace(/\\[a-z]/g, " "));
  const hasEscapes = node.texts.some((text) => text.includes("\\"));
  const cooked = hasEscapes
    ? [raw, V.ofTexts(madeOf(0n)), V.ANY_UNDEFINED, ...node.texts.map(withoutEscapes)].reduce(V.join)
    : raw;
  const list = newArray(solver, cooked, "texts");
  const field = list.field("raw");
  field.cell.add(newArray(solver, raw, "raw texts").value);
  Object.assign(field, { definite: true, isEnumerable: false, fixed: solver.blame("named") });
  for (const thing of [list, ...field.cell.value.things]) {
    thing.raise("isTakenWhole");
    thing.raise("isLocked");
  }
  return list.value;
}
