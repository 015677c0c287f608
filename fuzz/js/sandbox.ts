import { readFileSync } from "node:fs";
import { constants, createContext, Script } from "node:vm";
import type { Program } from "../../src/source/source.ts";

const host = new Script(readFileSync(new URL("./host.js", import.meta.url), "utf8"));
const runTask = new Script("globalThis[Symbol.for('task')]()");

/** Far more than a generated program needs, even on a busy machine. */
const TIMEOUT_MILLISECONDS = 2000;

interface Controls {
  tasks(): Iterable<() => void>;
  lines: string[];
  broken(): string;
}

export interface Behaviour {
  lines: string[];
  /** Why the run proves nothing about a source: it threw, or broke one of the build's assumptions. */
  fault: string;
}

/** Node's `vm` runs only scripts, so a module runs as a strict function that may await. */
function asScript({ code, kind }: Pick<Program, "code" | "kind">): string {
  return kind === "module"
    ? `(async function(){"use strict";${code}\n})().catch(error=>globalThis[Symbol.for("rejected")](error))`
    : code;
}

export function behaviourOf(
  program: Pick<Program, "code" | "kind">,
  timeout = TIMEOUT_MILLISECONDS,
): Behaviour {
  const context: Record<symbol, unknown> = createContext(constants.DONT_CONTEXTIFY, {
    microtaskMode: "afterEvaluate",
  });
  const run = (script: Script): unknown => script.runInContext(context, { timeout });
  const controls: Controls = host.runInContext(context)((code: string) => run(new Script(code)));
  let fault = "";
  // A rejection is noted where it happens, since Node would only report it after this function has returned.
  context[Symbol.for("rejected")] = (error: unknown) => {
    fault ||= `rejected with ${error}`;
  };
  try {
    run(new Script(asScript(program)));
    for (const task of controls.tasks()) {
      context[Symbol.for("task")] = task;
      run(runTask);
    }
  } catch (error) {
    fault ||= `threw ${error}`;
  }
  return { lines: [...controls.lines], fault: fault || controls.broken() };
}
