// The walk over statements. It goes only where control may go.
import type * as T from "../../syntax/tree.ts";
import { contains } from "../../syntax/walk.ts";
import type { Activation } from "../thing.ts";
import * as V from "../value.ts";
import { NO_ARGUMENTS } from "./arguments.ts";
import { assign } from "./assignments.ts";
import { letEscape } from "./escape.ts";
import { evaluate } from "./expressions.ts";
import { callForeign } from "./foreign.ts";
import { iterate } from "./iteration.ts";
import { keysListed } from "./listing.ts";
import { noteReturned } from "./returns.ts";
import type { Solver } from "./solver.ts";

/** A variable that its loop's test holds on one side of a limit, up to the first statement of the body that writes it. */
interface Counter {
  binding: T.Binding;
  min: number;
  max: number;
  until: T.Statement | undefined;
}

export function activate(solver: Solver, code: Activation): void {
  const { params, body } = code.node;
  solver.current = code;
  solver.site = code.node;
  params.forEach((param, index) => {
    assign(solver, param, solver.read(code.args[index]));
  });
  if (block(solver, body)) code.result.add(V.ANY_UNDEFINED);
}

/** Whether the block may run to its end. */
function block(solver: Solver, { body }: T.Block, counter?: Counter): boolean {
  let completes = true;
  for (const item of body) {
    if (counter && item === counter.until) solver.bounds.delete(counter.binding);
    const isHoisted = item.type === "Declare" && item.kind === "function";
    if (completes || isHoisted) completes = statement(solver, item) && completes;
  }
  return completes;
}

function statement(solver: Solver, node: T.Statement): boolean {
  switch (node.type) {
    case "Expression":
      evaluate(solver, node.value, false);
      return true;
    case "Declare":
      declaration(solver, node);
      return true;
    case "Block":
      return block(solver, node);
    case "If": {
      const test = evaluate(solver, node.test);
      const yes = V.mayBeTruthy(test) && block(solver, node.yes);
      const no = V.mayBeFalsy(test) && block(solver, node.no);
      return yes || no || V.isNothing(test);
    }
    case "For":
      forLoop(solver, node);
      return true;
    case "DoWhile":
      block(solver, node.body);
      evaluate(solver, node.test);
      return true;
    case "ForEach":
      forEach(solver, node);
      return true;
    case "Exit": {
      const isUsed = node.word === "throw" || solver.current.usage.result !== "ignored";
      const value = node.value ? evaluate(solver, node.value, isUsed) : V.ANY_UNDEFINED;
      solver.site = node;
      if (node.word === "throw") letEscape(solver, value);
      else solver.current.result.add(value);
      if (node.word === "return" && node.value) noteReturned(solver, node.value);
      return false;
    }
    case "Jump":
      return false;
    case "Labelled":
      statement(solver, node.body);
      return true;
    case "Switch":
      switchStatement(solver, node);
      return true;
    case "Try":
      tryStatement(solver, node);
      return true;
    case "With": {
      const object = evaluate(solver, node.object);
      solver.site = node;
      letEscape(solver, object);
      solver.withObjects.add(object);
      return block(solver, node.body);
    }
  }
}

function declaration(solver: Solver, { kind, target, value }: T.Declare): void {
  if (!value && kind === "var") return;
  const initial = value ? evaluate(solver, value) : V.ANY_UNDEFINED;
  if (kind.endsWith("using")) letEscape(solver, initial);
  assign(solver, target, initial);
}

function switchStatement(solver: Solver, node: T.Switch): void {
  const subject = evaluate(solver, node.subject);
  for (const { test, body } of node.cases) {
    const label = test ? evaluate(solver, test) : V.NOTHING;
    solver.site = node;
    solver.tracer?.look(solver, V.join(subject, label));
    block(solver, body);
  }
}

function forLoop(solver: Solver, node: T.For): void {
  for (const item of node.init) statement(solver, item);
  const test = node.test && evaluate(solver, node.test);
  if (test && !V.mayBeTruthy(test)) return;
  const counter = counterOf(solver, node);
  if (counter) solver.bounds.set(counter.binding, counter);
  block(solver, node.body, counter);
  if (counter) solver.bounds.delete(counter.binding);
  if (node.update) evaluate(solver, node.update, false);
}

function counterOf(solver: Solver, { test, body }: T.For): Counter | undefined {
  if (test?.type !== "Binary" || !/^[<>]=?$/.test(test.operator) || test.left.type !== "Name")
    return undefined;
  const { binding, holds: counter } = test.left;
  const limit = test.right.holds;
  // Any other function might run, and assign it, while the body waits or calls.
  const isOwn = !binding.shared && solver.survey.soleWriters.get(binding) === solver.current.node;
  if (!counter || !limit || !V.isOnly(limit, V.NUMERIC) || !isOwn) return undefined;
  const writes = (node: T.Node): boolean => node.type === "Store" && node.binding === binding;
  if (contains(test, writes)) return undefined;
  const until = body.body.find((item) => contains(item, writes));
  const isWhole = !(counter.kinds & V.FRACTION) && !test.operator.endsWith("=");
  return test.operator.startsWith("<")
    ? { binding, until, min: -Infinity, max: isWhole ? Math.ceil(limit.max) - 1 : limit.max }
    : { binding, until, min: isWhole ? Math.floor(limit.min) + 1 : limit.min, max: Infinity };
}

function forEach(solver: Solver, node: T.ForEach): void {
  const subject = evaluate(solver, node.subject);
  solver.begin(node);
  if (node.isAwait || node.kind?.endsWith("using")) callForeign(solver, subject, NO_ARGUMENTS);
  const item = node.word === "in" ? keysListed(solver, subject, "inherited") : iterate(solver, subject);
  if (node.isAwait) letEscape(solver, item);
  assign(solver, node.target, node.isAwait ? V.UNKNOWN : item);
  block(solver, node.body);
}

function tryStatement(solver: Solver, { body, handler, finalizer }: T.Try): void {
  solver.findings.handlesErrors = true;
  solver.tryDepth++;
  block(solver, body);
  if (!finalizer) solver.tryDepth--;
  if (handler?.param) assign(solver, handler.param, V.UNKNOWN);
  if (handler) block(solver, handler.body);
  if (!finalizer) return;
  solver.tryDepth--;
  block(solver, finalizer);
}
