/**
 * The members of the built-in types. The browser's are generated from WebIDL, and `language.ts` and `corrections.ts`
 * are laid over them. A member is written as a role and a type, as in `writable number` or `loud void(string,...any)`.
 * A `?` in front means that some browser lacks it.
 *
 * A type is a list of alternatives, joined by `|`. Each is one of
 * - `void`, `null`, `boolean`, `number`, `unsigned` (32 bits), `count` (below 2^31), `position` (that, or -1), `string`,
 *   `symbol`, `foreign` (an object that no model knows) and `any`;
 * - a string that is parsed: `markup`, `code` or an element's `id`;
 * - `primitive`, for a value that is converted to one and no more;
 * - `data`, which is read to any depth and not kept, and `handler`, an event's;
 * - the name of another type, of its prototype or of one of its functions;
 * - `list:`, `promise:` or `record:` before an alternative, or `keys:` or `call:` before a dictionary or a callback.
 *
 * The keys `@parent`, `@new`, `@call`, `@index` and `@named` say what a type inherits, makes and has under other keys.
 */
import { INTERFACES, OTHER_NAMES } from "../../generated/interfaces.ts";
import { CORRECTIONS, PARSES_STRINGS, POWERS, QUIET, UNCHANGING } from "./corrections.ts";
import { LANGUAGE } from "./language.ts";

export type Type = readonly string[];

export interface Member {
  /** The type that defines it and its key, joined by a dot. */
  readonly name: string;
  readonly owner: string;
  readonly key: string;
  /**
   * A `value` is a known number, and a `constant` never changes. A `pure` function depends only on its arguments, and a
   * `checked` one is pure but likely to throw. A `quiet` one reads or changes the page, and a `loud` one may also run
   * the program's listeners.
   */
  readonly role: "value" | "constant" | "readonly" | "writable" | "pure" | "checked" | "quiet" | "loud";
  readonly isOptional: boolean;
  /** Using it runs none of the program's code, other than to convert a value. */
  readonly isQuiet: boolean;
  /** Of its value, or of a function's result. */
  readonly type: Type;
  /** What an attribute takes. */
  readonly takes: Type;
  /** Only a function has these. */
  readonly params: readonly Type[] | undefined;
  /** The last parameter repeats. */
  readonly repeats: boolean;
}

/** What an object of some type may have under a key: it may be of any type that is derived from that. */
export interface Members {
  readonly all: readonly Member[];
  readonly isCertain: boolean;
}

const LAYERS = [CORRECTIONS, LANGUAGE, INTERFACES];

/** What a browser may have without any specification or data saying so. */
const VENDOR_KEY = /^(?:webkit|moz|ms|o)[A-Z]/;
const HANDLER_KEY = /^on[a-z]{3,}$/;

function memoised<Result>(
  make: (type: string, key: string) => Result,
): (type: string, key?: string) => Result {
  const known = new Map<string, Map<string, Result>>();
  return (type, key = "") => {
    let results = known.get(type);
    if (!results) {
      results = new Map();
      known.set(type, results);
    }
    const result = results.get(key);
    if (result !== undefined || results.has(key)) return result as Result;
    results.set(key, make(type, key));
    return results.get(key) as Result;
  };
}

const entryOf = memoised(
  (type) =>
    new Map(
      LAYERS.toReversed().flatMap((layer) => (Object.hasOwn(layer, type) ? Object.entries(layer[type]) : [])),
    ),
);

/** The type, and those that it inherits from. */
const ancestryOf: (type: string) => string[] = memoised((type) => {
  const parent = entryOf(type).get("@parent");
  return parent ? [type, ...ancestryOf(parent)] : [type];
});

export function isSubtype(type: string, of: string): boolean {
  return ancestryOf(type).includes(of);
}

export function areRelated(one: string, other: string): boolean {
  return isSubtype(one, other) || isSubtype(other, one);
}

const descendantsOf: (type: string) => string[] = memoised((type) =>
  // Every class of the host's is a function, but the program's functions are none of them.
  type === "function" || type.includes(":")
    ? []
    : childrenOf(type).flatMap((child) => [child, ...descendantsOf(child)]),
);

let children: Map<string, string[]> | undefined;

function childrenOf(type: string): string[] {
  if (!children) {
    children = new Map();
    for (const [child, { "@parent": parent }] of LAYERS.flatMap((layer) => Object.entries(layer)))
      if (parent && parent !== "function") children.set(parent, [...(children.get(parent) ?? []), child]);
  }
  return children.get(type) ?? [];
}

