import { readFileSync } from "node:fs";
import { constants, createContext, Script } from "node:vm";
import type { Program } from "../../src/program/program.ts";

const host = new Script(readFileSync("fuzz/js/host.js", "utf8"));
const dom = new Script(readFileSync("fuzz/js/dom.js", "utf8"));
const callHook = new Script("hook()");
const watchdog = createContext();

/** Far more than a generated program needs, even on a busy machine. */
const TIMEOUT_MILLISECONDS = 5000;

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

/** A fresh global object. Its promises settle at the end of each script that it runs. */
export function freshContext(): NodeJS.Dict<unknown> {
  return createContext(constants.DONT_CONTEXTIFY, { microtaskMode: "afterEvaluate" });
}

/** One timeout around many scripts, since each costs a thread. */
export function withTimeout(timeout: number, work: () => void): void {
  watchdog.hook = work;
  callHook.runInContext(watchdog, { timeout });
}

/** Node's `vm` runs only scripts, so a module runs as a strict function that may await. */
function asScript({ code, kind }: Pick<Program, "code" | "kind">): string {
  return kind === "module"
    ? `(async function(){"use strict";${code}\n})().catch(error=>onRejected(error))`
    : code;
}

/** Puts the page's handlers on its body, as `onclick` attributes would be. */
const listening = (handlers: string[]): string =>
  handlers
    .map((code) => `b.addEventListener("click",function(event){with(document)with(this){${code}\n}})`)
    .join(";");

/** `hidden` are further globals, which a program that lists the window's keys doesn't find. */
export function behaviourOf(
  program: Pick<Program, "code" | "kind" | "page">,
  timeout = TIMEOUT_MILLISECONDS,
  hidden: Record<string, unknown> = {},
): Behaviour {
  const context = freshContext();
  for (const [name, value] of Object.entries(hidden)) Object.defineProperty(context, name, { value });
  const run = (code: string): unknown => new Script(code).runInContext(context);
  const controls: Controls = host.runInContext(context)(run, dom.runInContext(context));
  let fault = "";
  context.onRejected = (error: unknown) => {
    fault ||= `threw ${error}`;
  };
  try {
    withTimeout(timeout, () => {
      if (program.page) run(listening(program.page.handlers));
      run(asScript(program));
      for (const task of controls.tasks()) {
        context.hook = task;
        callHook.runInContext(context);
      }
    });
  } catch (error) {
    fault ||= `threw ${error}`;
  }
  return { lines: [...controls.lines], fault: fault || controls.broken() };
}

/** The first way in which a run differs from the expected one. */
export function differenceOf(expected: Behaviour, { lines, fault }: Behaviour): string | undefined {
  if (fault) return `fault: ${fault}`;
  for (let index = 0; index < Math.max(lines.length, expected.lines.length); index++) {
    const [wanted, found] = [expected.lines[index], lines[index]];
    if (wanted !== found) return `output: line ${index + 1} is ${found}, not ${wanted}`;
  }
  return undefined;
}
