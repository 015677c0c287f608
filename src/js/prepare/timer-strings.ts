// The code in `setInterval("…")` is part of the program, and is read as a function. A spelling writes it as a string again.
import { containsOwn, hostNameOf, stringOf, usesContext } from "../analysis/queries.ts";
import { Scopes } from "../analysis/scopes.ts";
import * as make from "../syntax/make.ts";
import { parse } from "../syntax/parse.ts";
import { isDirectEval } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";
import { contains, walk } from "../syntax/walk.ts";

export const TIMER_STRINGS = "timer-strings";

export const isTimer = ({ callee }: T.Call): boolean =>
  /^Window\.set(?:Interval|Timeout)$/.test(hostNameOf(callee) ?? "");

/** In a string, a declaration makes a global, `this` is the window, and there is nothing to return from. */
export function differsAsString(node: T.FunctionNode): boolean {
  const isStuck = (inner: T.Node): boolean =>
    /^(?:Exit|Declare)$/.test(inner.type) ||
    (inner.type === "Expression" && inner.declares !== undefined) ||
    (inner.type === "ForEach" && inner.kind === "var");
  return usesContext(node) || containsOwn(node, isStuck);
}

function namesIn(root: T.Node): Set<string> {
  const names = new Set<string>();
  walk(root, (node) => {
    if (node.type === "Name" || node.type === "Store") names.add(node.binding.name);
  });
  return names;
}

/** The string as a function, whose offsets lie inside the literal. */
function callbackOf(literal: T.Expression): T.FunctionNode | undefined {
  const text = stringOf(literal);
  if (text === undefined) return undefined;
  try {
    const { root } = parse(" ".repeat(literal.at + 1) + text, "script");
    const callback = make.func("arrow", [], make.block(root.body.body, literal.at), literal.at);
    const differs =
      differsAsString(callback) || contains(callback, isDirectEval) || namesIn(root).has("arguments");
    return root.useStrict || differs ? undefined : { ...callback, wasString: true };
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Puts a function in the place of each timer's string, but for those at the `kept` offsets. Before names are resolved. */
export function openTimerStrings(root: T.FunctionNode, kept: ReadonlySet<number>): T.Call[] {
  const calls: T.Call[] = [];
  walk(root, (node) => {
    if (node.type !== "Call" || node.isNew || node.callee.type !== "Name" || !node.args[0]) return;
    if (!/^set(?:Interval|Timeout)$/.test(node.callee.binding.name) || kept.has(node.args[0].at)) return;
    const callback = callbackOf(node.args[0]);
    if (!callback) return;
    node.args[0] = callback;
    calls.push(node);
  });
  return calls;
}

/** The names that the code in these calls' strings has. */
export const namesInStrings = (calls: T.Call[]): string[] =>
  calls.flatMap(({ args }) => [...namesIn(args[0])]);

/**
 * The offsets of the strings that turn out to mean something else as functions. A string sees only globals, so no
 * variable around the call may have one of its names, and neither may the scope of a handler that holds the program.
 */
export function wronglyOpened(
  root: T.FunctionNode,
  calls: T.Call[],
  handlerScope?: ReadonlySet<string>,
): number[] {
  if (calls.length === 0) return [];
  const scopes = new Scopes(root);
  const isKept = (node: T.Node): boolean =>
    (node.type === "Function" || node.type === "Class") &&
    (node.verbatim !== undefined || ("portable" in node && node.portable === true));
  const isWrong = (call: T.Call): boolean => {
    const names = namesIn(call.args[0]);
    const isAround = (scope?: T.Node): boolean =>
      scope !== undefined && (scope !== root || handlerScope !== undefined) && scopes.isWithin(call, scope);
    return (
      !isTimer(call) ||
      scopes.isStrict(call) ||
      scopes.barrierOf(call) !== undefined ||
      contains(call.args[0], isKept) ||
      [...names].some((name) => handlerScope?.has(name)) ||
      [...scopes.variables.values()].some(({ binding, scope }) => names.has(binding.name) && isAround(scope))
    );
  };
  return calls.filter(isWrong).map(({ args }) => args[0].at);
}
