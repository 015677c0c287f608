// The language's own built-ins, which have no WebIDL. One that isn't here may do anything.
import globals from "globals";
import { all, type Entry, MODELLED, words } from "./written.ts";

export const TYPED_ARRAYS =
  "Float32Array Float64Array Int8Array Int16Array Int32Array Uint8Array Uint8ClampedArray Uint16Array Uint32Array";

/** The methods that call back for each element. */
export const VISITS =
  "forEach map filter find findLast findIndex findLastIndex some every reduce reduceRight";

function classOf(instances: string, members: Entry = {}): Entry {
  return { "@parent": "function", prototype: `constant ${instances}.prototype`, ...members };
}

const named = (names: string): Entry =>
  Object.fromEntries(words(names).map((name) => [name, `constant ${name}`]));
const CLASSES = `Object Function Array String Number Boolean Symbol Map WeakMap Set WeakSet Promise Proxy Date RegExp
  ArrayBuffer DataView ${TYPED_ARRAYS}`;
const VIEWS = "Int8 Uint8 Int16 Uint16 Int32 Uint32 Float32 Float64";
const DATE_PARTS = "Date Day FullYear Hours Milliseconds Minutes Month Seconds Time TimezoneOffset";
const prefixed = (prefix: string, names: string): string => names.replace(/\w+/g, `${prefix}$&`);

