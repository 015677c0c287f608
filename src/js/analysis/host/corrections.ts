// What WebIDL doesn't say, or says too loosely.
import { all, type Entry, MODELLED, words } from "./written.ts";

const LOGS = "quiet void(...data)";

export const CORRECTIONS: Record<string, Entry> = {
  Window: {
    ...all("innerWidth innerHeight outerWidth outerHeight", "readonly count"),
    ...all("devicePixelRatio pageXOffset pageYOffset", "readonly number"),
    ...all("btoa atob", "checked string(string)"),
    // A browser that is told to store nothing may give null.
    ...all("localStorage sessionStorage", "readonly Storage|null"),
    performance: "constant Performance",
    getComputedStyle: "quiet ComputedStyle|null(Element,string)",
    postMessage: "loud void(data,data,data)",
    structuredClone: "?quiet any(data,data)",
  },
  console: {
    ...all("log info warn error debug trace dir table group groupCollapsed assert", MODELLED),
    timeLog: LOGS,
  },
  /** The page's own, of which there is one. */
  document: {
    "@parent": "Document",
    documentElement: "readonly HTMLElement",
    head: "readonly HTMLHeadElement",
  },
  Document: { all: "readonly any" },
  Element: {
    id: "writable id",
    ...all("clientWidth clientHeight scrollWidth scrollHeight", "readonly count"),
  },
  HTMLElement: all("offsetWidth offsetHeight", "readonly count"),
  ...Object.fromEntries(
    words("Form Image IFrame Embed Object").map((tag) => [`HTML${tag}Element`, { name: "writable id" }]),
  ),
  CSSStyleDeclaration: { "@named": "writable string" },
  ComputedStyle: { "@parent": "CSSStyleProperties" },
  ImageData: { data: "constant typed" },
  UIEvent: { target: "readonly Node" },
  Worker: { postMessage: "loud void(data,data)" },
  MessagePort: { postMessage: "loud void(data,data)" },
};

/** Types and members that fire no event there and then. Every audio node is one too. */
export const QUIET: ReadonlySet<string> = new Set(
  words(`CanvasRenderingContext2D OffscreenCanvasRenderingContext2D CanvasGradient CanvasPattern Path2D ImageData TextMetrics
    WebGLRenderingContext WebGL2RenderingContext HTMLCanvasElement OffscreenCanvas HTMLMediaElement
    DOMMatrix DOMMatrixReadOnly DOMPoint DOMPointReadOnly DOMRect DOMRectReadOnly
    BaseAudioContext AudioContext AudioParam AudioBuffer AudioListener
    Event Touch TouchList Gamepad GamepadButton Storage Performance CSSStyleDeclaration NodeList HTMLCollection typed
    Document.getElementById Document.querySelector Document.querySelectorAll Element.querySelector Element.querySelectorAll
    Element.getBoundingClientRect Navigator.getGamepads Window.matchMedia
    Window.clearTimeout Window.clearInterval Window.cancelAnimationFrame`),
);

const of = (type: string, keys: string): string[] => words(keys).map((key) => `${type}.${key}`);

/** Attributes that keep the value that they were made with. */
export const UNCHANGING: ReadonlySet<string> = new Set([
  ...words("CanvasRenderingContext2D WebGLRenderingContext WebGL2RenderingContext").map(
    (type) => `${type}.canvas`,
  ),
  ...of("BaseAudioContext", "destination sampleRate"),
  ...of("ImageData", "width height"),
  ...of("TextMetrics", "width actualBoundingBoxAscent actualBoundingBoxDescent"),
  ...of("Event", "type timeStamp"),
  ...of("UIEvent", "which"),
  ...of("KeyboardEvent", "key code keyCode"),
  ...of("MouseEvent", "clientX clientY screenX screenY x y movementX movementY button buttons"),
  ...of("WheelEvent", "deltaX deltaY"),
]);

/** Members whose models count even where the analysis has lost sight of their object. Types tell of more. */
export const POWERS: string[] = [
  "EventTarget.dispatchEvent",
  "HTMLElement.click",
  "CustomElementRegistry.define",
  ...of("Document", "execCommand createElement createElementNS createAttribute createAttributeNS"),
  ...of("Element", "setAttribute setAttributeNS getAttributeNode getAttributeNodeNS"),
  ...of("promise", "then catch finally"),
  ...of("object", "__defineGetter__ __defineSetter__"),
];

/** The members that take strings only to parse them as colours, lengths and the like. */
export const PARSES_STRINGS =
  /^(?:\w*RenderingContext2D\.(?!\w+Text$)|CanvasGradient\.|CSSStyleDeclaration\.)/;

/** Classes that the browser only ever copies from, so that it never hands back an instance of a subclass. */
export const PLAIN_CLASSES = /^(?:typeof )?(?:DOM(?:Point|Rect|Matrix)(?:ReadOnly)?|Path2D|object)$/;

/** Dictionaries that are finished. A browser may know more members of any other than its specification does. */
export const CLOSED_DICTIONARIES = /^keys:DOM(?:Point|Rect|Matrix|Matrix2D)Init$/;

/** Reading one of these lays the page out, which is how programs restart a CSS animation. */
export const FORCES_LAYOUT = /^(?:(?:offset|client|scroll)(?:Width|Height|Top|Left)|innerText)$/;

/** Events that only the user sets off, unless a program calls `dispatchEvent` or `click`. */
export const INPUT_EVENTS =
  /^(?:mouse(?:move|down|up)|pointer(?:move|down|up)|touch(?:start|move|end)|key(?:down|up|press)|(?:dbl)?click|contextmenu|wheel)$/;

/** Those of them that are a `MouseEvent`, or of a class that extends it. */
export const MOUSE_EVENTS = /^(?:(?:mouse|pointer)(?:move|down|up)|(?:dbl)?click|contextmenu|wheel)$/;

/** Others that only the event loop sets off. */
export const QUEUED_EVENTS = /^(?:resize|scroll|DOMContentLoaded)$/;

/** The events whose `on…` property every browser has, on windows, documents and elements. Desktops lack `ontouchstart`. */
export const COMMON_EVENTS =
  /^(?:mouse(?:move|down|up)|pointer(?:move|down|up)|key(?:down|up|press)|(?:dbl)?click|contextmenu|resize)$/;
