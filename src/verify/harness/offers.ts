// What the program listens for, and where a click might be answered.
import { type Offers, type Spot, VIEWPORT } from "../../replay/protocol.ts";
import { spotsOn } from "./drawn-spots.ts";
import { visit } from "./effects.ts";
import { gamepad } from "./gamepad.ts";
import { getComputedStyle, rawAttribute, wrapMethod } from "./patch.ts";

const PRESSES = [
  "click",
  "mousedown",
  "mouseup",
  "pointerdown",
  "pointerup",
  "touchstart",
  "touchend",
  "dblclick",
];
const OTHER_EVENTS =
  "keydown keyup keypress mousemove pointermove mouseover mouseenter touchmove wheel contextmenu resize blur input change";
const EVENTS = [...PRESSES, ...OTHER_EVENTS.split(" ")];

const FIELDS = "input, textarea, select, [contenteditable]";
const CONTROLS = "button, a, label, summary, [role=button]";

/** Looking at an element takes a layout and a hit test. */
const MOST_ELEMENTS = 1500;
const MOST_SPOTS = 200;

const heard = new Set<string>();
const pressable = new WeakSet<EventTarget>();

export function watchListeners(): void {
  wrapMethod(EventTarget.prototype, "addEventListener", (target, args, original) => {
    const [type] = args;
    if (typeof type === "string" && EVENTS.includes(type)) heard.add(type);
    if (target && PRESSES.includes(type as string)) pressable.add(target);
    return original(...args);
  });
}

/** A browser without touch has no such handler, but the program's own property may be there. */
const handles = (target: object, type: string): boolean =>
  typeof Reflect.get(target, `on${type}`) === "function";

function kindOf(element: Element): Spot["kind"] | undefined {
  if (element.matches(FIELDS)) return "field";
  if (pressable.has(element) || element.matches(CONTROLS) || PRESSES.some((type) => handles(element, type)))
    return "control";
  if (element.childElementCount > 0 || element instanceof HTMLCanvasElement) return undefined;
  if (getComputedStyle(element).cursor === "pointer") return "control";
  return element.textContent?.trim() ? "text" : "shape";
}

function spotOf(element: Element): Spot | undefined {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const [x, y] = [
    (Math.max(0, left) + Math.min(VIEWPORT.width, right)) / 2,
    (Math.max(0, top) + Math.min(VIEWPORT.height, bottom)) / 2,
  ];
  const kind = right > left && bottom > top && isInWindow({ x, y }) ? kindOf(element) : undefined;
  if (!kind || !element.contains(document.elementFromPoint(x, y))) return undefined;
  const text = element.textContent?.trim().slice(0, 60);
  return {
    kind,
    x,
    y,
    label: text || `${element.localName} ${element.id} ${rawAttribute(element, "class")}`,
  };
}

function isInWindow({ x, y }: Pick<Spot, "x" | "y">): boolean {
  return x >= 0 && x < VIEWPORT.width && y >= 0 && y < VIEWPORT.height;
}

function scrollsTo(elements: Element[]): Offers["scrolls"] {
  const {
    scrollWidth = 0,
    scrollHeight = 0,
    scrollLeft = 0,
    scrollTop = 0,
  } = document.scrollingElement ?? {};
  if (scrollWidth <= VIEWPORT.width && scrollHeight <= VIEWPORT.height) return [];
  return elements.flatMap((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const centre = { x: x + width / 2, y: y + height / 2 };
    // A page can't scroll to what lies above it or to its left, where unused controls are often put.
    const isOnPage = centre.x + scrollLeft >= 0 && centre.y + scrollTop >= 0;
    if (width * height === 0 || !isOnPage || isInWindow(centre) || !isControl(kindOf(element))) return [];
    return { x: Math.round(centre.x - VIEWPORT.width / 2), y: Math.round(centre.y - VIEWPORT.height / 2) };
  });
}

const isControl = (kind: Spot["kind"] | undefined): boolean => kind === "control" || kind === "field";

export function readOffers(): Offers {
  const elements = [...document.querySelectorAll("body, body *")].slice(0, MOST_ELEMENTS);
  const targets = [window, document, ...elements];
  for (const type of EVENTS)
    if (!heard.has(type) && targets.some((target) => handles(target, type))) heard.add(type);
  const spots: Spot[] = [];
  for (const element of elements) {
    const spot = spots.length < MOST_SPOTS || element.matches(CONTROLS) ? spotOf(element) : undefined;
    if (spot) spots.push(spot);
  }
  const drawn = [...document.querySelectorAll("canvas")].flatMap(spotsOn).filter(isInWindow);
  const scrolls = scrollsTo(elements);
  // A link may run code, and a control may change how the page looks.
  if (scrolls.length > 0 || spots.some(({ kind }) => isControl(kind))) heard.add("click");
  return {
    events: [...heard, ...(gamepad.isAskedFor ? ["gamepad"] : [])],
    spots: [...spots, ...drawn],
    scrolls,
    isOver: visit.isOver,
  };
}
