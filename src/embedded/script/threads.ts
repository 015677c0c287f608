// Code that runs in a worker or a worklet, as a program for the optimiser.
import globals from "globals";
import { isWindowName } from "../../js/analysis/window-names.ts";
import type { Written } from "../../program/compiler.ts";
import type { Host } from "../../program/host.ts";
import type { Program } from "../../program/program.ts";
import { ignoreInputError } from "../../text/input-error.ts";
import { isAwaiting, outsideFunctions, parseAs } from "../../text/syntax.ts";

/** What `--disable` takes to leave all such code as it is. */
export const THREADS = "threads";

export type Thread = "worker" | "module worker" | "worklet";

/** What every browser gives such code, beyond the language's own. Of the rest of the window's, nothing is assumed. */
const IN_WORKERS =
  `self console performance postMessage onmessage addEventListener setTimeout setInterval clearTimeout
  clearInterval atob btoa fetch ImageData OffscreenCanvas`.split(/\s+/);

export function hostOf(thread: Thread, given: string[] = []): Host {
  const has = [...Object.keys(globals.builtin), ...(thread === "worklet" ? ["console"] : IN_WORKERS)];
  const own = Object.keys({
    ...globals.worker,
    ...globals.sharedWorker,
    ...globals.audioWorklet,
    ...globals.paintWorklet,
  });
  const names = [...own.filter((name) => !isWindowName(name)), ...given];
  return {
    globals: Object.fromEntries(names.map((name) => [name, "unknown"])),
    runs: "once",
    thread: { isModule: thread !== "worker", has },
  };
}

/** Or what keeps it from being one, to follow "has a string that". */
export function programOf(code: string, thread: Thread): Program | string {
  const kind = thread === "worker" ? "script" : "module";
  try {
    const { nodes, tree } = parseAs(code, [kind], () => undefined);
    const isLinked = nodes.some(
      (node) =>
        /^(?:Import(?!Expression)|Export)/.test(node.type) ||
        (node.type === "MetaProperty" && node.meta.name === "import"),
    );
    if (isLinked) return "imports or exports";
    // The browser waits for such a module, and for no function that could take its place.
    return outsideFunctions(tree).some(isAwaiting) ? "awaits at its top level" : { code, kind, hot: [] };
  } catch (error) {
    ignoreInputError(error);
    return "is not valid JavaScript";
  }
}

/** How much of the printed text a module can do without, since it is strict anyway. */
export function directiveIn(text: Written["text"], thread: Thread): number {
  return thread === "worker" ? 0 : (/^["']use strict["'];?/.exec(text)?.[0].length ?? 0);
}
