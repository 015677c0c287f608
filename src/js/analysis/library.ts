import type { Node } from "../syntax/tree.ts";
import { CLOCK, WORLD } from "./act.ts";
import { argumentAt, argumentsFrom } from "./calls.ts";
import { Collections } from "./collections.ts";
import { type Arguments, listOf, probe } from "./heap.ts";
import { hostMember } from "./host.ts";
import { mathValue } from "./math.ts";
import { Cell, type Thing } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";

const CONTEXTS = new Map([
  ["2d", "context2d"],
  ["webgl", "webgl"],
  ["webgl2", "webgl"],
]);

/** The flow analysis's models of the built-in functions that keep, call or look into their arguments. */
export abstract class Library extends Collections {
  /** What the program may hand to a timer in place of a function. */
  readonly timerCode = new Map<Node, Value>();

  protected callHost(name: string, self: Value, args: Arguments, used: boolean, isNew: boolean): Value {
    const [type, key] = name.includes(".") ? name.split(".") : ["", name];
    if (key === "now" || key === "Date") this.act.writes |= CLOCK;
    if (type === "array" && !isNew) return this.callArrayMethod(key, self, args, used);
    if ((type === "map" || type === "set") && !isNew) return this.callCollectionMethod(type, key, self, args);
    const member = hostMember(type, key);
    if (member?.type === "map" || member?.type === "set")
      return isNew
        ? this.newCollection(member.type, key.startsWith("Weak"), argumentAt(args, 0))
        : this.callForeign(self, args);
    if (key === "Promise" && isNew) return this.promise(argumentAt(args, 0));
    if (member?.type === "typed" && isNew) return this.typedArray(args);
    if (member && /^(?:audio|loader|media)$/.test(member.type)) {
      this.callForeign(self, args);
      return this.host(member.type);
    }
    const special = isNew && name !== "Array" ? undefined : this.callSpecial(type, key, self, args, used);
    if (special) return special;
    if (!member || isNew || member.type === "typed" || key === "Promise") return this.callForeign(self, args);
    this.coerce(argumentsFrom(args, 0));
    if (type === "string" || type === "number") this.coerce(self);
    if (key === "concat") for (const value of args.values) this.inspect(value);
    if (type !== "Math") this.mayThrow();
    if (/^(?:atob|btoa|repeat|toFixed|toPrecision|fromCodePoint)$/.test(key)) this.act.fails = true;
    if (member.role === "methods") {
      this.act.reads |= WORLD;
      this.act.writes |= WORLD;
    }
    const { text } = argumentAt(args, 0);
    const isText = V.isOnly(argumentAt(args, 0), V.STRING);
    if (member.type === "imageData") this.escape(argumentsFrom(args, 2));
    if (type === "Math") return mathValue(key, args.more ? undefined : args.values);
    if (key === "createElement")
      return isText && text === "canvas" ? this.host("canvas") : this.callForeign(self, args);
    if (key !== "getContext") return this.ofType(member.type);
    this.escape(argumentsFrom(args, 1));
    return this.contextFor(argumentAt(args, 0));
  }

  protected contextFor(kind: Value): Value {
    return this.ofType(`${(V.isOnly(kind, V.STRING) && CONTEXTS.get(kind.text ?? "")) || "object"}?`);
  }

