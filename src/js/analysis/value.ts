import type { Primitive } from "../syntax/tree.ts";
import { ANY_TEXT, exactly, joinTexts, mayBeEmpty, NO_TEXTS, soleText, type Texts } from "./texts.ts";
import type { Thing } from "./thing.ts";

export const UNDEFINED = 1;
export const NULL = 2;
export const TRUE = 4;
export const FALSE = 8;
/** Any number in the value's range. */
export const NUMBER = 16;
export const NAN = 32;
/** Qualifies NUMBER: it may have a fraction. */
export const FRACTION = 64;
/** Qualifies NUMBER: a zero may be negative. */
export const MINUS_ZERO = 128;
export const STRING = 256;
export const BIGINT = 512;
export const SYMBOL = 1024;
/** An object that the program didn't make, or one that has escaped. */
export const FOREIGN = 2048;

export const NULLISH = UNDEFINED | NULL;
export const BOOLEAN = TRUE | FALSE;
export const NUMERIC = NUMBER | NAN | FRACTION | MINUS_ZERO;

/** How far a counter is assumed to get. */
export const COUNTER_LIMIT = 2 ** 31 - 2;

/** A set of JavaScript values that holds all that an expression may evaluate to. */
export interface Value {
  readonly kinds: number;
  /** The objects that the analysis follows, in the order of their ids. */
  readonly things: readonly Thing[];
  readonly min: number;
  readonly max: number;
  readonly texts: Texts;
  /** A bit for each place that may have made the string, where a `Tracer` follows them. */
  readonly makers: bigint;
}

/** Stands for every maker of strings that isn't followed. */
export const UNSEEN_MAKER = 1n;

const NO_THINGS: readonly Thing[] = [];

function value(
  kinds: number,
  things: readonly Thing[],
  min: number,
  max: number,
  texts = NO_TEXTS,
  makers = kinds & STRING ? UNSEEN_MAKER : 0n,
): Value {
  return { kinds, things, min, max, texts, makers };
}

export function ofKinds(kinds: number): Value {
  const bound = kinds & NUMBER ? Infinity : -Infinity;
  return value(kinds, NO_THINGS, -bound, bound, kinds & STRING ? ANY_TEXT : NO_TEXTS);
}

export function ofTexts(texts: Texts): Value {
  return texts === NO_TEXTS ? NOTHING : value(STRING, NO_THINGS, Infinity, -Infinity, texts);
}

export function ofRange(min: number, max: number, qualifiers = 0): Value {
  return value(NUMBER | qualifiers, NO_THINGS, min, max);
}

export function ofThing(thing: Thing): Value {
  return value(0, [thing], Infinity, -Infinity);
}

export const NOTHING = ofKinds(0);
export const UNKNOWN = ofKinds(2 * FOREIGN - 1);
export const ANY_UNDEFINED = ofKinds(UNDEFINED);
export const ANY_BOOLEAN = ofKinds(BOOLEAN);
export const ANY_NUMBER = ofKinds(NUMERIC);
export const ANY_STRING = ofKinds(STRING);
export const ANY_FOREIGN = ofKinds(FOREIGN);
export const ANY_COUNT = ofRange(0, COUNTER_LIMIT);
export const ANY_POSITION = ofRange(-1, 2 ** 32 - 2);

export function ofConstant(constant: Primitive): Value {
  switch (typeof constant) {
    case "number":
      if (Number.isNaN(constant)) return ofKinds(NAN);
      if (Object.is(constant, -0)) return ofRange(0, 0, MINUS_ZERO);
      return ofRange(constant, constant, Math.floor(constant) === constant ? 0 : FRACTION);
    case "string":
      return ofTexts(exactly([constant]));
    case "boolean":
      return ofKinds(constant ? TRUE : FALSE);
    case "bigint":
      return ofKinds(BIGINT);
    default:
      return constant === null ? ofKinds(NULL) : ANY_UNDEFINED;
  }
}

/** The one primitive that it can be, boxed since that may be `undefined`. */
export function constantOf({ kinds, things, min, max, texts }: Value): { value: Primitive } | undefined {
  if (things.length > 0) return undefined;
  switch (kinds) {
    case NUMBER:
    case NUMBER | FRACTION:
      return min === max ? { value: min } : undefined;
    case STRING: {
      const text = soleText(texts);
      return text === undefined ? undefined : { value: text };
    }
    case UNDEFINED:
      return { value: undefined };
    case NULL:
      return { value: null };
    case TRUE:
    case FALSE:
      return { value: kinds === TRUE };
    default:
      return undefined;
  }
}

function hasAll(all: readonly Thing[], some: readonly Thing[]): boolean {
  let found = 0;
  for (let index = 0; index < all.length && found < some.length && all[index].id <= some[found].id; index++)
    if (all[index] === some[found]) found++;
  return found === some.length;
}

function joinThings(first: readonly Thing[], second: readonly Thing[]): readonly Thing[] {
  if (second.length === 0 || first === second) return first;
  if (first.length === 0) return second;
  if (hasAll(first, second)) return first;
  const merged: Thing[] = [];
  let index = 0;
  for (const thing of second) {
    while (index < first.length && first[index].id < thing.id) merged.push(first[index++]);
    if (first[index] !== thing) merged.push(thing);
  }
  return merged.concat(first.slice(index));
}

