import type * as T from "../syntax/tree.ts";
import { isLogical } from "../syntax/tree.ts";
import { NO_ACT } from "./act.ts";
import { Evaluator, isSuper } from "./evaluate.ts";
import { keyOf } from "./heap.ts";
import { binaryValue, stepped, unaryValue } from "./operators.ts";
import { ANY_KEY, INDEX } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";

const SHOWS_TEXT = /^(?:textContent|innerText|innerHTML)$/;

/** The flow analysis's model of the expressions that store: in variables, properties and patterns. */
export abstract class Assignments extends Evaluator {
  protected assignment(node: T.Assign): Value {
    const { target, operator } = node;
    if (operator === "") {
      const value = this.evaluate(node.value);
      this.assign(target, value);
      return value;
    }
    const before = this.readTarget(target as T.Store | T.Member);
    if (isLogical(operator)) {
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

  protected update(node: T.Update): Value {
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

  protected deletion(node: T.Delete): Value {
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
        for (const [index, inner] of target.items.entries()) {
          if (inner.type === "Rest") this.assign(inner, item);
          else if (inner.type !== "Hole")
            this.assign(inner, this.elementAt(value, V.ofConstant(index)) ?? V.join(item, V.ANY_UNDEFINED));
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
    if (SHOWS_TEXT.test(key)) this.inspect(value);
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
      this.spread(source, rest);
      this.assign(member.target, rest.value);
    } else {
      this.coerce(member.key.holds ?? V.NOTHING);
      this.inspectSignature(source, key);
      if (source.kinds & V.FOREIGN) this.askOfForeign(undefined, key);
      this.assign(member.target, this.get(source, key));
    }
  }
}
