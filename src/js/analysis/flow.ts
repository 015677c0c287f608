import type * as T from "../syntax/tree.ts";
import { clone, walk } from "../syntax/walk.ts";
import { type Act, joinActs } from "./act.ts";
import { MODELS } from "./models/index.ts";
import { listOf, NO_ARGUMENTS } from "./solver/arguments.ts";
import { activationOf, enter } from "./solver/calls.ts";
import { settleInspections } from "./solver/coercion.ts";
import { hostOf } from "./solver/hosts.ts";
import { Solver } from "./solver/solver.ts";
import { activate } from "./solver/statements.ts";
import { survey } from "./solver/survey.ts";
import type { Tracer } from "./solver/tracer.ts";
import { admitUnseenCode } from "./solver/unseen-code.ts";
import type { Surroundings } from "./surroundings.ts";
import * as V from "./value.ts";

/** What the flow analysis found, beside what it left on the tree. */
export type Flow = Pick<
  Solver,
  "findings" | "world" | "sources" | "things" | "hosts" | "additions" | "strangers" | "survey" | "isOwnKey"
>;

interface FlowOptions {
  /** Has it tell which literals may be in each string. */
  followsTexts?: boolean;
  tracer?: Tracer;
  /** Copies of the page's handlers, to leave the facts on. */
  handlers?: T.FunctionNode[];
}

/**
 * Follows every value through the whole program, without regard to order (0-CFA, after Olin Shivers),
 * and only into code that can run. Each expression that can run is left with what it `holds` and its `act`,
 * and each function with its `usage`. The root's `act` is what the page's handlers do.
 */
export function analyseFlow(
  root: T.FunctionNode,
  surroundings: Surroundings,
  options: FlowOptions = {},
): Flow {
  const {
    followsTexts = false,
    tracer,
    handlers = surroundings.handlers.map((handler) => clone(handler)),
  } = options;
  const solver = new Solver(root, {
    survey: survey(root, handlers),
    tracer,
    surroundings,
    models: MODELS,
    followsTexts,
    activate,
  });
  solver.current = activationOf(solver, root);
  solver.keepDoing(() => admitUnseenCode(solver), { at: -1, how: "code" });
  const { isModule, isHandler } = surroundings;
  const self = isModule
    ? V.ANY_UNDEFINED
    : V.join(hostOf(solver, "window"), isHandler ? V.UNKNOWN : V.NOTHING);
  const result = isHandler ? "used" : "ignored";
  enter(solver, solver.current, self, NO_ARGUMENTS, { plainly: true, result, guarded: false });
  for (const handler of solver.survey.handlers) admitHandler(solver, handler);
  solver.run();
  root.act = actOfAll(solver.survey.handlers);
  settleInspections(solver);
  return solver;
}

function admitHandler(solver: Solver, handler: T.FunctionNode): void {
  const code = activationOf(solver, handler);
  code.isHandler = true;
  // The body's handlers are the window's.
  const self = V.join(hostOf(solver, "Element"), hostOf(solver, "window"));
  // That of its `onerror` is given a message.
  const event = listOf(V.join(hostOf(solver, "Event"), V.ANY_STRING));
  enter(solver, code, self, event, { plainly: true, result: "used", guarded: false });
}

function actOfAll(handlers: T.FunctionNode[]): Act | undefined {
  const acts: Act[] = [];
  for (const handler of handlers) {
    walk(handler, (node) => {
      if ("act" in node && node.act) acts.push(node.act);
    });
  }
  return acts.length > 0 ? acts.reduce(joinActs) : undefined;
}
