import { isDirectEval } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";
import { type Act, ALL_PROPERTIES, emptyAct, NO_ACT } from "./act.ts";
import { argumentAt } from "./calls.ts";
import { type Arguments, keyOf, NO_ARGUMENTS, probe } from "./heap.ts";
import { binaryValue, unaryValue } from "./operators.ts";
import { keyName } from "./queries.ts";
import { ANY_KEY, type Thing } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";
import { Variables } from "./variables.ts";

/** The flow analysis's walk over expressions. It leaves on each what it holds and what it does. */
export abstract class Evaluator extends Variables {
  /** The keys with which the program looks into the global object, where they are computed. */
  readonly computedGlobals = new Set<T.Expression>();
  /** Keys that are used by value rather than by a literal that could be renamed. */
  readonly computedKeys = new Set<string>();
  /** Keys used on a `this` that may be the global object. */
  readonly thisKeys = new Set<string>();
  /** Whether a `?.` of the chain being looked at may skip the rest. */
  private skips = false;

  /** `used` is false where the result is dropped. */
  protected evaluate(node: T.Expression, used = true): Value {
    const value = this.compute(node, used);
    node.holds = value;
    return value;
  }

  /** Makes `node` the operation that the next steps belong to. Its operands have to be evaluated first. */
  protected begin(node: { act?: Act } & T.Node, again = false): void {
    this.act = again && node.act && node.act !== NO_ACT ? node.act : emptyAct();
    this.site = node;
    node.act = this.act;
  }

  private compute(node: T.Expression, used: boolean): Value {
    switch (node.type) {
      case "Literal":
        return node.live ? V.ANY_STRING : V.ofConstant(node.value);
      case "Name":
        if (node.binding.free) this.begin(node);
        return this.readVariable(node.binding);
      case "Member":
        return this.member(node);
      case "Call":
        return this.callExpression(node, used);
      case "Binary":
        return this.binary(node);
      case "Assign":
        return this.assignment(node);
      case "Update":
        return this.update(node);
      case "Unary":
        return this.unary(node);
      case "Logical":
        return this.logical(node.operator, this.evaluate(node.left), () => this.evaluate(node.right, used));
      case "Conditional": {
        const test = this.evaluate(node.test);
        const yes = V.mayBeTruthy(test) ? this.evaluate(node.yes, used) : V.NOTHING;
        return V.mayBeFalsy(test) ? V.join(yes, this.evaluate(node.no, used)) : yes;
      }
      case "Sequence":
        return node.items
          .map((item, index) => this.evaluate(item, used && index === node.items.length - 1))
          .at(-1) as Value;
      case "Function":
        return this.func(node, false).value;
      case "Array":
        return this.array(node);
      case "Object":
        return this.object(node);
      case "Class":
        return this.classValue(node);
      case "Template":
        return this.template(node, used);
      case "Keyword":
        return this.keyword(node);
      case "Chain": {
        const { skips } = this;
        this.skips = false;
        const value = this.evaluate(node.value, used);
        const result = this.skips ? V.join(value, V.ANY_UNDEFINED) : value;
        this.skips = skips;
        return result;
      }
      case "Spread": {
        const source = this.evaluate(node.value);
        this.begin(node);
        return this.iterate(source);
      }
      case "Delete":
        return this.deletion(node);
      case "Pause": {
        const value = node.value ? this.evaluate(node.value) : V.NOTHING;
        this.escape(value);
        this.begin(node);
        this.foreignCall();
        return node.word === "await" ? handedBack(value) : V.UNKNOWN;
      }
      case "Private":
        return V.ofConstant(`#${node.name}`);
      case "RegExp":
        return V.ANY_FOREIGN;
      case "Hole":
        return V.NOTHING;
    }
  }

  private keyword({ word }: T.Keyword): Value {
    const { owner } = this.current;
    if (word === "super") return owner.above.read(this.current);
    // This hands out the constructor of whatever is being made.
    if (word === "new.target") this.escape(owner.self.read(this.current));
    if (word !== "this") return V.UNKNOWN;
    const self = owner.self.read(this.current);
    if (owner.isStrict || (self.kinds & ~V.FOREIGN) === 0) return self;
    // Sloppy code sees the global object or a box in place of a primitive. A module is strict in the source.
    const isWindow = self.kinds & V.NULLISH && !(self.kinds & V.FOREIGN);
    return V.join(V.join(self, V.ANY_FOREIGN), isWindow ? this.host("window") : V.NOTHING);
  }

