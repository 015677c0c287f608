import { effectsOfList, rootVariable, substituteInRoot, targetsOf } from "./effects.ts";
import { mayRunBefore } from "./moving.ts";
import {
  assignment,
  type Definition,
  type Expression,
  evaluation,
  type Node,
  reference,
  type Statement,
  type Variable,
} from "./tree.ts";
import { isPlain, VOID } from "./types.ts";
import {
  copyStatements,
  eachStatement,
  leaves,
  mapOperands,
  mapRoots,
  type Replacements,
  someNode,
  someRoot,
  someStatement,
} from "./walk.ts";

function returns(list: Statement[]): boolean {
  return someStatement(list, ({ kind }) => kind === "return");
}

/** The list with each `return` turned into `store`, and what followed it into an `else`. Undefined for one in a loop. */
function withOneExit(list: Statement[], store: (value?: Expression) => Statement[]): Statement[] | undefined {
  const index = list.findIndex((statement) => returns([statement]));
  if (index < 0) return list;
  const [before, statement, rest] = [list.slice(0, index), list[index], list.slice(index + 1)];
  if (statement.kind === "return") return [...before, ...store(statement.value)];
  if (statement.kind !== "if" || (rest.length && !leaves(statement.body) && !leaves(statement.otherwise)))
    return undefined;
  const [body, otherwise] = [statement.body, statement.otherwise].map((branch) =>
    withOneExit(leaves(branch) ? branch : [...branch, ...rest], store),
  );
  return body && otherwise && [...before, { ...statement, body, otherwise }];
}

function hasFreeIndex(expression: Expression): boolean {
  return someNode(expression, ({ kind, operands }) => kind === "index" && !operands[1].constant);
}

interface Binding {
  replacements: Replacements;
  before: Statement[];
  after: Statement[];
}

/** Passes the arguments as GLSL does, by copying in and out, except where the copy can't be told from the original. */
function bind(call: Node<"call">, callee: Definition, isWholeEntry: boolean): Binding | undefined {
  const binding: Binding = { replacements: new Map(), before: [], after: [] };
  const written = targetsOf(call).map(rootVariable);
  for (const [index, parameter] of call.head.parameters.entries()) {
    const argument = call.operands[index];
    const { direction } = parameter;
    if (direction !== "in" && !call.operands.every((operand) => operand.pure)) return undefined;
    // WGSL's pointers can't alias, so the place itself will do.
    if (parameter.space) {
      if (hasFreeIndex(argument)) return undefined;
      binding.replacements.set(parameter, argument);
      continue;
    }
    const whole = argument.kind === "variable" ? argument.head : undefined;
    const isAlone =
      whole && !call.head.effects.reads.has(whole) && written.filter((it) => it === whole).length === 1;
    // An `out` parameter starts afresh, as an output does when the shader starts.
    const startsAlike = direction === "inout" || (isWholeEntry && whole?.storage === "output");
    // In place of a parameter, a constant would hand the arithmetic on it to the shader compiler.
    const isGiven = whole?.readOnly && !whole.constant;
    const isDirect =
      direction === "in"
        ? !isPlain(parameter.type) && isGiven && !effectsOfList(callee.body).writes.has(parameter)
        : isAlone &&
          startsAlike &&
          (whole.storage !== "output" || !someRoot(callee.body, hasFreeIndex)) &&
          whole.precision === parameter.precision;
    if (whole && (isDirect || parameter.type.kind === "sampler")) {
      binding.replacements.set(parameter, whole);
      continue;
    }
    if (!isPlain(parameter.type)) return undefined;
    const variable: Variable = { ...parameter, storage: "local", direction: undefined, readOnly: false };
    binding.replacements.set(parameter, variable);
    binding.before.push({
      kind: "declare",
      at: argument.at,
      variable,
      value: direction === "out" ? undefined : argument,
    });
    if (direction === "in") continue;
    // The place to copy back to is settled before the call, and the order of two copies is left open.
    if (hasFreeIndex(argument) || written.filter((it) => it === rootVariable(argument)).length > 1)
      return undefined;
    binding.after.push(evaluation(assignment(argument, reference(variable, argument.at))));
  }
  return binding;
}

/** A copy whose locals are new variables. */
export function freshCopy(body: Statement[], replacements: Replacements): Statement[] {
  const copy = copyStatements(body);
  eachStatement(copy, (statement) => {
    if (statement.kind !== "declare") return;
    const { variable } = statement;
    const splitFrom = variable.splitFrom && replacements.get(variable.splitFrom);
    statement.variable = {
      ...variable,
      splitFrom: splitFrom && !("kind" in splitFrom) ? splitFrom : variable.splitFrom,
    };
    replacements.set(variable, statement.variable);
  });
  mapRoots(copy, (root) => substituteInRoot(root, replacements));
  return copy;
}

/**
 * The statements that do what `statement` does, with the callee's body in place of one call.
 * The call must be one that is sure to run.
 */
export function spliceCall(
  statement: Statement,
  call: Node<"call">,
  callee: Definition,
  caller: Definition,
  inBraces: boolean,
): Statement[] | undefined {
  const { source, key, returns: type, precision, hot } = call.head;
  const root = statement.value;
  const isWhole = root === call && statement.kind === "expression";
  if (!root || (type === VOID ? !isWhole : !isPlain(type))) return undefined;
  const result: Variable = { source, key: `${key}/return`, type, precision, storage: "local", hot };
  const replace = (part: Expression): Expression =>
    part === call ? reference(result, call.at) : mapOperands(part, replace);
  const rest = replace(root);
  if (!mayRunBefore(call, rest)) return undefined;

  const isLast = isWhole && caller.body.at(-1) === statement;
  const binding = bind(call, callee, isLast && caller.body.length === 1 && caller.routine.isEntry === true);
  if (!binding) return undefined;
  const { before, after, replacements } = binding;
  const body = freshCopy(callee.body, replacements);
  const isTail =
    type === VOID ? isLast && caller.routine.returns === VOID : root === call && statement.kind === "return";
  if (isTail && !after.length && precision === caller.routine.precision && (type === VOID || leaves(body))) {
    return [...before, ...body];
  }

  const last = body.at(-1);
  const declaration: Statement = { kind: "declare", at: call.at, variable: result };
  const ending = isWhole ? [] : [{ ...statement, value: rest } as Statement];
  if (!inBraces && last?.kind === "return" && last.value && !returns(body.slice(0, -1))) {
    return [...before, ...body.slice(0, -1), { ...declaration, value: last.value }, ...after, ...ending];
  }
  const straight = withOneExit(body, (value) =>
    value ? [evaluation(assignment(reference(result, value.at), value))] : [],
  );
  if (!straight) return undefined;
  const opening = type === VOID ? [] : [declaration];
  if (!inBraces) return [...before, ...opening, ...straight, ...after, ...ending];
  return [...opening, { kind: "block", at: call.at, body: [...before, ...straight, ...after] }, ...ending];
}
