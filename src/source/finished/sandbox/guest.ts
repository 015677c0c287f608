// The scripts that make a new QuickJS realm look, to a decoder, like as much of a browser as decoders use.
// Any step beyond that is a fault, even if the decoder catches the error.
import { MAX_UNPACKED } from "../limits.ts";
import { GIVE } from "./contract.ts";

/** Bytes and all else cross the boundary as JSON, through the one function `ask`. */
const BOOTSTRAP_PAGE = `
const toText = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
const toBytes = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
const contents = new WeakMap();
const bytesOf = (part) =>
  contents.get(part) ?? (ArrayBuffer.isView(part) ? new Uint8Array(part.buffer, part.byteOffset, part.byteLength)
    : part instanceof ArrayBuffer ? new Uint8Array(part) : toBytes(ask("encode", String(part))));
const holding = (bytes, members) => {
  const holder = only("a body", { then: undefined, ...members });
  contents.set(holder, bytes);
  return holder;
};
const stream = (bytes, unread = [bytes]) => holding(bytes, {
  pipeThrough: ({ format }) => stream(toBytes(ask("inflate", format, toText(bytes)))),
  getReader: () => ({ read: async () => ({ done: !unread.length, value: unread.pop() }) }),
  async *[Symbol.asyncIterator]() { yield bytes },
});
const body = (bytes) => holding(bytes, {
  body: stream(bytes),
  stream: () => stream(bytes),
  slice: (start, end) => body(bytes.slice(start, end)),
  blob: async () => body(bytes),
  bytes: async () => bytes.slice(),
  arrayBuffer: async () => bytes.slice().buffer,
  text: async () => ask("decode", "utf-8", toText(bytes)),
});
Object.assign(globalThis, {
  TextDecoder: function (label = "utf-8") {
    return only("a TextDecoder", { decode: (bytes) => ask("decode", label, toText(bytesOf(bytes))) });
  },
  atob: (text) => ask("atob", String(text)),
  btoa: (text) => ask("btoa", String(text)),
});
const nodes = [];
let carrier;

function contextOf(canvas) {
  const draws = [];
  const pixel = (x, y) => {
    const draw = draws.findLast(({ image, left, top }) =>
      x >= left && x < left + image.width && y >= top && y < top + image.height);
    if (!draw || x < 0 || y < 0 || x >= canvas.width || y >= canvas.height) return "\\0\\0\\0\\0";
    return draw.image.pixels.substr(4 * ((y - draw.top) * draw.image.width + x - draw.left), 4);
  };
  const context = only("a context", {
    drawImage(image, left, top, ...rest) {
      if (rest.length > 0 || nodes.find((node) => node === image)?.tagName !== "IMG") fail("it draws more than its own image");
      draws.push({ image: ownImage(), left: +left, top: +top });
    },
    getImageData(left, top, width, height) {
      let pixels = "";
      for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) pixels += pixel(+left + x, +top + y);
      return { data: new Uint8ClampedArray(toBytes(pixels).buffer), width, height };
    },
  });
  if (expressions.has(canvas)) expressions.set(context, expressions.get(canvas) + '.getContext("2d")');
  return context;
}

let image;
function ownImage() {
  stage.readsFile = stage.readsPage = true;
  return image ??= ask("image");
}

function makeNode({ tag, id, href, data, children, isCarrier }) {
  const below = children.map(makeNode);
  const reading = (value) => (stage.readsPage = true, value);
  const members = {
    tagName: tag?.toUpperCase(),
    then: undefined,
    get data() { return reading(data) },
    get textContent() { return reading(data ?? below.map((child) => child.textContent).join("")) },
    get href() { return reading(href) },
    firstChild: below[0],
    lastChild: below.at(-1),
    [Symbol.toPrimitive]: () => href === undefined ? fail("it makes a string of a node") : reading(href),
  };
  const node = only("a node", members);
  const source = id && "document.getElementById(" + stringify(id) + ")";
  let context;
  for (const [side, usual] of [["width", 300], ["height", 150]]) {
    let size = usual;
    if (tag === "img") Object.defineProperty(members, side, { get: () => ownImage()[side] });
    if (tag === "canvas") Object.defineProperty(members, side, {
      get: () => size,
      set(value) {
        size = +value;
        if (source) stage.changes.push(source + "." + side + "=" + size);
      },
    });
  }
  if (tag === "canvas") members.getContext = () => context ??= contextOf(node);
  // The image is gone from the unpacked page.
  if (source && tag !== "img") expressions.set(node, source);
  if (id && !Object.hasOwn(globalThis, id)) globalThis[id] = node;
  if (isCarrier) carrier = node;
  nodes.push(node);
  return node;
}

if (root) {
  makeNode(root);
  const tagged = (name) => nodes.filter(({ tagName }) => tagName === name.toUpperCase());
  Object.assign(members, {
    body: tagged("body")[0],
    links: tagged("a"),
    close() {},
    open() {},
    getElementById: (id) => globalThis[id],
    querySelector: (name) => tagged(String(name))[0] ?? fail("it looks for " + name),
    createElement: (name) => String(name) === "canvas" ? makeNode({ tag: "canvas", children: [] }) : fail("it makes a " + name),
  });
  Object.assign(globalThis, {
    // A handler sees these of its document, and its parameter.
    write: members.write,
    close: members.close,
    event: only("an event", {}),
    performance: only("performance", { timing: only("its timing", { domContentLoadedEventEnd: 1 }) }),
    self: globalThis,
    window: globalThis,
    location: only("the location", { href: "#", [Symbol.toPrimitive]: () => "#" }),
    Function: function (...parts) {
      if (parts.length !== 1) fail("it makes a function with parameters");
      return () => launch("function")(parts[0]);
    },
    setTimeout: launch("timer"),
    Response: function (part) { return body(bytesOf(part)) },
    Blob: function (parts) { return body(toBytes(parts.map((part) => toText(bytesOf(part))).join(""))) },
    DecompressionStream: function (format) { return { format: String(format) } },
    async fetch(address) {
      const { bytes, isOwn } = ask("fetch", String(address));
      if (isOwn) stage.readsFile = stage.readsPage = true;
      return body(toBytes(bytes));
    },
  });
}`;

