import type { Program } from "../../../src/program/program.ts";
import { Random } from "../../../src/search/random.ts";
import { call } from "./expressions.ts";
import { FEATURES, HOST_PLACES, Scope, THEMES } from "./scope.ts";
import { logState, statements } from "./statements.ts";

/** Of the classic scripts, those that also have code in their page. */
const HANDLER_SHARE = 0.2;

/** A program that logs as it goes and then ends. The same seed gives the same program. */
export function generateProgram(seed: number): Program {
  const random = new Random(seed, 1);
  const richness = random.pick([0, 0.15, 0.3, 0.3, 0.6]);
  const features = FEATURES.filter((feature) =>
    random.chance(feature === "dynamic" ? richness / 2 : richness),
  );
  const themes = random.shuffled([...THEMES]).slice(0, random.pick([0, 0, 1, 1, 1, 2]));
  const scope = new Scope(random, new Set([...features, ...themes]));
  const mode = scope.one("sloppy", "sloppy", "sloppy", "strict", "module", "module");
  scope.strict = mode !== "sloppy";
  scope.global = mode !== "module";
  if (mode === "module" && random.chance(0.3)) scope.pauses = "await";
  if (scope.has("host") || scope.has("additions")) {
    for (const [name, member] of Object.entries(HOST_PLACES)) scope.declare(name, "number", true, member);
  }
  const logCalls = (): string[] =>
    scope.some(2, 4, () => call(scope)).flatMap((text) => (text ? `console.log(${text});` : []));
  const handlers: string[] = [];
  const ending = (): string => {
    const text = [...logCalls(), logState(scope, 5)].join("\n");
    if (mode === "module" || !random.chance(HANDLER_SHARE)) return text;
    handlers.push(...logCalls(), logState(scope, 2));
    return `${text}\nb.click();${logState(scope, 5)}`;
  };
  const code = (mode === "strict" ? '"use strict";\n' : "") + statements(scope, scope.one(4, 7, 10), ending);
  return { code, kind: mode === "module" ? "module" : "script", hot: [], page: pageWith(handlers) };
}

export function pageWith(handlers: string[]): Program["page"] {
  if (handlers.length === 0) return undefined;
  return { doctype: "", markup: "", markupAfter: "", handlers, ids: [], assets: {} };
}
