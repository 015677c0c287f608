import type { Shoot } from "../../platform/film.ts";
import type { Site } from "../../platform/site.ts";
import { FRAMES_PER_SECOND, VIEWPORT } from "../../replay/protocol.ts";
import type { Seen } from "../backend.ts";
import type { Input } from "../frame/protocol.ts";
import { PATIENCE } from "./player.ts";
import { Run } from "./run.ts";

/** Runs a page out of sight, clicks it once, and leaps to each moment. It sees the largest canvas. */
export async function look(site: Site, { moments, size = VIEWPORT, scale = 1 }: Shoot): Promise<Seen[]> {
  const cell = Object.assign(document.createElement("div"), { className: "darkroom" });
  cell.style.cssText = `--width: ${size.width}px; --height: ${size.height}px`;
  document.documentElement.append(cell);
  const init = { clientX: size.width / 2, clientY: size.height / 2 };
  const click = ["mousedown", "mouseup", "click"].map((type): Input => ({ kind: "MouseEvent", type, init }));
  const shrunk = { width: Math.round(size.width * scale), height: Math.round(size.height * scale) };
  const run = new Run({ source: site, hidesSource: false }, { onInput() {}, onFault() {} });
  try {
    await run.load({ source: cell, packed: cell }, (moments.at(-1) ?? 0) * FRAMES_PER_SECOND, PATIENCE.usual);
    run.setSound(false, true);
    await run.play(1, () => []);
    await run.play(2, () => click);
    const seen: Seen[] = [];
    for (const seconds of moments) {
      await run.play(Math.round(seconds * FRAMES_PER_SECOND), () => []);
      if (run.isStopped) throw new Error("The demo hangs.");
      seen.push({ ...shrunk, data: await run.frames[0].calls.samples(shrunk) });
    }
    return seen;
  } finally {
    run.close();
    cell.remove();
  }
}
