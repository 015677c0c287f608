import { ELEMENTS } from "./act.ts";
import { argumentAt, argumentsFrom } from "./calls.ts";
import { type Arguments, listOf, probe } from "./heap.ts";
import { Inspections } from "./inspections.ts";
import { INDEX, SOURCE, type Thing, VALUES } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";

const TAKES_THIS = /^(?:forEach|map|flatMap|filter|find\w*|some|every)$/;

/** The flow analysis's model of making arrays, and of their methods. */
export abstract class Arrays extends Inspections {
  protected newArray(elements: Value, role = "array"): Thing {
    const array = this.thingAt(this.site, "array", role);
    this.resize(array);
    array.field(INDEX).cell.add(elements);
    return array;
  }

  protected newPair(key: Value, value: Value): Value {
    return this.tupleAt(this.site, [key, value], "pair").value;
  }

  /** What the method `keys`, `values` or `entries` gives. */
  protected newIterator(source: Thing, method: string, keys: Value, values: Value): Value {
    const items = method === "entries" ? this.newPair(keys, values) : method === "keys" ? keys : values;
    const iterator = this.thingAt(this.site, "iterator");
    iterator.field(VALUES).cell.add(items);
    // Whoever can step the iterator sees how its source changes.
    iterator.field(SOURCE).cell.add(source.value);
    return iterator.value;
  }

  protected sizedArray(args: Arguments): Value {
    const isSize = args.values.length === 1 && !args.more && V.isOnly(args.values[0], V.NUMERIC);
    const array = this.newArray(isSize ? V.NOTHING : argumentsFrom(args, 0));
    this.resize(array, argumentAt(args, 0));
    array.gainHoles();
    this.mayThrow();
    return array.value;
  }

  protected arrayFrom(source: Value, mapper: Value): Value {
    probe(source);
    let items = V.NOTHING;
    for (const thing of source.things) {
      thing.watch(this.current);
      const isArrayLike = thing.kind === "object" && !this.mayHaveSymbols(thing);
      if (isArrayLike) this.coerce(this.get(thing.value, "length"));
      items = V.join(items, isArrayLike ? this.get(thing.value, INDEX) : this.iterate(thing.value));
    }
    items = V.join(items, this.iterate(V.primitivesOf(source)));
    const mapped = V.mayBeObject(mapper)
      ? this.call(mapper, V.UNKNOWN, listOf(items, V.ANY_COUNT), true)
      : V.NOTHING;
    return this.newArray(mapper.kinds & V.UNDEFINED ? V.join(items, mapped) : mapped).value;
  }

  /** Whether the value is always of this kind, and out of the reach of code that we can't see. */
  protected isAlwaysOwn({ kinds, things }: Value, kind: Thing["kind"]): boolean {
    for (const thing of things) thing.watch(this.current);
    return kinds === 0 && things.every((thing) => thing.kind === kind && !thing.escaped);
  }

  protected callArrayMethod(key: string, self: Value, args: Arguments, used: boolean): Value {
    const givesThis = TAKES_THIS.test(key) && (args.values.length > 1 || args.more);
    if (!this.isAlwaysOwn(self, "array") || givesThis) return this.callForeign(self, args);
    return self.things.map((array) => this.callOnArray(key, array, args, used)).reduce(V.join, V.NOTHING);
  }

