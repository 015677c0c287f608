// The browser's functions whose signatures don't tell enough.
import { ELEMENT_TYPES } from "../../generated/interfaces.ts";
import { CLOCK, WORLD } from "../act.ts";
import { additionsFor } from "../solver/additions.ts";
import { argumentAt, argumentsFrom, listOf, skipping } from "../solver/arguments.ts";
import { coerce, textOf } from "../solver/coercion.ts";
import { letEscape } from "../solver/escape.ts";
import { listen, schedule } from "../solver/events.ts";
import type { Sink } from "../solver/findings.ts";
import { reflect } from "../solver/heap.ts";
import { hostOf } from "../solver/hosts.ts";
import { readDeeply } from "../solver/listing.ts";
import { bySignature, convert } from "../solver/signatures.ts";
import type { Invocation, Model, Models, Solver, World } from "../solver/solver.ts";
import { ANY_TEXT, soleText, type Texts } from "../texts.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { forKeys } from "./table.ts";

const TIMER_ID = V.ofRange(1, V.COUNTER_LIMIT);

const CONTEXTS = new Map([
  ["2d", "CanvasRenderingContext2D"],
  ["webgl", "WebGLRenderingContext"],
  ["experimental-webgl", "WebGLRenderingContext"],
  ["webgl2", "WebGL2RenderingContext"],
]);

/** Does what its signature says, and lets this happen anywhere. */
function allowing(fact: keyof World): Model {
  return (solver, call) => {
    solver.raise(fact);
    return bySignature(solver, call);
  };
}

/** Does what its signature says, and gives an address with this scheme. */
function givingAddress(start: string): Model {
  return (solver, call) => V.withTexts(bySignature(solver, call), { ...ANY_TEXT, start });
}

/** The names that a string may be, in small letters, as far as the program spells them out. */
function namesIn(solver: Solver, texts: Texts): string[] {
  return (texts.exact ?? solver.sources.spelledBy(texts, solver.reader)).map((name) => name.toLowerCase());
}

/** The strings that an argument may be. A tag is given an array of one, which makes the same string. */
function nameIn(solver: Solver, value: Value): Texts {
  const texts = textOf(solver, value);
  const { site } = solver;
  const isOfTag = site.type === "Template" && site.parts.length === 0 && solver.callees.length === 1;
  return isOfTag && !site.texts[0].includes("\\") ? solver.sources.literal(site.texts[0]).texts : texts;
}

