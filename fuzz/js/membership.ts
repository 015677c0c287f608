import { mayBe } from "../../src/js/analysis/texts.ts";
import type { Thing } from "../../src/js/analysis/thing.ts";
import * as V from "../../src/js/analysis/value.ts";
import type { Primitive } from "../../src/js/syntax/tree.ts";

/** Stands for any object that the program didn't make, or that has escaped. */
const OUTSIDER = "outsider";

type Origin = Thing | typeof OUTSIDER;

/** Tells whether the values of one run lie within their facts. */
export class Membership {
  /** The things that each object may belong to. Every fact that it meets narrows them, and one has to remain. */
  private readonly origins = new WeakMap<object, Origin[]>();

  /** The object has just been made by a literal with this fact. */
  tag(object: object, { things }: V.Value): void {
    this.origins.set(object, [...things]);
  }

  allows(fact: V.Value, value: unknown): boolean {
    if (typeof value === "symbol") return (fact.kinds & V.SYMBOL) !== 0;
    if (Object(value) !== value) return allowsPrimitive(fact, value as Primitive);
    const object = value as object;
    const things = fact.things.filter(({ isCallable }) => isCallable === (typeof object === "function"));
    const isForeign = (fact.kinds & V.FOREIGN) !== 0;
    const known = this.origins.get(object) ?? [...things.filter(({ kind }) => kind !== "host"), OUTSIDER];
    const left = known.filter((origin) =>
      origin === OUTSIDER
        ? isForeign || things.some(({ kind, escaped }) => kind === "host" || escaped)
        : things.includes(origin) || (isForeign && origin.escaped),
    );
    if (left.length > 0) this.origins.set(object, left);
    return left.length > 0;
  }

  describe(value: unknown): string {
    if (typeof value === "string") return JSON.stringify(value);
    if (Object(value) !== value) return Object.is(value, -0) ? "-0" : String(value);
    const origins = this.origins.get(value as object)?.map(describeOrigin) ?? ["not seen before"];
    return `${typeof value === "function" ? "a function" : "an object"} (${origins.join(" or ")})`;
  }
}

function allowsPrimitive(fact: V.Value, value: Primitive): boolean {
  const { kinds, min, max } = V.ofConstant(value);
  if ((kinds & ~fact.kinds) !== 0) return false;
  if (typeof value === "string") return mayBe(fact.texts, value);
  return !(kinds & V.NUMBER) || (min >= fact.min && max <= fact.max);
}

function describeOrigin(origin: Origin): string {
  if (origin === OUTSIDER) return origin;
  return origin.hostName || `${origin.escaped ? "escaped " : ""}${origin.kind} #${origin.id}`;
}

export function describeFact({ kinds, things, min, max, texts }: V.Value): string {
  const { exact, numerals, start, end } = texts;
  const names: [number, string][] = [
    [V.UNDEFINED, "undefined"],
    [V.NULL, "null"],
    [V.TRUE, "true"],
    [V.FALSE, "false"],
    [V.NUMBER, `${kinds & V.FRACTION ? "numbers" : "integers"} from ${min} to ${max}`],
    [V.NAN, "NaN"],
    [V.MINUS_ZERO, "-0"],
    [V.STRING, `${JSON.stringify(exact ?? `${start}…${end}`)}${numerals ? " or numerals" : ""}`],
    [V.BIGINT, "bigints"],
    [V.SYMBOL, "symbols"],
    [V.FOREIGN, "foreign objects"],
  ];
  const parts = [
    ...names.flatMap(([kind, name]) => (kinds & kind ? name : [])),
    ...things.map(describeOrigin),
  ];
  return parts.join(", ") || "nothing";
}