  protected logical(operator: T.LogicalOperator, left: Value, right: () => Value): Value {
    if (operator === "&&") return V.join(V.falsyPart(left), V.mayBeTruthy(left) ? right() : V.NOTHING);
    if (operator === "||") return V.join(V.truthyPart(left), V.mayBeFalsy(left) ? right() : V.NOTHING);
    return V.join(V.without(left, V.NULLISH), left.kinds & V.NULLISH ? right() : V.NOTHING);
  }

  private unary(node: T.Unary): Value {
    const operand = this.evaluate(node.operand, node.operator !== "void");
    if (node.operator === "typeof" && !node.ofValue && node.operand.type === "Name" && node.operand.act) {
      node.operand.act.fails = false;
      node.operand.act.exits &&= node.operand.binding.dynamic;
    }
    this.begin(node);
    if (node.operator.length === 1 && node.operator !== "!") this.coerce(operand);
    return unaryValue(node.operator, operand);
  }

  private binary(node: T.Binary): Value {
    const left = this.evaluate(node.left);
    const right = this.evaluate(node.right);
    this.begin(node);
    return this.operate(node.operator, left, right);
  }

  protected operate(operator: T.BinaryOperator, left: Value, right: Value): Value {
    if (operator === "in") {
      this.coerce(left);
      this.inspect(left);
      const key = keyOf(left);
      const isWindow = right.things.length === 1 && right.things[0].hostName === "window" && key !== ANY_KEY;
      if (isWindow) this.get(right, key);
      else this.reflect(right);
      this.mayThrow();
    } else if (operator === "instanceof") {
      probe(left);
      const targets = right.things.map(({ bound }) => bound?.targets.read(this.current) ?? V.NOTHING);
      this.get(targets.reduce(V.join, V.objectsOf(right)), "prototype");
      if (right.kinds & V.FOREIGN && this.accessTraps) this.escape(left);
      for (const thing of right.things)
        if (this.mayHaveSymbols(thing)) this.callForeign(thing.value, { values: [left], more: undefined });
      this.mayThrow();
    } else if (operator !== "===" && operator !== "!==") {
      const isNullTest =
        (operator === "==" || operator === "!=") && (V.isOnly(left, V.NULLISH) || V.isOnly(right, V.NULLISH));
      if (!isNullTest) for (const operand of [left, right]) this.coerce(operand);
      const joinsText = [left, right].some((side) => side.kinds & V.STRING && !(side.kinds & V.FOREIGN));
      if (operator === "+") for (const operand of [left, right]) this.inspect(operand, joinsText);
    }
    return binaryValue(operator, left, right);
  }

  protected key(node: T.Expression, object: Value): string {
    const value = this.evaluate(node);
    const key = keyOf(value);
    if (node.type !== "Literal") {
      this.computedKeys.add(key);
      this.inspect(value);
      probe(object);
    }
    if (key === ANY_KEY && object.things.some((thing) => thing.hostName === "window"))
      this.computedGlobals.add(node);
    return key;
  }

  /** Evaluates the object of a link, less what makes a `?.` skip it. */
  private linked(object: T.Expression, optional: boolean): Value {
    const value = this.evaluate(object);
    if (!optional) return value;
    this.skips ||= (value.kinds & V.NULLISH) !== 0;
    return V.without(value, V.NULLISH);
  }

  /** Evaluates a member's object and key, and begins the operation. */
  protected reference(node: T.Member): { object: Value; key: string } {
    const object = this.linked(node.object, node.optional);
    const key = this.key(node.key, object);
    this.begin(node);
    // An object of another class has no such member at all.
    if (node.key.type === "Private") this.mayThrow();
    this.coerce(node.key.holds ?? V.NOTHING);
    if (
      node.object.type === "Keyword" &&
      node.object.word === "this" &&
      object.kinds & V.FOREIGN &&
      !this.current.owner.isStrict
    )
      this.thisKeys.add(key);
    if (key === "toString") this.inspect(object);
    if (node.use !== "write") this.inspectSignature(object, key);
    if (node.use !== "write" && object.kinds & V.FOREIGN) this.askOfForeign(node.object, key);
    this.namesConstructors ||= key === "name" && this.mayBeEscapedClass(node.object, object);
    return { object, key };
  }

