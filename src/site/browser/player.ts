// Runs a work's page where it couldn't by itself: one that reads its own file from disk or in a sandboxed frame, and
// one that waits for a click which the gallery's buttons or the keyboard have to give.
import { strToU8 } from "fflate";
import { START_BUTTON } from "../../replay/protocol.ts";
import { hostSite } from "../../studio/frame/site.ts";

/** A work may still be unpacking. One that listens in a way that can't be seen gets its click after this long. */
const WAITING = { step: 50, most: 4000 };

const bytes = strToU8(atob(document.currentScript?.dataset.page ?? ""), true);
let isStarted = false;

async function start(): Promise<void> {
  const button = (): HTMLElement | null => document.querySelector(START_BUTTON);
  for (let waited = 0; waited < WAITING.most && !window.onclick && !button(); waited += WAITING.step)
    await new Promise((resolve) => setTimeout(resolve, WAITING.step));
  if (isStarted) return;
  // Behind the host's button, a work may wait for a click of its own, which this one then bubbles up to.
  (button() ?? document.body).click();
}

addEventListener("load", () => {
  const page = hostSite({ via: "http", files: { "index.html": { bytes } } });
  // In a task of its own, or the page would miss its load event.
  setTimeout(() => {
    document.open();
    document.write(page);
    document.close();
    // Only now, since opening the document has removed the window's listeners.
    addEventListener(
      "click",
      () => {
        isStarted = true;
      },
      true,
    );
    addEventListener("message", ({ source }) => source === parent && start());
    addEventListener("keydown", ({ key }) => (key === "Enter" || key === " ") && start());
    if (parent !== window) parent.postMessage("ready", "*");
  });
});
