// Plays the user's part as synthetic events.
import { type Cue, type Key, type Signal, VIEWPORT } from "../../replay/protocol.ts";
import { runTask } from "./clock.ts";
import { noteOutcome, visit } from "./effects.ts";
import { holdGamepad } from "./gamepad.ts";
import { notices } from "./journal.ts";
import { listen, wrapMethod } from "./patch.ts";
import { untraced } from "./trace.ts";

/** The real ones come at no fixed frame, and a desktop's pointer may lie over the window. */
const REAL_EVENTS =
  "mousemove mouseover mouseout mouseenter mouseleave pointermove pointerover pointerout pointerenter pointerleave focus blur resize visibilitychange scroll scrollend selectionchange deviceorientation devicemotion";

const FOCUSABLE = "input, textarea, select, [tabindex], [contenteditable]";

const COMMON = { bubbles: true, cancelable: true, composed: true, view: window };
const { innerWidth: width, innerHeight: height } = window;

export function muteRealInput(): void {
  for (const type of REAL_EVENTS.split(" ")) {
    listen(type, (event) => {
      const isProgramsOwn = event instanceof FocusEvent && event.target instanceof Element;
      if (event.isTrusted && !isProgramsOwn) event.stopImmediatePropagation();
    });
  }
  // A synthetic pointer can't be captured.
  for (const name of ["setPointerCapture", "releasePointerCapture"])
    wrapMethod(Element.prototype, name, () => {});
}

let waiting: Cue[] = [];
let pointer = [0, 0];
let buttons = 0;
let hovered: Element | undefined;
let touched: EventTarget = document;
const held = new Set<string>();

/** `leapt` is the seconds that the cues have added to the clock. */
export const input = { leapt: 0 };

export function setCues(cues: Cue[]): void {
  waiting = cues.toReversed();
}

/** The frame of the next cue. */
export function nextCue(): number {
  return waiting.at(-1)?.frame ?? Number.POSITIVE_INFINITY;
}

/** The user's part up to and in this frame. */
export async function playInput(frame: number): Promise<void> {
  while (nextCue() <= frame) await play(waiting.pop() as Cue);
}

const placeOf = ({ x, y }: { x: number; y: number }): number[] => [
  (x * width) / VIEWPORT.width,
  (y * height) / VIEWPORT.height,
];

async function play(cue: Cue): Promise<void> {
  switch (cue.action) {
    case "move":
      return moveTo(placeOf(cue));
    case "find":
      return moveTo(centreOf(cue.selector, cue.frame));
    case "scroll":
      return document.scrollingElement?.scrollBy({ left: cue.x, top: cue.y, behavior: "instant" });
    case "down":
      return press(cue.isRight ? 2 : 0);
    case "up":
      return release(cue.isRight ? 2 : 0);
    case "keydown":
      held.add(cue.key[0]);
      await sendKey("keydown", cue.key);
      if (cue.key[0].length === 1 || cue.key[0] === "Enter") await sendKey("keypress", cue.key);
      return;
    case "keyup":
      held.delete(cue.key[0]);
      return sendKey("keyup", cue.key);
    case "touchstart":
    case "touchmove":
    case "touchend":
      return sendTouch(cue.action, placeOf(cue));
    case "signal":
      return sendSignal(cue.signal);
    case "fill":
      return fill(cue.text);
    case "gamepad":
      return runTask(() => holdGamepad(cue.axes, cue.buttons));
    case "leap":
      input.leapt += cue.seconds;
  }
}

function send(target: EventTarget, ...events: Event[]): Promise<void> {
  return runTask(() => {
    for (const event of events) {
      target.dispatchEvent(event);
      noteOutcome(event);
    }
  });
}

function centreOf(selector: string, frame: number): number[] {
  const element = CSS.supports(`selector(${selector})`) ? document.querySelector(selector) : null;
  element?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const box = element?.getClientRects()[0];
  if (box) return [box.x + box.width / 2, box.y + box.height / 2];
  notices.add(
    `The input clicks on ${JSON.stringify(selector)}, but no such element shows in frame ${frame}.`,
  );
  return pointer;
}

function modifiers(): EventModifierInit {
  return { shiftKey: held.has("Shift"), ctrlKey: held.has("Control"), altKey: held.has("Alt") };
}

function elementAt([x, y]: number[]): Element | undefined {
  return visit.pointerLock ?? document.elementFromPoint(x, y) ?? undefined;
}

