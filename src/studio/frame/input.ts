import { runTask } from "../../verify/harness/clock.ts";
import { listen } from "../../verify/harness/patch.ts";
import { type Input, shortcutOf } from "./protocol.ts";

const TYPES: Record<Input["kind"], string> = {
  KeyboardEvent: "keydown keypress keyup",
  MouseEvent: "mousedown mousemove mouseup click dblclick contextmenu",
  PointerEvent: "pointerdown pointermove pointerup",
  WheelEvent: "wheel",
};

const FIELDS =
  `key code keyCode charCode which repeat shiftKey ctrlKey altKey metaKey detail button buttons clientX clientY
  screenX screenY movementX movementY pointerId pointerType isPrimary pressure deltaX deltaY deltaMode`.split(
    /\s+/,
  );

/** Reports the user's events, so that the app can give them to the other frame and play them again. */
export function reportInput(letsThrough: boolean, report: (input: Input) => void): void {
  for (const [kind, types] of Object.entries(TYPES) as [Input["kind"], string][]) {
    for (const type of types.split(" ")) {
      listen(type, (event) => {
        if (!event.isTrusted) return;
        // No demo gets Tab, so that none can trap the keyboard.
        const isTab = event instanceof KeyboardEvent && event.key === "Tab";
        const isShortcut = event instanceof KeyboardEvent && shortcutOf(event) !== undefined;
        if (isShortcut) event.preventDefault();
        if (isTab || isShortcut || !letsThrough) event.stopImmediatePropagation();
        if (isTab) return;
        const fields = FIELDS.filter((field) => field in event);
        report({
          kind,
          type,
          init: Object.fromEntries(fields.map((field) => [field, Reflect.get(event, field)])),
        });
      });
    }
  }
}

export function giveInput({ kind, type, init }: Input): Promise<void> {
  const event = new window[kind](type, {
    ...init,
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
  });
  const target =
    event instanceof MouseEvent
      ? document.elementFromPoint(event.clientX, event.clientY)
      : document.activeElement;
  return runTask(() => (target ?? document).dispatchEvent(event));
}
