import { ALL_PROPERTIES } from "./act.ts";
import { Arrays } from "./arrays.ts";
import { argumentAt, argumentsFrom } from "./calls.ts";
import { type Arguments, probe } from "./heap.ts";
import { ANY_KEY, type Thing } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";

/** The flow analysis's model of what takes an object as a whole: spreads, and the functions of `Object`. */
export abstract class Reflection extends Arrays {
  protected callObjectFunction(key: string, args: Arguments): Value {
    const first = argumentAt(args, 0);
    this.mayThrow();
    switch (key) {
      case "getPrototypeOf":
        return V.join(this.callForeign(V.NOTHING, args), this.host("prototype"));
      case "assign":
        this.copy(argumentsFrom(args, 1), first, (name, value) => this.set(first, name, value));
        return first.kinds === 0 ? first : V.join(first, V.ANY_FOREIGN);
      case "keys":
        this.reflect(first);
        return this.newArray(V.ANY_STRING).value;
      case "values":
        return this.newArray(this.ownValues(first)).value;
      default:
        return this.newArray(this.newPair(V.ANY_STRING, this.ownValues(first))).value;
    }
  }

  /** Gives a new object the properties of another, as `{ ...source }` does. */
  protected spread(source: Value, target: Thing): void {
    this.copy(source, target.value, (key, value) => this.define(target, key, value, false));
  }

  /** Between the program's own objects a property keeps its name, whichever that comes to be. */
  private copy(source: Value, target: Value, put: (key: string, value: Value) => void): void {
    const objects = V.without(source, V.NULLISH | V.BOOLEAN | V.NUMERIC);
    const both = V.join(objects, V.without(target, V.NULLISH));
    if (!this.isAlwaysOwn(both, "object")) {
      this.reflect(target);
      put(ANY_KEY, this.ownValues(source));
      return;
    }
    this.act.reads |= ALL_PROPERTIES;
    probe(both);
    for (const thing of both.things) thing.isCopied = true;
    for (const thing of objects.things) {
      for (const [key, field] of [...thing.fields]) {
        const value = this.readField(field, thing.value);
        if (!V.isNothing(value)) put(key, value);
      }
    }
    // An accessor meets the copy at no site that we could rename with it.
    const hasAccessors = ({ fields }: Thing): boolean =>
      [...fields.values()].some(({ getters, setters }) => getters !== V.NOTHING || setters !== V.NOTHING);
    const meetsAccessor = target.things.some((thing) => this.lineage(thing).some(hasAccessors));
    if (meetsAccessor || both.things.some(({ reflected }) => reflected)) this.reflect(both);
  }

  /** The values of an object's own properties, whatever their keys. */
  private ownValues(object: Value): Value {
    this.reflect(object);
    let result = object.kinds & V.FOREIGN ? V.UNKNOWN : object.kinds & V.STRING ? V.ANY_STRING : V.NOTHING;
    for (const thing of object.things) {
      if (thing.kind === "host" || thing.escaped) result = V.join(result, V.UNKNOWN);
      for (const field of thing.fields.values()) result = V.join(result, this.readField(field, thing.value));
    }
    return result;
  }
}