export const LANGUAGE: Record<string, Entry> = {
  window: {
    "@parent": "Window",
    ...all(
      Object.keys(globals.es2015)
        .filter((name) => /^[A-Z]/.test(name))
        .join(" "),
      "constant foreign",
    ),
    ...all("NaN Infinity", "constant number"),
    undefined: "constant void",
    ...all("window self globalThis", "constant window"),
    ...named(`${CLASSES} Math JSON Reflect document`),
    parseInt: "pure number(primitive,number)",
    parseFloat: "pure number(primitive)",
    ...all("isNaN isFinite", "pure boolean(number)"),
    ...all("escape unescape", "pure string(string)"),
    ...all("encodeURI encodeURIComponent decodeURI decodeURIComponent", "checked string(string)"),
    eval: MODELLED,
  },
  Math: {
    ...Object.fromEntries(
      words("PI E LN2 LN10 LOG2E LOG10E SQRT2 SQRT1_2").map((name) => [name, `value ${Math[name as "PI"]}`]),
    ),
    ...all(
      `abs acos acosh asin asinh atan atan2 atanh cbrt ceil clz32 cos cosh exp expm1 floor fround hypot imul log log10
       log1p log2 max min pow random round sign sin sinh sqrt tan tanh trunc`,
      MODELLED,
    ),
  },
  JSON: all("parse stringify", MODELLED),
  Reflect: {
    ...all("get set has ownKeys deleteProperty defineProperty apply getPrototypeOf", MODELLED),
    "@named": MODELLED,
  },
  Object: classOf("object", {
    ...all(
      `keys values entries assign fromEntries create freeze seal preventExtensions defineProperty defineProperties
       getPrototypeOf setPrototypeOf getOwnPropertyNames hasOwn`,
      MODELLED,
    ),
    is: "pure boolean()",
    "@named": MODELLED,
  }),
  object: {
    ...all(
      "hasOwnProperty propertyIsEnumerable toString valueOf __defineGetter__ __defineSetter__",
      MODELLED,
    ),
    ...all("isPrototypeOf toLocaleString __lookupGetter__ __lookupSetter__", "constant foreign"),
    constructor: "constant Object",
  },
  Function: classOf("function", all("@new @call", MODELLED)),
  function: {
    ...all("call apply bind toString", MODELLED),
    name: "constant string",
    length: "constant count",
    ...all("arguments caller prototype", "constant any"),
    constructor: "constant Function",
  },
  Array: classOf("array", all("@new @call isArray from of", MODELLED)),
  array: {
    ...all(
      `push unshift pop shift splice fill copyWithin sort reverse slice concat at join toString includes indexOf
       lastIndexOf flat flatMap toSorted toReversed keys values entries ${VISITS}`,
      MODELLED,
    ),
    constructor: "constant Array",
  },
  String: classOf("string", {
    "@call": MODELLED,
    fromCharCode: "pure string(...number)",
    fromCodePoint: "checked string(...number)",
  }),
  string: {
    ...all("charAt slice substr substring", "pure string(number,number)"),
    ...all("toLowerCase toUpperCase trim trimStart trimEnd toString valueOf", "pure string()"),
    ...all("padStart padEnd", "pure string(number,string)"),
    ...all("indexOf lastIndexOf", "pure position(primitive,number)"),
    ...all("includes startsWith endsWith", "pure boolean(primitive,number)"),
    at: "pure string|void(number)",
    repeat: "checked string(number)",
    concat: "pure string(...string)",
    charCodeAt: "pure number(number)",
    codePointAt: "pure count|void(number)",
    localeCompare: "pure number(primitive,any,any)",
    ...all("split replace replaceAll match matchAll search", MODELLED),
    constructor: "constant String",
  },
  Number: classOf("number", {
    "@call": MODELLED,
    ...all("isInteger isSafeInteger isFinite isNaN", "pure boolean()"),
    ...all("parseInt parseFloat", "pure number(primitive,number)"),
    ...all(
      "EPSILON MAX_VALUE MIN_VALUE MAX_SAFE_INTEGER MIN_SAFE_INTEGER POSITIVE_INFINITY NEGATIVE_INFINITY NaN",
      "constant number",
    ),
  }),
  number: {
    ...all("toFixed toPrecision toExponential", "checked string(number)"),
    toString: "pure string(number)",
    toLocaleString: "checked string(any,any)",
    valueOf: "pure number()",
    constructor: "constant Number",
  },
  Boolean: classOf("boolean", { "@call": "pure boolean()" }),
  boolean: { toString: "pure string()", valueOf: "pure boolean()", constructor: "constant Boolean" },
  Symbol: classOf("symbol", {
    // Each call gives another.
    "@call": "quiet symbol(string)",
    for: "pure symbol(string)",
    ...all(
      "iterator asyncIterator hasInstance toPrimitive toStringTag isConcatSpreadable species",
      "constant symbol",
    ),
  }),
  symbol: {},
  Map: classOf("map", { "@new": MODELLED }),
  WeakMap: classOf("map", { "@new": MODELLED }),
  map: {
    ...all("get set has delete clear forEach keys values entries", MODELLED),
    size: "readonly count|void",
    constructor: "constant Map|WeakMap",
  },
  Set: classOf("set", { "@new": MODELLED }),
  WeakSet: classOf("set", { "@new": MODELLED }),
  set: {
    ...all("add has delete clear forEach keys values entries", MODELLED),
    size: "readonly count|void",
    constructor: "constant Set|WeakSet",
  },
  iterator: { next: MODELLED },
  Promise: classOf("promise", all("@new resolve reject all race allSettled any", MODELLED)),
  promise: { ...all("then catch finally", MODELLED), constructor: "constant Promise" },
  Proxy: { "@parent": "function", ...all("@new revocable", MODELLED) },
  Date: classOf("date", all("@new @call now", MODELLED)),
  date: {
    ...all(`${prefixed("get", DATE_PARTS)} valueOf`, "quiet number()"),
    ...all("toISOString toDateString toTimeString toUTCString toString", "quiet string()"),
  },
  RegExp: classOf("regexp", all("@new @call", "checked regexp(string,string)")),
  regexp: {
    test: "quiet boolean(string)",
    exec: MODELLED,
    lastIndex: "writable any",
    ...all("source flags", "constant string"),
  },
  ...Object.fromEntries(
    words(TYPED_ARRAYS).map((name) => [
      name,
      classOf("typed", { ...all("@new from of", MODELLED), BYTES_PER_ELEMENT: "constant count" }),
    ]),
  ),
  typed: {
    "@index": "writable number",
    ...all("length byteLength byteOffset", "readonly count"),
    buffer: "constant buffer",
    BYTES_PER_ELEMENT: "constant count",
    ...all("fill slice subarray copyWithin reverse", "quiet typed(number,number,number)"),
    ...all("indexOf lastIndexOf", "quiet position(void,number)"),
    includes: "quiet boolean(void,number)",
    at: "quiet number|void(number)",
    join: "quiet string(string)",
    ...all(`set sort ${VISITS}`, MODELLED),
  },
  ArrayBuffer: classOf("buffer", { "@new": "quiet buffer(number,any)" }),
  buffer: { byteLength: "readonly count", slice: "quiet buffer(number,number)" },
  DataView: classOf("view", { "@new": "quiet view(buffer,number,number)" }),
  view: {
    ...all(prefixed("get", VIEWS), "quiet number(number)"),
    ...all(prefixed("set", VIEWS), "quiet void(number,number)"),
    ...all("byteLength byteOffset", "readonly count"),
    buffer: "constant buffer",
  },
};