  /** Any `name` may be a function's. A `length` is an array's or a string's, unless its holder is called. */
  protected askOfForeign(holder: T.Expression | undefined, key: string): void {
    const isCalled = holder?.type === "Name" && this.survey.callees.has(holder.binding);
    if (isCalled || key === "name") this.askedOfForeign.add(key);
  }

  private mayBeEscapedClass(node: T.Expression, { kinds }: Value): boolean {
    if (node.type !== "Name")
      return keyName(node) === "constructor" || (node.type === "Keyword" && node.word === "new.target");
    const { mentions, classHolders } = this.survey;
    return (kinds & V.FOREIGN) !== 0 && (mentions.has("constructor") || classHolders.has(node.binding));
  }

  protected member(node: T.Member): Value {
    const { object, key } = this.reference(node);
    if (!isSuper(node.object)) {
      const value = this.get(object, key);
      const index = node.key.holds ?? V.NOTHING;
      return this.elementAt(object, index) ?? V.join(value, this.besideElements(object, index));
    }
    const self = this.current.owner.self.read(this.current);
    // Without a parent of the program's own, `super` is a built-in prototype.
    if (object.kinds !== 0 || object.things.some((thing) => thing.kind === "host" || thing.escaped)) {
      this.escape(object);
      return this.callForeign(self, NO_ARGUMENTS);
    }
    return object.things.map((thing) => this.getOwn(thing, key, self)).reduce(V.join, V.NOTHING);
  }

  private arguments(nodes: T.Expression[]): Arguments {
    const args: Arguments = { values: [], more: undefined };
    for (const node of nodes) {
      const value = this.evaluate(node);
      if (node.type === "Spread" || args.more) args.more = V.join(args.more ?? V.NOTHING, value);
      else args.values.push(value);
    }
    return args;
  }

  private callExpression(node: T.Call, used: boolean): Value {
    const { callee } = node;
    if (isSuper(callee)) return this.superCall(node);
    const target = this.linked(callee, node.optional);
    const args = this.arguments(node.args);
    const makesFile = node.isNew && callee.type === "Name" && /^(?:Blob|File)$/.test(callee.binding.name);
    if (makesFile) this.inspect(argumentAt(args, 0));
    this.begin(node);
    // The code in the string has the same `this` and `super`.
    const { self, above } = this.current.owner;
    if (isDirectEval(node)) this.escape(V.join(self.read(this.current), above.read(this.current)));
    if (node.isNew) return this.construct(target, args, used);
    this.noteDefinitions(callee, args);
    const way = target.kinds & V.FOREIGN ? reflectionBy(callee) : undefined;
    if (way) this.noteReflection(way, node.args[1], args);
    const result = this.callThrough(callee, target, args, used);
    if (way && GIVES_ITS_ARGUMENT.test(way)) return handedBack(argumentAt(args, 0));
    const isCanvas =
      keyName(callee) === "getContext" && this.onlyCanvasesGiveContexts && target.kinds & V.FOREIGN;
    return isCanvas ? this.contextFor(argumentAt(args, 0)) : result;
  }

  /** A member of the host's can be replaced without an assignment. */
  private noteDefinitions(callee: T.Expression, args: Arguments): void {
    const way = keyName(callee) ?? (callee.type === "Name" ? callee.binding.name : "");
    const isOfReflect =
      callee.type === "Member" && callee.object.type === "Name" && callee.object.binding.name === "Reflect";
    if (!/^(?:definePropert(?:y|ies)|__define[GS]etter__)$/.test(way) && !(isOfReflect && way === "set"))
      return;
    const isMethod = way.startsWith("__") && callee.type === "Member";
    const owner = (isMethod && callee.object.holds) || argumentAt(args, 0);
    const key = way === "defineProperties" ? ANY_KEY : keyOf(argumentAt(args, isMethod ? 0 : 1));
    for (const { kind, hostName } of owner.things) if (kind === "host") this.patch(hostName, key);
    if (!(owner.kinds & V.FOREIGN)) return;
    this.foreignWrites.add(key);
    if (this.survey.freeNames.has(key)) this.foreignAccessors.add(key);
  }

  /** A function of `Reflect` or `Object` may take a key of the window, or go over them all. */
  private noteReflection(way: string, keyNode: T.Expression | undefined, args: Arguments): void {
    const [owner, key] = [argumentAt(args, 0), keyOf(argumentAt(args, 1))];
    if (!TAKES_KEY.test(way) && !TAKES_ALL_KEYS.test(way)) return;
    if (owner.kinds & V.FOREIGN && TAKES_KEY.test(way)) this.foreignKeys.add(key);
    if (!owner.things.some(({ hostName }) => hostName === "window")) return;
    if (!keyNode || TAKES_ALL_KEYS.test(way)) this.windowIsListed = true;
    else {
      this.windowKeys.add(key);
      if (key === ANY_KEY) this.computedGlobals.add(keyNode);
    }
  }

