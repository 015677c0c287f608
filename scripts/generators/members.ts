import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { CompatData } from "@mdn/browser-compat-data";

/** The interfaces behind each kind of context, by its name in src/js/analysis/host.ts. */
const INTERFACES = {
  context2d: ["CanvasRenderingContext2D"],
  webgl: ["WebGLRenderingContext", "WebGL2RenderingContext"],
  audio: ["AudioContext", "BaseAudioContext", "EventTarget"],
};

/** Lists every member that MDN's compatibility data (CC0) knows on a context in any browser, for the fragile tricks. */
export async function generateMembers(): Promise<void> {
  const { api }: CompatData = createRequire(import.meta.url)("@mdn/browser-compat-data");
  const membersOf = (name: string): string[] =>
    Object.keys(api[name])
      .map((key) => key.replace(/^(\w+)_event$/, "on$1"))
      .filter((key) => /^[a-z][a-zA-Z\d]*$/.test(key));
  const lists = Object.entries(INTERFACES).map(([kind, names]) => [
    kind,
    [...new Set(names.flatMap(membersOf))],
  ]);
  mkdirSync("src/js/generated", { recursive: true });
  writeFileSync(
    "src/js/generated/members.ts",
    `export const CONTEXT_MEMBERS: Record<string, string[]> = ${JSON.stringify(Object.fromEntries(lists))};\n`,
  );
}
