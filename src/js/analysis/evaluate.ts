import { keyName } from "../queries.ts";
import { isDirectEval } from "../resolve.ts";
import type * as T from "../tree.ts";
import { type Act, ALL_PROPERTIES, emptyAct, NO_ACT } from "./act.ts";
import { type Arguments, keyOf, NO_ARGUMENTS, probe } from "./heap.ts";
import { binaryValue, stepped, unaryValue } from "./operators.ts";
import { ANY_KEY, INDEX, type Thing } from "./thing.ts";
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
      case "Pause":
        if (node.value) this.escape(this.evaluate(node.value));
        this.begin(node);
        this.foreignCall();
        return V.UNKNOWN;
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

  private logical(operator: T.LogicalOperator, left: Value, right: () => Value): Value {
    if (operator === "&&") return V.join(V.falsyPart(left), V.mayBeTruthy(left) ? right() : V.NOTHING);
    if (operator === "||") return V.join(V.truthyPart(left), V.mayBeFalsy(left) ? right() : V.NOTHING);
    return V.join(V.without(left, V.NULLISH), left.kinds & V.NULLISH ? right() : V.NOTHING);
  }

  private unary(node: T.Unary): Value {
    const operand = this.evaluate(node.operand, node.operator !== "void");
    if (node.operator === "typeof" && node.operand.type === "Name" && node.operand.act) {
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

  private operate(operator: T.BinaryOperator, left: Value, right: Value): Value {
    if (operator === "in") {
      this.coerce(left);
      const key = keyOf(left);
      const isWindow = right.things.length === 1 && right.things[0].hostName === "window" && key !== ANY_KEY;
      if (isWindow) this.get(right, key);
      else this.reflect(right);
      this.mayThrow();
    } else if (operator === "instanceof") {
      probe(left);
      this.get(V.objectsOf(right), "prototype");
      if (right.kinds & V.FOREIGN && this.accessTraps) this.escape(left);
      for (const thing of right.things)
        if (this.mayHaveSymbols(thing)) this.callForeign(thing.value, { values: [left], more: undefined });
      this.mayThrow();
    } else if (operator !== "===" && operator !== "!==") {
      const isNullTest =
        (operator === "==" || operator === "!=") && (V.isOnly(left, V.NULLISH) || V.isOnly(right, V.NULLISH));
      if (!isNullTest) for (const operand of [left, right]) this.coerce(operand);
      if (operator === "+") for (const operand of [left, right]) this.inspect(operand);
    }
    return binaryValue(operator, left, right);
  }

  protected key(node: T.Expression, object: Value): string {
    const value = this.evaluate(node);
    const key = keyOf(value);
    if (node.type !== "Literal") {
      this.computedKeys.add(key);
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
  private reference(node: T.Member): { object: Value; key: string } {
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
    this.namesConstructors ||=
      key === "name" &&
      (keyName(node.object) === "constructor" ||
        (node.object.type === "Keyword" && node.object.word === "new.target"));
    return { object, key };
  }

  private member(node: T.Member): Value {
    const { object, key } = this.reference(node);
    if (!isSuper(node.object)) return this.get(object, key);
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
    const [parts] = node.args;
    const makesFile = node.isNew && callee.type === "Name" && /^(?:Blob|File)$/.test(callee.binding.name);
    if (makesFile && parts?.type === "Array")
      for (const part of parts.items) this.inspect(part.holds ?? V.NOTHING);
    this.begin(node);
    // The code in the string has the same `this` and `super`.
    const { self, above } = this.current.owner;
    if (isDirectEval(node)) this.escape(V.join(self.read(this.current), above.read(this.current)));
    return node.isNew ? this.construct(target, args, used) : this.callThrough(callee, target, args, used);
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

  private assignment(node: T.Assign): Value {
    const { target, operator } = node;
    if (operator === "") {
      const value = this.evaluate(node.value);
      this.assign(target, value);
      return value;
    }
    const before = this.readTarget(target as T.Store | T.Member);
    if (operator === "&&" || operator === "||" || operator === "??") {
      return this.logical(operator, before, () => {
        const value = this.evaluate(node.value);
        this.assign(target, value, true);
        return value;
      });
    }
    const operand = this.evaluate(node.value);
    this.begin(node);
    const step = V.constantOf(operand)?.value;
    const isStep = typeof step === "number" && (operator === "+" || operator === "-");
    const exact = this.operate(operator, before, operand);
    const after = (isStep && stepped(before, operator === "+" ? step : -step)) || exact;
    this.assign(target, after, true);
    return after;
  }

  private update(node: T.Update): Value {
    const before = this.readTarget(node.target);
    this.begin(node);
    this.coerce(before);
    const step = node.operator === "++" ? 1 : -1;
    const number = unaryValue("-", unaryValue("-", before));
    const numeric = V.isOnly(before, V.NUMERIC) ? before : number;
    const after =
      stepped(numeric, step) ??
      V.join(
        binaryValue("+", V.without(numeric, V.BIGINT), V.ofConstant(step)),
        V.ofKinds(numeric.kinds & V.BIGINT),
      );
    this.assign(node.target, after, true);
    return node.prefix ? after : numeric;
  }

  private readTarget(target: T.Store | T.Member): Value {
    if (target.type === "Member") return this.member(target);
    if (target.binding.free) this.begin(target);
    return this.readVariable(target.binding, false);
  }

  private deletion(node: T.Delete): Value {
    const target = node.target.type === "Chain" ? node.target.value : node.target;
    if (target.type === "Member") {
      const { object, key } = this.reference(target);
      this.remove(object, key);
    } else if (target.type === "Store") this.assign(target, V.UNKNOWN);
    node.act = NO_ACT;
    return V.ANY_BOOLEAN;
  }

  /** Stores a value in a variable, a property or a pattern. `again` adds to the operation that read the target. */
  protected assign(target: T.Target, value: Value, again = false): void {
    if (target.type !== "Member") target.holds = value;
    switch (target.type) {
      case "Store":
        if (target.binding.free || target.binding.shared) this.begin(target, again);
        this.writeVariable(target.binding, value);
        break;
      case "Member":
        this.assignMember(target, value, again);
        break;
      case "Default": {
        const fallback = value.kinds & V.UNDEFINED ? this.evaluate(target.value) : V.NOTHING;
        this.assign(target.target, V.join(V.without(value, V.UNDEFINED), fallback));
        break;
      }
      case "Rest": {
        const array = this.thingAt(target, "array");
        this.resize(array);
        array.field(INDEX).cell.add(value);
        this.assign(target.target, array.value);
        break;
      }
      case "ArrayPattern": {
        this.begin(target);
        const item = this.iterate(value);
        for (const inner of target.items) {
          if (inner.type !== "Hole")
            this.assign(inner, inner.type === "Rest" ? item : V.join(item, V.ANY_UNDEFINED));
        }
        break;
      }
      case "ObjectPattern":
        this.begin(target);
        if (value.kinds & V.NULLISH) this.mayThrow(V.isOnly(value, V.NULLISH));
        for (const member of target.members) this.assignPatternMember(target, member, value);
        break;
    }
  }

  private assignMember(target: T.Member, value: Value, again: boolean): void {
    if (again) this.begin(target, true);
    const { object, key } = again
      ? { object: target.object.holds ?? V.NOTHING, key: keyOf(target.key.holds ?? V.NOTHING) }
      : this.reference(target);
    const { owner } = this.current;
    if (isSuper(target.object))
      this.callForeign(V.join(object, owner.self.read(this.current)), { values: [value], more: undefined });
    else this.set(object, key, value, target.key.holds);
    const isThis = target.object.type === "Keyword" && target.object.word === "this";
    const isOwn =
      object.things.every((thing) => thing.kind === "object" && !thing.escaped) && object.kinds === 0;
    this.act.fresh =
      isThis &&
      isOwn &&
      owner === this.current &&
      !owner.calledPlainly &&
      owner.node.form !== "block" &&
      !owner.classThing?.classNode?.parent;
  }

  private assignPatternMember(
    pattern: T.ObjectPattern,
    member: T.PatternProperty | T.Rest,
    source: Value,
  ): void {
    const key = member.type === "Rest" ? ANY_KEY : this.key(member.key, source);
    this.begin(pattern, true);
    if (member.type === "Rest") {
      const rest = this.thingAt(member, "object");
      this.define(rest, ANY_KEY, this.ownValues(source), false);
      this.assign(member.target, rest.value);
    } else {
      this.coerce(member.key.holds ?? V.NOTHING);
      this.inspectSignature(source, key);
      this.assign(member.target, this.get(source, key));
    }
  }

  protected abstract func(node: T.FunctionNode, inClass: boolean): Thing;
  protected abstract array(node: T.ArrayLiteral): Value;
  protected abstract object(node: T.ObjectLiteral): Value;
  protected abstract classValue(node: T.ClassNode): Value;
}

function isSuper(node: T.Expression): boolean {
  return node.type === "Keyword" && node.word === "super";
}