/** An expression for a function of `ask` and a page's root, which gives `run` and `report`. */
export const GUEST = `(askHost, rootAsJson) => {
const { stringify, parse } = JSON;
const root = parse(rootAsJson);
const evaluate = eval;
const RealFunction = Function;
const stage = { launched: [], changes: [], readsFile: false, readsPage: false };
const lexical = new Map();
const expressions = new WeakMap();

function fail(reason, missing) {
  if (!stage.fault) Object.assign(stage, { fault: reason, missing });
  throw new Error(reason);
}
function ask(...question) {
  const { answer, fault } = parse(askHost(stringify(question)));
  return fault ? fail(fault) : answer;
}
const only = (what, members) => new Proxy(members, {
  get: (_, key) => key in members || key === Symbol.unscopables ? members[key] : fail("it uses " + String(key) + " of " + what),
  set: (_, key, value) => Object.getOwnPropertyDescriptor(members, key)?.set ? Reflect.set(members, key, value) : fail("it sets " + String(key) + " of " + what),
});
const launch = (by) => (given) => {
  // A tagged template gives a list of one string.
  const text = by === "write" ? String(given) : given;
  if (typeof text !== "string") fail("what it runs is no string");
  if (text.length > ${MAX_UNPACKED}) ask("tooLarge");
  stage.launched.push({ by, text });
  stage.atLaunch ??= stringify(leftovers());
};
const scripts = new WeakSet();
const members = {
  write: (...parts) => launch("write")(parts.join("")),
  createElement(name) {
    if (String(name) !== "script") fail("it makes a " + name);
    const script = {};
    scripts.add(script);
    return script;
  },
  head: only("the head", {
    appendChild(script) {
      const { type, text, innerHTML = text, textContent = innerHTML, ...rest } = script;
      if (!scripts.has(script) || type !== "module" || Object.keys(rest).length > 0) fail("it adds to the head");
      launch("module")(textContent);
    },
  }),
};
Object.assign(globalThis, { eval: launch("eval"), ${GIVE}: launch("value"), document: only("the document", members) });
${GIVE}.keep = (name, value) => lexical.set(name, value);
delete globalThis.Date;
Math.random = () => fail("it uses Math.random");
${BOOTSTRAP_PAGE}

function expressionFor(value) {
  if (typeof value === "string") return stringify(value);
  if (typeof value === "bigint") return value + "n";
  if (Object.is(value, -0)) return "-0";
  if (Object(value) !== value) return typeof value === "symbol" ? null : String(value);
  if (value === Math) return "Math";
  if (!Array.isArray(value)) return expressions.get(value) ?? null;
  const isPlain = Object.keys(value).length === value.length && value.every((item) => Object(item) !== item);
  return isPlain ? "[" + value.map(expressionFor) + "]" : null;
}
const globalsOf = () => Object.getOwnPropertyNames(globalThis).map((name) => [name, globalThis[name]]);
const initial = new Map(globalsOf());
const leftovers = () =>
  [...globalsOf().filter(([name, value]) => !initial.has(name) || !Object.is(initial.get(name), value)), ...lexical]
    .map(([name, value]) => [name, expressionFor(value)]);

// What a decoder adds to a built-in would be lost with it.
const builtIns = [...initial.values()]
  .filter((value) => Object(value) === value && value !== globalThis)
  .flatMap((value) => [value, Object.getOwnPropertyDescriptor(value, "prototype")?.value ?? {}]);
const builtInMembers = () => builtIns.flatMap((owner) =>
  Reflect.ownKeys(owner).map((key) => Object.getOwnPropertyDescriptor(owner, key).value));
const initialMembers = builtInMembers();

Object.setPrototypeOf(globalThis, new Proxy({}, {
  has: () => true,
  get: (_, name) => fail("it uses " + String(name), String(name)),
}));

let isFirst = true;
return {
  run(codeAsJson) {
    Object.assign(stage, { launched: [], atLaunch: undefined });
    const code = parse(codeAsJson);
    try {
      if (isFirst && carrier && carrier.tagName !== "SCRIPT") RealFunction(code).call(carrier);
      else evaluate(code);
    } catch (error) {
      stage.fault ??= String(error);
    }
    isFirst = false;
  },
  report() {
    const left = leftovers();
    const now = builtInMembers();
    if (now.length !== initialMembers.length || now.some((value, at) => !Object.is(value, initialMembers[at])))
      stage.fault ??= "it changes a built-in";
    if (root && stage.atLaunch && stage.atLaunch !== stringify(left)) stage.fault ??= "it goes on after its launch";
    return stringify({ ...stage, atLaunch: undefined, leftovers: left });
  },
};
}`;
