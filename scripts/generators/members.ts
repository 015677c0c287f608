import { mkdirSync, writeFileSync } from "node:fs";
import { compat } from "./support.ts";

/** The interfaces behind each kind of context. */
const INTERFACES = {
  CanvasRenderingContext2D: ["CanvasRenderingContext2D"],
  WebGLRenderingContext: ["WebGLRenderingContext", "WebGL2RenderingContext"],
  WebGL2RenderingContext: ["WebGLRenderingContext", "WebGL2RenderingContext"],
  AudioContext: ["AudioContext", "BaseAudioContext", "EventTarget"],
};

/** Lists every member that MDN's compatibility data (CC0) knows on a context in any browser, for the fragile tricks. */
export async function generateMembers(): Promise<void> {
  const membersOf = (name: string): string[] =>
    Object.keys(compat.api[name])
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
