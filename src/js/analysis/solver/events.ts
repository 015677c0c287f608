// The functions that the browser calls: from the event loop, or during any call of the host's.
import type { Usage } from "../../syntax/tree.ts";
import { INPUT_EVENTS, MOUSE_EVENTS, QUEUED_EVENTS } from "../host/corrections.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { getByName } from "./access.ts";
import { type Arguments, argumentAt, argumentsFrom, listOf, UNKNOWN_ARGUMENTS } from "./arguments.ts";
import { activationOf, enter, resultOf, unbind } from "./calls.ts";
import { letEscape } from "./escape.ts";
import { BY_CHANCE, hostOf } from "./hosts.ts";
import type { Solver } from "./solver.ts";

interface Occasion {
  /** The flag of the function's usage that says when it runs. */
  when: "scheduled" | "escapes";
  result: Usage["result"];
  guarded: boolean;
}

function callLater(solver: Solver, callback: Value, self: Value, args: Arguments, occasion: Occasion): Value {
  const giveUp = (lost: Value): Value => {
    letEscape(solver, V.join(lost, argumentsFrom(args, 0)));
    if (occasion.guarded) solver.raise("catches");
    return V.UNKNOWN;
  };
  const results = V.joinAll(callback.things, (thing) => {
    if (!thing.isCallable || thing.type === BY_CHANCE) return V.NOTHING;
    if (thing.bound) return callLater(solver, ...unbind(solver, thing.bound, args), occasion);
    if (thing.takes) {
      thing.takes.add(argumentAt(args, 0));
      return V.ANY_UNDEFINED;
    }
    const { code } = thing;
    if (!code || thing.classNode) return giveUp(thing.value);
    code.usage[occasion.when] = true;
    enter(solver, code, self, args, { ...occasion, plainly: true });
    return solver.aside(() => resultOf(solver, code));
  });
  return callback.kinds & V.FOREIGN ? V.join(results, giveUp(V.NOTHING)) : results;
}

/** Has the event loop call a function, which no call of the program's own can bring about. Gives its result. */
export function schedule(
  solver: Solver,
  callback: Value,
  self: Value,
  args: Arguments,
  result: Usage["result"] = "ignored",
  guarded = false,
): Value {
  return callLater(solver, callback, self, args, { when: "scheduled", result, guarded });
}

/** Any call of the host's may run such a function. But the host never hands it on. */
export function callAtAnyTime(
  solver: Solver,
  callback: Value,
  self: Value,
  args: Arguments,
  result: Usage["result"],
): Value {
  return callLater(solver, callback, self, args, { when: "escapes", result, guarded: solver.world.catches });
}

/** Adds a listener for events of these types, or makes it the target's `on…` property. */
export function listen(
  solver: Solver,
  types: Value,
  listener: Value,
  target: Value,
  isProperty: boolean,
): void {
  const exact = V.isOnly(types, V.STRING) && !types.texts.numerals ? types.texts.exact : undefined;
  const isOf = (...kinds: RegExp[]): boolean =>
    exact?.every((type) => kinds.some((kind) => kind.test(type))) === true;
  // The body's handlers are the window's, and so is what has no target.
  const isWindows =
    target.kinds & V.NULLISH || target.things.some(({ type }) => /^HTML(?:Body)?Element$/.test(type));
  const self = V.join(
    V.without(target, V.NULLISH),
    isWindows && (!isOf(INPUT_EVENTS) || !V.mayBeObject(target)) ? hostOf(solver, "window") : V.NOTHING,
  );
  const { dispatches } = solver.world;
  const inputType = isOf(MOUSE_EVENTS) ? "MouseEvent" : "UIEvent";
  const event = listOf(hostOf(solver, isOf(INPUT_EVENTS) && !dispatches ? inputType : "Event"));
  const isQueued = isOf(INPUT_EVENTS, QUEUED_EVENTS) && !dispatches;
  // The window's `onerror` is told a message and a place.
  const args = !isQueued && isProperty && (!exact || exact.includes("error")) ? UNKNOWN_ARGUMENTS : event;
  const occasion: Occasion = {
    when: isQueued ? "scheduled" : "escapes",
    result: !isProperty ? "ignored" : isQueued ? "cancels" : "used",
    guarded: false,
  };
  callLater(solver, listener, self, args, occasion);
  for (const thing of isProperty ? [] : listener.things)
    if (
      !thing.isCallable &&
      (thing.kind !== "host" || thing.type === "window" || solver.isOwnKey("handleEvent"))
    )
      callLater(solver, handleEventOf(solver, thing), thing.value, args, occasion);
}

/** The functions that the browser makes of attributes, which an `on…` property gives. They may then be called with anything. */
export function handlersOfAttributes(solver: Solver): Value {
  const { handlers } = solver.survey;
  const how = { plainly: true, result: "used", guarded: true } as const;
  for (const handler of handlers)
    enter(solver, activationOf(solver, handler), V.UNKNOWN, UNKNOWN_ARGUMENTS, how);
  const { hasOutsideCode, runsStrings, isHandler } = solver.surroundings;
  return handlers.length > 0 || hasOutsideCode || runsStrings || isHandler ? V.ANY_FOREIGN : V.NOTHING;
}

/** The browser asks an object for this at each event, so a getter could run at any time. */
function handleEventOf(solver: Solver, thing: Thing): Value {
  const { method, calls, foreign } = solver.aside(() => ({
    method: getByName(solver, thing.value, "handleEvent"),
    ...solver.act,
  }));
  const isUnseen = method.kinds & V.FOREIGN || method.things.some(({ kind }) => kind === "host");
  if (calls.length > 0 || foreign || isUnseen) letEscape(solver, thing.value);
  return method;
}
