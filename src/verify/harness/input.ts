import { runTask } from "./clock.ts";
import { listen } from "./patch.ts";

/** Each is held for `KEY_FRAMES`, in turn and round again. */
const KEYS: [key: string, code: string, keyCode: number][] = [
  ["ArrowRight", "ArrowRight", 39],
  [" ", "Space", 32],
  ["ArrowUp", "ArrowUp", 38],
  ["ArrowLeft", "ArrowLeft", 37],
  ["ArrowDown", "ArrowDown", 40],
  ["Enter", "Enter", 13],
  ["d", "KeyD", 68],
  ["w", "KeyW", 87],
  ["a", "KeyA", 65],
  ["s", "KeyS", 83],
];
const KEY_FRAMES = 10;
const CLICK_FRAMES = 45;

/** The first frame is left alone, to show the program untouched. */
const FIRST_FRAME = 2;

/** The real ones come at no fixed frame, and a desktop's pointer may lie over the window. */
const REAL_EVENTS =
  "mousemove mouseover mouseout mouseenter mouseleave pointermove pointerover pointerout pointerenter pointerleave focus blur resize visibilitychange";

const COMMON = { bubbles: true, cancelable: true, composed: true, view: window };
const { innerWidth: width, innerHeight: height } = window;

export function muteRealInput(): void {
  for (const type of REAL_EVENTS.split(" ")) {
    listen(type, (event) => {
      const isProgramsOwn = event instanceof FocusEvent && event.target instanceof Element;
      if (event.isTrusted && !isProgramsOwn) event.stopImmediatePropagation();
    });
  }
}

/** The user's part in a frame: a pointer that sweeps the window from its centre, clicks and keys. */
export async function playInput(frame: number): Promise<void> {
  const step = frame - FIRST_FRAME;
  if (step < 0) return;
  await sendPointer("move", step);
  // The first click is over at once, so that the shortest replay has one. Later ones drag a little.
  if (step % CLICK_FRAMES === 0) await sendPointer("down", step);
  if (step === 0 || (step > CLICK_FRAMES && step % CLICK_FRAMES === 5)) {
    await sendPointer("up", step);
    await sendPointer("click", step);
  }
  const key = KEYS[Math.floor(step / KEY_FRAMES) % KEYS.length];
  if (step % KEY_FRAMES === 0) await sendKey("keydown", key);
  if (step % KEY_FRAMES === 0 && !key[0].startsWith("Arrow")) await sendKey("keypress", key);
  if (step % KEY_FRAMES === KEY_FRAMES - 2) await sendKey("keyup", key);
}

function pointerAt(step: number): [number, number] {
  return [
    Math.round(width * (0.5 + 0.48 * Math.sin(-step / 19))),
    Math.round(height * (0.5 + 0.48 * Math.sin(-step / 14))),
  ];
}

let pressed = false;

async function sendPointer(action: "move" | "down" | "up" | "click", step: number): Promise<void> {
  const [x, y] = pointerAt(step);
  const [lastX, lastY] = pointerAt(step - 1);
  if (action !== "move") pressed = action === "down";
  const init = {
    ...COMMON,
    clientX: x,
    clientY: y,
    screenX: x,
    screenY: y,
    movementX: x - lastX,
    movementY: y - lastY,
    buttons: Number(pressed),
    detail: Number(action !== "move"),
    pointerId: 1,
    pointerType: "mouse",
    isPrimary: true,
  };
  const target = document.elementFromPoint(x, y) ?? document;
  const events =
    action === "click"
      ? [new PointerEvent(action, init)]
      : [new PointerEvent(`pointer${action}`, init), new MouseEvent(`mouse${action}`, init)];
  await runTask(() => {
    for (const event of events) target.dispatchEvent(event);
  });
}

function sendKey(type: string, [key, code, downCode]: (typeof KEYS)[number]): Promise<void> {
  const charCode = type !== "keypress" ? 0 : key.length === 1 ? key.charCodeAt(0) : downCode;
  const keyCode = charCode || downCode;
  const event = new KeyboardEvent(type, { ...COMMON, key, code, keyCode, charCode, which: keyCode });
  return runTask(() => (document.activeElement ?? document).dispatchEvent(event));
}
