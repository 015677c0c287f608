import type * as T from "../syntax/tree.ts";
import { Assignments } from "./assignments.ts";
import { NO_ARGUMENTS } from "./heap.ts";
import { ANY_KEY, INDEX, type Thing } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";

/** The flow analysis's model of the expressions that make objects. */
export abstract class Literals extends Assignments {
  protected func(node: T.FunctionNode, inClass: boolean): Thing {
    const thing = this.thingAt(node, "function");
    thing.code = this.activation(node, inClass);
    thing.code.thing = thing;
    node.holds = thing.value;
    if (node.self) this.assign(node.self, thing.value);
    if (node.verbatim !== undefined || node.portable) this.escape(thing.value);
    return thing;
  }

  protected array(node: T.ArrayLiteral): Value {
    const items = node.items.map((item) => this.evaluate(item));
    if (node.items.every(({ type }) => type !== "Spread" && type !== "Hole"))
      return this.tupleAt(node, items).value;
    const array = this.thingAt(node, "array");
    for (const item of items) array.field(INDEX).cell.add(item);
    if (node.items.some(({ type }) => type === "Hole")) array.gainHoles();
    if (node.items.some(({ type }) => type === "Spread")) this.resize(array);
    else array.field("length").cell.add(V.ofConstant(items.length));
    return array.value;
  }

  protected object(node: T.ObjectLiteral): Value {
    const thing = this.thingAt(node, "object");
    for (const member of node.members) {
      if (member.type === "Spread") {
        const source = this.evaluate(member.value);
        this.begin(member);
        this.spread(source, thing);
      } else if (member.kind === "prototype") {
        thing.prototypes.add(this.evaluate(member.value));
        this.begin(member);
      } else this.property(member, thing, V.ANY_FOREIGN, false);
    }
    return thing.value;
  }

  /** `above` is where `super` looks in a method. */
  private property(member: T.Property, owner: Thing, above: Value, inClass: boolean): void {
    const key = this.key(member.key, owner.value);
    const { kind, value: node } = member;
    const isCode = kind !== "value" && node.type === "Function";
    const value = isCode ? this.func(node, inClass).value : this.evaluate(node);
    if (isCode)
      this.activation(node).above.add(
        V.join(above, inClass ? V.NOTHING : owner.prototypes.read(this.current)),
      );
    this.begin(member);
    this.coerce(member.key.holds ?? V.NOTHING);
    if (member.isStatic && (key === "prototype" || key === ANY_KEY)) this.mayThrow();
    // The text of such a function has its key in it, or the key gives it its name.
    if ((node.type === "Function" || node.type === "Class") && node.verbatim !== undefined)
      this.escape(owner.value);
    if (kind === "field" && !member.isStatic) return;
    member.holds = owner.value;
    // A computed key may prove to be another too, and a private one doesn't hide a parent's of the same name.
    const isCertain = member.key.type === "Literal" && key !== ANY_KEY;
    if (kind === "field" || kind === "block") {
      const initial = this.invoke(
        this.activation(node as T.FunctionNode),
        owner.value,
        NO_ARGUMENTS,
        true,
        true,
      );
      if (kind === "field") this.define(owner, key, initial, false);
    } else if (kind === "get" || kind === "set") {
      const field = this.define(owner, key, V.NOTHING, isCertain);
      const role = kind === "get" ? "getters" : "setters";
      const accessors = V.join(field[role], value);
      if (accessors !== field[role]) owner.changed();
      field[role] = accessors;
    } else if (kind !== "constructor") this.define(owner, key, value, isCertain);
  }

  protected classValue(node: T.ClassNode): Value {
    const parent = node.parent && this.evaluate(node.parent);
    const thing = this.thingAt(node, "function");
    thing.classNode = node;
    const made = node.members.find((member) => member.kind === "constructor")?.value;
    if (made?.type === "Function") {
      thing.code = this.activation(made, true);
      thing.code.classThing = thing;
    }
    this.prototypeOf(thing);
    const [prototype] = thing.field("prototype").cell.value.things;
    this.begin(node);
    const inherited = parent
      ? V.join(this.get(V.objectsOf(parent), "prototype"), V.ofKinds(parent.kinds & V.NULL))
      : V.ANY_FOREIGN;
    if (parent) {
      this.mayThrow(parent.things.length === 0);
      thing.prototypes.add(parent);
      prototype.prototypes.add(inherited);
      this.lineage(thing);
    }
    if (node.verbatim !== undefined) this.escape(thing.value);
    if (node.self) this.assign(node.self, thing.value);
    for (const member of node.members) {
      if (member.isStatic) this.property(member, thing, parent ?? V.ANY_FOREIGN, true);
      else this.property(member, prototype, inherited, true);
    }
    return thing.value;
  }
}