function parse(owner: string, key: string, written: string): Member {
  const [, mark, given, type, params] = /^(\??)(\w+) ([^(]*)(?:\((.*)\))?$/.exec(written) as RegExpExecArray;
  const name = `${owner}.${key}`;
  const isQuiet = QUIET.has(name) || QUIET.has(owner) || isSubtype(owner, "AudioNode");
  const role = UNCHANGING.has(name) ? "constant" : given === "loud" && isQuiet ? "quiet" : given;
  const input = (atoms: string): Type =>
    atoms.split("|").map((atom) => (atom === "string" && PARSES_STRINGS.test(name) ? "primitive" : atom));
  return {
    name,
    owner,
    key,
    role: role as Member["role"],
    isOptional: mark === "?",
    isQuiet,
    type: type.split("|"),
    takes: input(type),
    params: params?.split(",").flatMap((param) => (param ? [input(param.replace("...", ""))] : [])),
    repeats: params?.includes("...") ?? false,
  };
}

const ownMember = memoised((type, key): Member | undefined => {
  const written = key === "@parent" ? undefined : entryOf(type).get(key);
  return written === undefined ? undefined : parse(type, key, written);
});

/** The member that the type defines or inherits. */
export const memberOf: (type: string, key: string) => Member | undefined = memoised((type, key) => {
  const owner = ancestryOf(type).find((ancestor) => entryOf(ancestor).has(key));
  return owner === undefined ? undefined : ownMember(owner, key);
});

export const membersOf: (type: string, key: string) => Members = memoised((type, key) => {
  const own = memberOf(type, key);
  const derived = descendantsOf(type).flatMap(
    (other) => (entryOf(other).has(key) && ownMember(other, key)) || [],
  );
  const all = own ? [own, ...derived] : derived;
  if (all.length === 0 && isBrowsers(type)) {
    if (HANDLER_KEY.test(key) && isSubtype(type, "EventTarget"))
      all.push(parse(type, key, "?writable handler"));
    else if (VENDOR_KEY.test(key) && !isStyle(type)) all.push(parse(type, key, "?writable any"));
  }
  return { all, isCertain: own?.isOptional === false };
});

const isStyle = (type: string): boolean => isSubtype(type, "CSSStyleDeclaration");

/** Whether it is an `on…` property. */
export const isHandler = (member: Member | undefined): boolean => member?.type[0] === "handler";

export function hasMember(type: string, key: string): boolean {
  return membersOf(type, key).all.length > 0;
}

/** The keys of all that an object of the type may have. */
export const keysOfType: (type: string) => string[] = memoised((type) => {
  const types = [...ancestryOf(type), ...descendantsOf(type)];
  return [...new Set(types.flatMap((one) => [...entryOf(one).keys()]))].filter((key) => key[0] !== "@");
});

export function isBrowsers(type: string): boolean {
  return !Object.hasOwn(LANGUAGE, type) || type === "window";
}

let everyKey: Set<string> | undefined;

export function hostKeys(): ReadonlySet<string> {
  everyKey ??= new Set([
    ...OTHER_NAMES,
    ...LAYERS.flatMap((layer) => Object.values(layer).flatMap((entry) => Object.keys(entry))),
  ]);
  return everyKey;
}

/** Whether the language or any browser has a member of this name, on anything. */
export function isHostKey(key: string): boolean {
  return hostKeys().has(key) || HANDLER_KEY.test(key) || VENDOR_KEY.test(key);
}

let powers: Map<string, Member[]> | undefined;

/**
 * The members of this name that do more than the analysis grants an unknown object: they run text as code, give the
 * window, fire events or catch errors. Those of the window and of classes count only once their owner has escaped.
 */
export function powersNamed(key: string): Member[] {
  if (!powers) {
    const found = new Set(POWERS);
    for (const [type, entry] of LAYERS.flatMap((layer) => Object.entries(layer))) {
      if (/^(?:typeof |keys:|call:|[wW]indow$)/.test(type)) continue;
      for (const name in entry)
        if (/\b(?:markup|code|id)\b|^[^(]*\bWindow\b/.test(entry[name])) found.add(`${type}.${name}`);
    }
    powers = new Map();
    for (const [owner, name] of [...found].map((path) => path.split(".")))
      powers.set(name, [...(powers.get(name) ?? []), ownMember(owner, name) as Member]);
  }
  return powers.get(key) ?? [];
}