function pointerInit(more: PointerEventInit = {}): PointerEventInit {
  const [x, y] = pointer;
  const place = { clientX: x, clientY: y, screenX: x, screenY: y };
  return {
    ...COMMON,
    ...modifiers(),
    ...place,
    buttons,
    pointerId: 1,
    pointerType: "mouse",
    isPrimary: true,
    ...more,
  };
}

function mouseEvents(action: string, more?: PointerEventInit): Event[] {
  const init = pointerInit(more);
  return [new PointerEvent(`pointer${action}`, init), new MouseEvent(`mouse${action}`, init)];
}

async function moveTo(place: number[]): Promise<void> {
  const [x, y] = place.map(Math.round);
  const [lastX, lastY] = pointer.some(Boolean) ? pointer : [x, y];
  pointer = [x, y];
  const [left, entered] = [hovered, elementAt(pointer)];
  hovered = entered;
  if (left !== entered) {
    await cross(left, entered, "out", "leave");
    await cross(entered, left, "over", "enter");
  }
  await send(entered ?? document, ...mouseEvents("move", { movementX: x - lastX, movementY: y - lastY }));
}

/** The second kind of event goes to each ancestor that doesn't hold the other element too. */
async function cross(
  element: Element | undefined,
  other: Element | undefined,
  bubbling: string,
  single: string,
): Promise<void> {
  if (!element?.isConnected) return;
  await send(element, ...mouseEvents(bubbling, { relatedTarget: other }));
  for (
    let outer: Element | null = element;
    outer && !outer.contains(other ?? null);
    outer = outer.parentElement
  )
    await send(outer, ...mouseEvents(single, { bubbles: false, cancelable: false, relatedTarget: other }));
}

async function press(button: number): Promise<void> {
  buttons = button || 1;
  const target = elementAt(pointer);
  await send(target ?? document, ...mouseEvents("down", { button, detail: 1 }));
  if (button > 0) return send(target ?? document, new PointerEvent("contextmenu", pointerInit({ button })));
  const field = target?.closest<HTMLElement>(FOCUSABLE);
  if (field) await runTask(() => untraced(() => field.focus({ preventScroll: true })));
}

async function release(button: number): Promise<void> {
  buttons = 0;
  await send(elementAt(pointer) ?? document, ...mouseEvents("up", { button, detail: 1 }));
  const click = new PointerEvent(button > 0 ? "auxclick" : "click", pointerInit({ button, detail: 1 }));
  await send(elementAt(pointer) ?? document, click);
}

/** As a plain event with a touch's members, since a browser without a touch screen has no other. */
function sendTouch(type: "touchstart" | "touchmove" | "touchend", [x, y]: number[]): Promise<void> {
  if (type === "touchstart") touched = elementAt([x, y]) ?? document;
  const touch = {
    identifier: 0,
    target: touched,
    clientX: x,
    clientY: y,
    pageX: x,
    pageY: y,
    screenX: x,
    screenY: y,
  };
  const listOf = (touches: object[]): object =>
    Object.assign(touches, { item: (index: number) => touches[index] ?? null });
  const touches = listOf(type === "touchend" ? [] : [touch]);
  const members = { touches, targetTouches: touches, changedTouches: listOf([touch]) };
  return send(touched, Object.assign(new UIEvent(type, COMMON), members));
}

function sendSignal(signal: Signal): Promise<void> {
  const target = elementAt(pointer) ?? document;
  if (signal === "dblclick") return send(target, new MouseEvent(signal, pointerInit({ detail: 2 })));
  if (!signal.startsWith("wheel")) return send(window, new Event(signal));
  return send(
    target,
    new WheelEvent("wheel", { ...pointerInit(), deltaY: signal === "wheelup" ? -120 : 120 }),
  );
}

async function fill(text: string): Promise<void> {
  const field = document.activeElement;
  if (field instanceof HTMLSelectElement) field.selectedIndex = (field.selectedIndex + 1) % field.length;
  else if (
    field instanceof HTMLTextAreaElement ||
    (field instanceof HTMLInputElement && field.type !== "file")
  )
    field.value = text;
  else return;
  await send(
    field,
    new InputEvent("input", { bubbles: true, data: text }),
    new Event("change", { bubbles: true }),
  );
}

function sendKey(type: string, [key, code, downCode]: Key): Promise<void> {
  const charCode = type !== "keypress" ? 0 : key.length === 1 ? key.charCodeAt(0) : downCode;
  const keyCode = charCode || downCode;
  const init = { ...COMMON, ...modifiers(), key, code, keyCode, charCode, which: keyCode };
  return send(document.activeElement ?? document, new KeyboardEvent(type, init));
}
