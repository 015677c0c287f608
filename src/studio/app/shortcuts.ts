import { type SHORTCUT_KEYS, shortcutOf } from "../frame/protocol.ts";
import type { Studio } from "./studio.ts";

const isMac = /Mac|iPhone|iPad/.test(navigator.userAgent);
export const MOD = isMac ? "⌘" : "Ctrl";
export const ALT = isMac ? "⌥" : "Alt";

const ACTIONS: Record<(typeof SHORTCUT_KEYS)[number], (studio: Studio) => unknown> = {
  s: (studio) => studio.save(),
  enter: ({ player }) => player.restart(),
  p: ({ player }) => player.setPlaying(!player.isPlaying.peek()),
  ".": ({ player }) => player.step(),
};

/** For the help. */
export const KEYS: [keys: string[], does: string][] = [
  [[MOD, "S"], "Save all files"],
  [[MOD, "Enter"], "Restart the demo"],
  [[MOD, "P"], "Pause or play"],
  [[MOD, "."], "Step one frame"],
  [[ALT, "drag"], "Change a number, faster with Shift"],
  [[ALT, "↑ ↓"], "The same, at the cursor"],
  [["Ctrl", "Space"], "Complete, from the kit too"],
  [[MOD, "F"], "Find and replace"],
  [["F8"], "Go to the next error"],
  [["Esc", "Tab"], "Leave the editor"],
];

export function installShortcuts(studio: Studio): void {
  studio.player.onShortcut = (key) => ACTIONS[key](studio);
  window.addEventListener("keydown", (event) => {
    // On a Mac, Ctrl+P moves the cursor.
    const key = event.metaKey === isMac ? shortcutOf(event) : undefined;
    if (!key) return;
    event.preventDefault();
    ACTIONS[key](studio);
  });
}
