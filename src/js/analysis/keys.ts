import { hasMember } from "./host/interfaces.ts";
import { isNumeral, madeOf, OUTSIDE, type Texts } from "./texts.ts";
import type { Thing } from "./thing.ts";
import * as V from "./value.ts";

/** Stands for every numeric key, and for `undefined` and the like, which an unsure index may be. */
export const INDEX = "\0index";
/** Stands for every symbol. */
export const SYMBOL_KEY = "\0symbol";
/** The field that holds what was put under a key that could be anything. */
export const ANY_KEY = "\0any";

/** What a built-in object holds is kept in fields that no program can name, so that it escapes with the object. */
export const KEYS = "\0 keys";
export const VALUES = "\0 values";
/** The open keys that an object has been given, for a listing to give back. */
export const OPEN_KEYS = "\0 open keys";
/** What an iterator goes over. */
export const SOURCE = "\0 source";
/** What a generator is sent, and what it returns. */
export const SENT = "\0 sent";
export const RETURNED = "\0 returned";

export const privateKey = (name: string): string => `\0 #${name}`;

/** Whether no computed key can be this one. */
export const isInternal = (key: string): boolean => key.startsWith("\0 ");

/** One name, or an open key: some string of these, or any other key. */
export type Key = string | Texts;

export const INDEX_KINDS = V.NUMERIC | V.NULLISH | V.BOOLEAN | V.BIGINT;

export function keyNamed(text: string): string {
  return isNumeral(text) || text.startsWith("\0") ? INDEX : text;
}

/** The keys that a value may stand for. */
export function keysOf(value: V.Value): Key[] {
  const { kinds, texts } = value;
  if (V.mayBeObject(value)) return [madeOf(texts.sources | (kinds & V.FOREIGN ? OUTSIDE : 0n))];
  if (!texts.exact) return [kinds === V.STRING ? texts : madeOf(texts.sources)];
  const names = new Set(texts.exact.map(keyNamed));
  // A key that has no value yet must not pass for one that could be anything.
  if (kinds & INDEX_KINDS || texts.numerals || kinds === 0) names.add(INDEX);
  if (kinds & V.SYMBOL) names.add(SYMBOL_KEY);
  return [...names];
}

/** The one key that a value stands for, or else `ANY_KEY`. */
export function keyOf(value: V.Value): string {
  const [key, other] = keysOf(value);
  return typeof key === "string" && other === undefined ? key : ANY_KEY;
}

/** Whether objects of this kind are known to have the member without the program's doing. */
export function isBuiltInKey({ kind }: Thing, key: string): boolean {
  return key in {} || kind === "iterator" || kind === "promise" || hasMember(kind, key);
}