  private callSpecial(
    type: string,
    key: string,
    self: Value,
    args: Arguments,
    used: boolean,
  ): Value | undefined {
    const [first, second] = [argumentAt(args, 0), argumentAt(args, 1)];
    switch (key) {
      case "setTimeout":
      case "setInterval":
      case "requestAnimationFrame": {
        const passed =
          key === "requestAnimationFrame"
            ? listOf(V.ofRange(0, 2 ** 53, V.FRACTION))
            : { ...args, values: args.values.slice(2) };
        const mayBeCode = first.kinds & V.STRING || first.things.some((thing) => !thing.isCallable);
        if (mayBeCode && key !== "requestAnimationFrame") this.timerCode.set(this.site, first);
        this.schedule(first, passed, "ignored");
        this.coerce(second);
        return this.changesWorld(V.ofRange(1, V.COUNTER_LIMIT));
      }
      case "addEventListener":
        this.listen(V.isOnly(first, V.STRING) ? first.text : undefined, second, false);
        return this.listenerChanged(first, args);
      case "removeEventListener":
        return this.listenerChanged(first, args);
      case "call":
        return this.call(self, first, { ...args, values: args.values.slice(1) }, used);
      case "apply": {
        if (!second.things.every((thing) => thing.kind === "array")) return this.callForeign(self, args);
        return this.call(self, first, { values: [], more: this.iterate(V.without(second, V.NULLISH)) }, used);
      }
      case "bind":
        return this.bind(self, args);
      case "hasOwnProperty":
        this.reflect(self);
        this.coerce(first);
        this.inspect(first);
        return V.ANY_BOOLEAN;
      case "isArray":
        probe(first);
        return V.ANY_BOOLEAN;
      case "Boolean":
        return V.ANY_BOOLEAN;
      case "String":
      case "Number":
        this.coerce(first);
        if (key === "String") this.inspect(first);
        return key === "String" ? V.ANY_STRING : V.ANY_NUMBER;
      case "split":
        return V.mayBeObject(V.join(first, second))
          ? this.callForeign(self, args)
          : this.newArray(V.ANY_STRING).value;
      case "Array":
        return this.sizedArray(args);
      case "from":
        this.escape(argumentsFrom(args, 2));
        this.inspectSignature(first, "length");
        return this.arrayFrom(first, second);
      default:
        if (type === "console") return this.log(args);
        return type === "Object" ? this.callObjectFunction(key, args) : undefined;
    }
  }

  private changesWorld(result: Value): Value {
    this.act.reads |= WORLD;
    this.act.writes |= WORLD;
    this.mayThrow();
    return result;
  }

  private listenerChanged(type: Value, args: Arguments): Value {
    this.coerce(type);
    this.escape(argumentsFrom(args, 2));
    if (V.mayBeObject(argumentsFrom(args, 2))) this.touchForeign();
    return this.changesWorld(V.ANY_UNDEFINED);
  }

  private log(args: Arguments): Value {
    const all = argumentsFrom(args, 0);
    if (V.mayBeObject(all)) this.callForeign(V.NOTHING, args);
    return this.changesWorld(V.ANY_UNDEFINED);
  }

  private bind(target: Value, args: Arguments): Value {
    const isPlain = ({ code, classNode, bound }: Thing): boolean =>
      bound ? args.values.length <= 1 : code !== undefined && !classNode;
    if (args.more || target.kinds & ~V.NULLISH || !target.things.every(isPlain))
      return V.objectsOf(this.callForeign(target, args));
    if (target.kinds !== 0) this.mayThrow();
    const leading = args.values.slice(1);
    const made = this.thingAt(this.site, "function", `bound to ${leading.length}`);
    made.bound ??= { targets: new Cell(), self: new Cell(), args: leading.map(() => new Cell()) };
    made.bound.self.add(argumentAt(args, 0));
    for (const [index, value] of leading.entries()) made.bound.args[index].add(value);
    for (const thing of target.things) if (!thing.bound) made.bound.targets.add(thing.value);
    // Binding a second time changes nothing.
    return target.things.map((thing) => (thing.bound ? thing : made).value).reduce(V.join, V.NOTHING);
  }

  /** The executor runs at once, with two functions that we can't see into, and what it throws is caught. */
  private promise(executor: Value): Value {
    this.tryDepth++;
    this.call(executor, V.ANY_UNDEFINED, listOf(V.ANY_FOREIGN, V.ANY_FOREIGN), false);
    this.tryDepth--;
    this.foreignCall();
    return V.ANY_FOREIGN;
  }

  private typedArray(args: Arguments): Value {
    const source = argumentAt(args, 0);
    if (V.mayBeObject(source)) this.coerce(this.iterate(V.objectsOf(source)));
    this.coerce(argumentsFrom(args, 1));
    this.mayThrow();
    return this.host("typed");
  }
}
