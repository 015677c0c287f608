// A standard gamepad, which is plugged in by the first cue for it. The user's own never shows.
import { clock } from "./clock.ts";
import { wrapMethod } from "./patch.ts";

const BUTTONS = 17;

export const gamepad: { isAskedFor: boolean; state?: object } = { isAskedFor: false };

export function installGamepad(): void {
  wrapMethod(Navigator.prototype, "getGamepads", () => {
    gamepad.isAskedFor = true;
    return [gamepad.state ?? null, null, null, null];
  });
}

export function holdGamepad(axes: number[], pressed: number[]): void {
  const isNew = !gamepad.state;
  const buttons = Array.from({ length: BUTTONS }, (_, index) => {
    const isPressed = pressed.includes(index);
    return { pressed: isPressed, touched: isPressed, value: Number(isPressed) };
  });
  gamepad.state = {
    id: "Gamepad",
    index: 0,
    connected: true,
    mapping: "standard",
    timestamp: clock.now,
    axes,
    buttons,
  };
  if (isNew) window.dispatchEvent(Object.assign(new Event("gamepadconnected"), { gamepad: gamepad.state }));
}