/** The union, which is `first` itself if `second` adds nothing. */
export function join(first: Value, second: Value): Value {
  if (first === second || second === NOTHING) return first;
  if (first === NOTHING) return second;
  const kinds = first.kinds | second.kinds;
  const things = joinThings(first.things, second.things);
  const min = Math.min(first.min, second.min);
  const max = Math.max(first.max, second.max);
  const texts = joinTexts(first.texts, second.texts);
  const isSame = kinds === first.kinds && things === first.things && min === first.min && max === first.max;
  const addsNoMaker = second.makers === first.makers || second.makers === 0n;
  const makers = addsNoMaker ? first.makers : first.makers | second.makers;
  return isSame && texts === first.texts && makers === first.makers
    ? first
    : value(kinds, things, min, max, texts, makers);
}

const LADDER = [0, 1, 256, 65536, COUNTER_LIMIT, Infinity];

/** Rounds outwards each bound that has moved, so that a range can't creep for ever. */
export function widen(before: Value, after: Value): Value {
  const rung = (bound: number): number => LADDER.find((step) => step >= bound) ?? Infinity;
  const min = after.min < before.min ? 0 - rung(-after.min) : after.min;
  const max = after.max > before.max ? rung(after.max) : after.max;
  return value(after.kinds, after.things, min, max, after.texts, after.makers);
}

export function withRange(from: Value, min: number, max: number): Value {
  return value(from.kinds, from.things, min, max, from.texts, from.makers);
}

export function without(from: Value, kinds: number): Value {
  if ((from.kinds & kinds) === 0) return from;
  const keepsNumbers = (from.kinds & ~kinds & NUMBER) !== 0;
  const [min, max] = keepsNumbers ? [from.min, from.max] : [Infinity, -Infinity];
  if (kinds & STRING) return value(from.kinds & ~kinds, from.things, min, max);
  return value(from.kinds & ~kinds, from.things, min, max, from.texts, from.makers);
}

export function withThings(from: Value, things: readonly Thing[]): Value {
  return value(from.kinds, things, from.min, from.max, from.texts, from.makers);
}

export function withMakers(from: Value, makers: bigint): Value {
  return value(from.kinds, from.things, from.min, from.max, from.texts, makers);
}

export function withTexts(from: Value, texts: Texts): Value {
  return texts === from.texts ? from : value(from.kinds, from.things, from.min, from.max, texts);
}

/** All but the objects that the analysis follows. */
export function primitivesOf(from: Value): Value {
  return from.things.length === 0 ? from : withThings(from, NO_THINGS);
}

export function joinAll<Item>(items: Iterable<Item>, valueFor: (item: Item) => Value): Value {
  let result = NOTHING;
  for (const item of items) result = join(result, valueFor(item));
  return result;
}

export function objectsOf(from: Value): Value {
  return without(from, ~FOREIGN);
}

export function isNothing(subject: Value): boolean {
  return subject.kinds === 0 && subject.things.length === 0;
}

/** Whether it is always a primitive of these kinds. */
export function isOnly(subject: Value, kinds: number): boolean {
  return subject.things.length === 0 && subject.kinds !== 0 && (subject.kinds & ~kinds) === 0;
}

export function mayBeObject(subject: Value): boolean {
  return subject.things.length > 0 || (subject.kinds & FOREIGN) !== 0;
}

export function mayBeTruthy(subject: Value): boolean {
  const { kinds, min, max, texts } = subject;
  if (mayBeObject(subject) || kinds & (TRUE | BIGINT | SYMBOL)) return true;
  return (
    ((kinds & NUMBER) !== 0 && (min !== 0 || max !== 0)) || ((kinds & STRING) !== 0 && soleText(texts) !== "")
  );
}

export function mayBeFalsy({ kinds, min, max, texts }: Value): boolean {
  // FOREIGN is here for `document.all`.
  if (kinds & (NULLISH | FALSE | NAN | BIGINT | FOREIGN)) return true;
  return ((kinds & NUMBER) !== 0 && min <= 0 && max >= 0) || mayBeEmpty(texts);
}

export function truthyPart(from: Value): Value {
  return mayBeTruthy(from) ? without(from, NULLISH | FALSE | NAN) : NOTHING;
}

export function falsyPart(from: Value): Value {
  let result = ofKinds(from.kinds & (NULLISH | FALSE | NAN | BIGINT | FOREIGN));
  if (from.kinds & NUMBER && from.min <= 0 && from.max >= 0)
    result = join(result, ofRange(0, 0, from.kinds & MINUS_ZERO));
  return mayBeEmpty(from.texts) ? join(result, ofConstant("")) : result;
}

/** Whether it always passes or always fails a test, if so. */
export function truthOf(subject: Value): boolean | undefined {
  const truthy = mayBeTruthy(subject);
  return truthy === mayBeFalsy(subject) ? undefined : truthy;
}

export function mayBeCallable({ kinds, things }: Value): boolean {
  return (kinds & FOREIGN) !== 0 || things.some(({ isCallable }) => isCallable);
}

/** The part that a call could succeed on. */
export function callablesOf(from: Value): Value {
  return withThings(
    objectsOf(from),
    from.things.filter(({ isCallable }) => isCallable),
  );
}

/** A whole number that 32-bit operators leave as it is. */
export function isInt32(subject: Value): boolean {
  return isOnly(subject, NUMBER) && subject.min >= -(2 ** 31) && subject.max < 2 ** 31;
}