  private callOnArray(key: string, array: Thing, args: Arguments, used: boolean): Value {
    const items = this.members(array, true);
    const first = argumentAt(args, 0);
    const change = (added: Value, resizes: boolean): void => {
      this.act.writes |= ELEMENTS;
      array.field(INDEX).cell.add(added);
      array.losePlaces();
      if (resizes) this.resize(array);
    };
    const copy = (elements: Value): Value => {
      const result = this.newArray(elements);
      result.field("length").cell.add(array.field("length").cell.read(this.current));
      if (array.mayHaveHoles) result.gainHoles();
      return result.value;
    };
    const position = V.ofRange(0, Math.max(array.field("length").cell.read(this.current).max, 0));
    const callBack = (item: Value, resultUsed: boolean): Value =>
      this.call(first, V.ANY_UNDEFINED, listOf(item, position, array.value), resultUsed);
    switch (key) {
      case "push":
      case "unshift":
        change(argumentsFrom(args, 0), true);
        return array.field("length").cell.value;
      case "pop":
      case "shift":
        change(V.NOTHING, true);
        array.shrink();
        return this.elements(array);
      case "splice":
        this.coerce(V.join(first, argumentAt(args, 1)));
        change(argumentsFrom(args, 2), true);
        array.shrink();
        return copy(items);
      case "fill":
        this.coerce(argumentsFrom(args, 1));
        change(first, false);
        return array.value;
      case "sort":
        this.compare(items, first);
        change(V.NOTHING, false);
        return array.value;
      case "toSorted":
        this.compare(items, first);
        return copy(items);
      case "reverse":
        change(V.NOTHING, false);
        return array.value;
      case "slice":
      case "toReversed":
        this.coerce(argumentsFrom(args, 0));
        return copy(items);
      case "concat":
        return this.concatenated(copy(items), V.join(array.value, argumentsFrom(args, 0)));
      case "flat":
        this.coerce(first);
        return this.newArray(this.flattened(items, V.isOnly(first, V.UNDEFINED) ? undefined : new Set()))
          .value;
      case "flatMap":
        return this.newArray(this.flattened(callBack(this.members(array, false), true))).value;
      case "keys":
      case "values":
      case "entries":
        return this.newIterator(array, key, position, items);
      case "at":
        this.coerce(first);
        return this.elements(array);
      case "join":
        this.coerce(V.join(first, items));
        this.inspect(items);
        return V.ANY_STRING;
      case "includes":
      case "indexOf":
      case "lastIndexOf":
        this.coerce(argumentsFrom(args, 1));
        return key === "includes" ? V.ANY_BOOLEAN : V.ANY_POSITION;
      case "forEach":
        callBack(this.members(array, false), false);
        return V.ANY_UNDEFINED;
      case "map": {
        const result = copy(callBack(this.members(array, false), used));
        // The callback may take away elements that it has yet to see.
        if (array.mayShrink) result.things[0].gainHoles();
        return result;
      }
      case "reduce":
      case "reduceRight":
        return this.reduce(array, args, position);
      default:
        callBack(key.startsWith("find") ? this.elements(array) : this.members(array, false), true);
        if (key === "filter") return copy(items);
        if (key.endsWith("Index")) return V.ANY_POSITION;
        return key.startsWith("find") ? this.elements(array) : V.ANY_BOOLEAN;
    }
  }

  private compare(items: Value, comparison: Value): void {
    if (comparison.kinds & V.UNDEFINED) this.coerce(items);
    if (!V.isOnly(comparison, V.UNDEFINED))
      this.coerce(this.call(comparison, V.ANY_UNDEFINED, listOf(items, items), true));
  }

  private concatenated(result: Value, added: Value): Value {
    const [array] = result.things;
    const { cell } = array.field(INDEX);
    cell.add(this.flattened(added));
    if (added.kinds & V.FOREIGN) array.gainHoles();
    for (const thing of added.things) {
      // A symbol can make `concat` spread an object, or take an array whole.
      const isOdd = thing.kind === "host" || this.mayHaveSymbols(thing);
      if (isOdd) cell.add(V.join(thing.value, this.get(thing.value, INDEX)));
      if (isOdd || thing.mayHaveHoles) array.gainHoles();
    }
    return result;
  }

  /** The value with its arrays opened. With `seen`, to any depth or none. */
  private flattened(value: Value, seen?: Set<Thing>): Value {
    probe(value);
    let result = V.primitivesOf(value);
    if (value.kinds & V.FOREIGN) result = V.join(result, this.get(V.ANY_FOREIGN, INDEX));
    for (const thing of value.things) {
      if (thing.kind !== "array" || seen) result = V.join(result, thing.value);
      if (thing.kind !== "array" || seen?.has(thing)) continue;
      const items = this.members(thing, false);
      result = V.join(result, seen ? this.flattened(items, seen.add(thing)) : items);
    }
    return result;
  }

  private reduce(array: Thing, args: Arguments, position: Value): Value {
    const total = this.thingAt(this.site, "object", "total").field(INDEX).cell;
    const items = this.members(array, false);
    total.add(args.values.length > 1 ? args.values[1] : V.join(items, argumentsFrom(args, 1)));
    this.mayThrow();
    total.add(
      this.call(
        argumentAt(args, 0),
        V.ANY_UNDEFINED,
        listOf(total.read(this.current), items, position, array.value),
        true,
      ),
    );
    return total.value;
  }
}