export const PAGE: Models = {
  ...forKeys("Window", "setTimeout setInterval", (solver, { args }) => {
    const handler = argumentAt(args, 0);
    const code = V.withThings(
      V.without(handler, ~V.STRING),
      handler.things.filter(({ isCallable }) => !isCallable),
    );
    if (!V.isNothing(code)) solver.sink("code", textOf(solver, code));
    schedule(solver, handler, hostOf(solver, "window"), skipping(args, 2));
    coerce(solver, argumentAt(args, 1));
    solver.changeWorld();
    return TIMER_ID;
  }),
  "Window.requestAnimationFrame": (solver, { args }) => {
    schedule(solver, argumentAt(args, 0), V.ANY_UNDEFINED, listOf(V.ofRange(0, 2 ** 53, V.FRACTION)));
    solver.changeWorld();
    return TIMER_ID;
  },
  "Window.queueMicrotask": (solver, { args }) => {
    schedule(solver, argumentAt(args, 0), V.ANY_UNDEFINED, listOf());
    solver.changeWorld();
    return V.ANY_UNDEFINED;
  },
  ...forKeys("EventTarget", "addEventListener removeEventListener", (solver, { member, self, args }) => {
    const types = V.ofTexts(textOf(solver, argumentAt(args, 0)));
    if (member.key === "addEventListener") listen(solver, types, argumentAt(args, 1), self, false);
    convert(solver, argumentAt(args, 2), member.params?.[2] ?? []);
    solver.changeWorld();
    return V.ANY_UNDEFINED;
  }),
  "EventTarget.dispatchEvent": allowing("dispatches"),
  "HTMLElement.click": allowing("dispatches"),
  "Document.execCommand": allowing("dispatches"),
  "CustomElementRegistry.define": (solver, call) => {
    letEscape(solver, argumentsFrom(call.args, 1));
    reflect(solver, additionsFor(solver, solver.additions));
    return allowing("accessTraps")(solver, call);
  },
  ...forKeys("Document", "createElement createElementNS", createElement),
  ...forKeys("Element", "setAttribute setAttributeNS", setAttribute),
  ...forKeys("Document", "createAttribute createAttributeNS", givingAttribute),
  ...forKeys("Element", "getAttributeNode getAttributeNodeNS", givingAttribute),
  ...forKeys("HTMLCanvasElement OffscreenCanvas", "getContext", (solver, { member, args }) => {
    const { exact } = nameIn(solver, argumentAt(args, 0));
    letEscape(solver, argumentsFrom(args, 1));
    if (V.mayBeObject(argumentsFrom(args, 1))) solver.touchForeign();
    solver.changeWorld();
    const contextFor = (id: string): Value => {
      const type = CONTEXTS.get(id);
      return type
        ? hostOf(solver, id === "2d" && member.owner === "OffscreenCanvas" ? `Offscreen${type}` : type)
        : V.ANY_FOREIGN;
    };
    return V.join(exact ? V.joinAll(exact, contextFor) : V.ANY_FOREIGN, V.ofKinds(V.NULL));
  }),
  ...forKeys(
    "console",
    "log info warn error debug trace dir table group groupCollapsed assert",
    (solver, { member, args: all }) => {
      // An assertion's condition is only tested.
      const args = member.key === "assert" ? { ...all, values: all.values.slice(1) } : all;
      const [format] = args.values;
      const isPlain =
        format && (!(format.kinds & V.STRING) || soleText(format.texts)?.includes("%") === false);
      // `%s` and `%d` convert what follows.
      if (!isPlain) coerce(solver, argumentsFrom(args, 1));
      readDeeply(solver, argumentsFrom(args, 0), false);
      solver.changeWorld();
      return V.ANY_UNDEFINED;
    },
  ),
  "typeof URL.createObjectURL": givingAddress("blob:"),
  "HTMLCanvasElement.toDataURL": givingAddress("data:"),
  "Date.now": (solver) => readClock(solver, V.ANY_NUMBER),
  "Performance.now": (solver) => readClock(solver, V.ANY_NUMBER),
  "Date.@call": (solver) => readClock(solver, V.ANY_STRING),
  "Date.@new": (solver, { args }) => {
    coerce(solver, argumentsFrom(args, 0));
    return readClock(solver, hostOf(solver, "date"));
  },
};

function readClock(solver: Solver, result: Value): Value {
  solver.act.reads |= WORLD;
  solver.act.writes |= WORLD | CLOCK;
  return result;
}

function createElement(solver: Solver, { member, args }: Invocation): Value {
  const hasNamespace = member.key.endsWith("NS");
  const tag = nameIn(solver, argumentAt(args, Number(hasNamespace)));
  if (hasNamespace) coerce(solver, argumentAt(args, 0));
  const names = namesIn(solver, tag);
  if (names.includes("script")) solver.sink("script", ANY_TEXT);
  letEscape(solver, argumentsFrom(args, 1 + Number(hasNamespace)));
  // A custom element's constructor runs.
  solver.touchForeign();
  solver.changeWorld();
  const typeOf = (name: string): string =>
    Object.hasOwn(ELEMENT_TYPES, name) ? ELEMENT_TYPES[name] : "Element";
  return tag.exact && !hasNamespace
    ? V.joinAll(names, (name) => hostOf(solver, typeOf(name)))
    : hostOf(solver, "Element");
}

function sinksOfAttribute(name: string): Sink["kind"][] {
  if (name.startsWith("on")) return ["code"];
  return name === "srcdoc" ? ["markup"] : name === "id" || name === "name" ? ["id"] : [];
}

function setAttribute(solver: Solver, call: Invocation): Value {
  const first = Number(call.member.key.endsWith("NS"));
  const name = textOf(solver, argumentAt(call.args, first));
  const value = textOf(solver, argumentAt(call.args, first + 1));
  const names = [...namesIn(solver, name), name.start.toLowerCase()];
  for (const kind of names.flatMap(sinksOfAttribute)) solver.sink(kind, value);
  solver.sources.escape(value.sources);
  // An element of an engine such as A-Frame takes objects.
  letEscape(solver, V.objectsOf(argumentsFrom(call.args, first + 1)));
  solver.foreignCall();
  return V.ANY_UNDEFINED;
}

/** Any string may later become the node's value, and so a handler's code or an id. */
function givingAttribute(solver: Solver, call: Invocation): Value {
  const { exact } = textOf(solver, argumentAt(call.args, Number(call.member.key.endsWith("NS"))));
  if (!exact || exact.some((name) => sinksOfAttribute(name.toLowerCase()).length > 0))
    solver.sink("script", ANY_TEXT);
  return bySignature(solver, call);
}
