import { NO_ACT } from "../../analysis/act.ts";
import { numberOf } from "../../analysis/queries.ts";
import * as V from "../../analysis/value.ts";
import * as make from "../../syntax/make.ts";
import type * as T from "../../syntax/tree.ts";
import { operation } from "../edits.ts";

/** A way to write a sequence of whole numbers. */
export interface Carrier {
  kind: "list" | "digits" | "characters" | "bits";
  /** What it can hold. A list holds anything. */
  range?: [least: number, most: number];
  store(items: T.Literal[], at: number): T.Expression;
  pick(stored: T.Expression, index: T.Expression, at: number): T.Expression;
  /** Makes the number of an item that iterating gives. Missing where there is no iterating. */
  open?(item: T.Expression): T.Expression;
}

/** How many bits `>>` leaves as they are. */
const BITS = 31;

export function method(
  object: T.Expression,
  name: string,
  args: T.Expression[],
  holds: V.Value | undefined,
): T.Call {
  const callee = { ...make.member(object, make.literal(name, object.at), "call"), act: NO_ACT };
  return { ...make.call(callee, args, object.at), holds, act: NO_ACT };
}

const indexed: Carrier["pick"] = (stored, index, at) => ({
  ...make.member(stored, index, "read"),
  at,
  act: NO_ACT,
});
const rawsOf = (items: T.Literal[]): number[] => items.map(({ value }) => Number(value));

export const list: Carrier = {
  kind: "list",
  store: (items, at) => ({ type: "Array", at, items, act: NO_ACT }),
  pick: indexed,
  open: (item) => item,
};

/** What it gives is a string, until something converts it. */
export const digits: Carrier = {
  kind: "digits",
  range: [0, 9],
  store: (items, at) => make.literal(rawsOf(items).join(""), at),
  pick: indexed,
  open: (item) => item,
};

function characters(least: number, most: number): Carrier {
  return {
    kind: "characters",
    range: [least, most],
    store: (items, at) => make.literal(String.fromCharCode(...rawsOf(items)), at),
    pick: (stored, index) => method(stored, "charCodeAt", [index], V.ANY_NUMBER),
    open: (item) => method(item, "charCodeAt", [], V.ANY_NUMBER),
  };
}

function bits(width: number): Carrier {
  const mask = 2 ** width - 1;
  return {
    kind: "bits",
    range: [0, mask],
    store: (items, at) =>
      make.literal(
        rawsOf(items).reduceRight((sum, raw) => sum * 2 ** width + raw, 0),
        at,
      ),
    pick(stored, index, at) {
      const place = numberOf(index);
      const times = (): T.Expression =>
        width === 1 ? index : operation("*", index, make.literal(width, at), at);
      const shift = place === undefined ? times() : make.literal(place * width, at);
      return operation(
        "&",
        place === 0 ? stored : operation(">>", stored, shift, at),
        make.literal(mask, at),
        at,
      );
    },
  };
}

/**
 * The carriers for a sequence of this length, in groups of which only the first that fits is worth a try.
 * Letters and punctuation that the text has anyway are cheapest to pack; control characters may save an offset.
 */
export function carriersFor(count: number): Carrier[][] {
  const widths = Array.from({ length: Math.min(Math.floor(BITS / count), 8) }, (_, index) => index + 1);
  return [
    [digits],
    [list],
    [characters(97, 122), characters(40, 126), characters(32, 126)],
    [characters(40, 126)],
    [characters(1, 127)],
    widths.map(bits),
  ];
}