  private callThrough(callee: T.Expression, target: Value, args: Arguments, used: boolean): Value {
    const link = callee.type === "Chain" ? callee.value : callee;
    if (link.type !== "Member" || link.use !== "call") {
      return this.call(
        target,
        callee.type === "Name" && callee.binding.dynamic ? V.UNKNOWN : V.ANY_UNDEFINED,
        args,
        used,
      );
    }
    if (isSuper(link.object))
      return this.call(target, this.current.owner.self.read(this.current), args, used);
    const object = V.without(link.object.holds ?? V.NOTHING, V.NULLISH);
    const key = keyOf(link.key.holds ?? V.UNKNOWN);
    const receivers = [V.primitivesOf(object), ...object.things.map((thing) => thing.value)].filter(
      (one) => !V.isNothing(one),
    );
    if (receivers.length < 2) return this.call(target, object, args, used);
    // Each receiver's method gets only that receiver as its `this`.
    const methodOf = (one: Value): Value => {
      const { act } = this;
      this.act = emptyAct();
      const method = this.get(one, key);
      this.act = act;
      return method;
    };
    return receivers.map((one) => this.call(methodOf(one), one, args, used)).reduce(V.join);
  }

  private superCall(node: T.Call): Value {
    const args = this.arguments(node.args);
    const { owner } = this.current;
    this.begin(node);
    const self = this.initialiseParents(owner.classThing as Thing, owner.self.read(this.current), args, []);
    owner.self.add(self);
    for (const { kind, isStatic, value } of owner.classThing?.classNode?.members ?? []) {
      if (kind === "field" && !isStatic) this.act.calls.push((value as T.FunctionNode).id);
    }
    // Nothing may move across it: `this` is born here, and its fields are set.
    this.act.exits = true;
    this.act.writes |= ALL_PROPERTIES;
    return self;
  }

  private template(node: T.Template, used: boolean): Value {
    const tag = node.tag && this.evaluate(node.tag);
    const parts = node.parts.map((part) => this.evaluate(part));
    this.begin(node);
    if (node.tag && tag)
      return this.callThrough(node.tag, tag, { values: [V.ANY_FOREIGN, ...parts], more: undefined }, used);
    let result = V.ofConstant(node.texts[0]);
    parts.forEach((part, index) => {
      this.coerce(part);
      this.inspect(part);
      result = binaryValue("+", binaryValue("+", result, part), V.ofConstant(node.texts[index + 1]));
    });
    return result;
  }

  protected abstract assignment(node: T.Assign): Value;
  protected abstract update(node: T.Update): Value;
  protected abstract deletion(node: T.Delete): Value;
  protected abstract func(node: T.FunctionNode, inClass: boolean): Thing;
  protected abstract array(node: T.ArrayLiteral): Value;
  protected abstract object(node: T.ObjectLiteral): Value;
  protected abstract classValue(node: T.ClassNode): Value;
}

const GIVES_ITS_ARGUMENT = /^(?:freeze|seal|preventExtensions)$/;
const TAKES_KEY = /^(?:[gs]et|has(?:Own)?|(?:define|delete)Property|getOwnPropertyDescriptor)$/;
const TAKES_ALL_KEYS = /^(?:ownKeys|defineProperties|getOwnProperty(?:Names|Descriptors))$/;

/** The function of `Reflect` or `Object` that this names. */
function reflectionBy(callee: T.Expression): string | undefined {
  const owner = callee.type === "Member" && callee.object.type === "Name" ? callee.object.binding : undefined;
  return owner?.free && /^(?:Reflect|Object)$/.test(owner.name) ? keyName(callee) : undefined;
}

/** What comes back from code that we can't see, which is most likely the object that it was given. */
function handedBack({ things }: Value): Value {
  const own = things.filter(({ kind }) => kind === "function" || kind === "array" || kind === "object");
  return own.map(({ value }) => value).reduce(V.join, V.UNKNOWN);
}

export function isSuper(node: T.Expression): boolean {
  return node.type === "Keyword" && node.word === "super";
}
