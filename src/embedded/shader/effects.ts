import type { Effects, Expression, Statement, Variable } from "./tree.ts";
import { eachNode, eachStatement, mapRoots, type Replacements, someRoot, substitute } from "./walk.ts";

export function noEffects(): Effects {
  return { reads: new Set(), writes: new Set(), derivative: false, discards: false, slow: false };
}

/** The variable that `a.b[c].d` is a part of. */
export function rootVariable(target: Expression): Variable | undefined {
  if (target.kind === "variable") return target.head;
  const isPart = target.kind === "swizzle" || target.kind === "field" || target.kind === "index";
  return isPart ? rootVariable(target.operands[0]) : undefined;
}

/** The operands that this one operation stores into. */
export function targetsOf(expression: Expression): readonly Expression[] {
  const { operands } = expression;
  if (expression.kind === "assign" || expression.kind === "postfix") return [operands[0]];
  if (expression.kind === "builtin" && expression.head.target !== undefined)
    return [operands[expression.head.target]];
  if (expression.kind !== "call") return [];
  return operands.filter((_, index) => expression.head.parameters[index].direction !== "in");
}

function add(total: Effects, part: Effects): void {
  for (const variable of part.reads) total.reads.add(variable);
  for (const variable of part.writes) total.writes.add(variable);
  total.derivative ||= part.derivative;
  total.discards ||= part.discards;
  total.slow ||= part.slow;
}

const known = new WeakMap<Expression, Effects>();

/** `reads` holds every variable that is mentioned, the written ones too. */
export function effectsOf(expression: Expression): Effects {
  const cached = known.get(expression);
  if (cached) return cached;
  const effects = noEffects();
  eachNode(expression, (part) => {
    if (part.kind === "variable") effects.reads.add(part.head);
    else if (part.kind === "call") add(effects, part.head.effects);
    else if (part.kind === "builtin") effects.derivative ||= part.head.derivative;
    if (part.pure) return;
    if (part.kind === "builtin" && part.head.effects) add(effects, part.head.effects);
    for (const target of targetsOf(part)) {
      const variable = rootVariable(target);
      if (variable) effects.writes.add(variable);
    }
  });
  known.set(expression, effects);
  return effects;
}

/** A declaration counts as a write. */
export function effectsOfList(list: readonly Statement[]): Effects {
  const effects = noEffects();
  eachStatement(list, (statement) => {
    if (statement.value) add(effects, effectsOf(statement.value));
    if (statement.kind === "loop" && statement.step) add(effects, effectsOf(statement.step));
    if (statement.kind === "loop" || statement.kind === "do") effects.slow = true;
    if (statement.kind === "discard") effects.discards = true;
    if (statement.kind === "declare") effects.writes.add(statement.variable);
  });
  return effects;
}

export function isLocal(variable: Variable): boolean {
  return variable.storage === "local" || variable.storage === "parameter";
}

export function overlap(first: ReadonlySet<Variable>, second: ReadonlySet<Variable>): boolean {
  for (const variable of first) if (second.has(variable)) return true;
  return false;
}

/** Whether the two may run in either order. */
export function independent(first: Effects, second: Effects): boolean {
  if (first.discards || second.discards) return false;
  return !overlap(first.writes, second.reads) && !overlap(second.writes, first.reads);
}

export function mentions(list: readonly Statement[], variable: Variable): boolean {
  return someRoot(list, (root) => effectsOf(root).reads.has(variable));
}

/** Whether only the first operand is sure to be evaluated. */
export function isLazy(expression: Expression): boolean {
  if (expression.kind === "binary") return expression.head === "&&" || expression.head === "||";
  return expression.kind === "conditional";
}

/** How often the variable appears, and whether any of those places may be skipped. */
export function usesIn(expression: Expression, variable: Variable): { count: number; lazy: boolean } {
  const uses = { count: 0, lazy: false };
  const visit = (part: Expression, lazy: boolean): void => {
    if (part.kind === "variable" && part.head === variable) {
      uses.count++;
      uses.lazy ||= lazy;
    }
    for (let index = 0; index < part.operands.length; index++) {
      visit(part.operands[index], lazy || (index > 0 && isLazy(part)));
    }
  };
  visit(expression, false);
  return uses;
}

/** Whether all that it writes is written by its outermost assignment, after everything has been read. */
export function writesLast(root: Expression): boolean {
  return root.pure || (root.kind === "assign" && root.operands.every((operand) => operand.pure));
}

/** Like `substitute`, but quick when there is nothing to replace. */
export function substituteInRoot(root: Expression, replacements: Replacements): Expression {
  for (const variable of effectsOf(root).reads)
    if (replacements.has(variable)) return substitute(root, replacements);
  return root;
}

export function substituteInList(list: readonly Statement[], replacements: Replacements): void {
  if (replacements.size) mapRoots(list, (root) => substituteInRoot(root, replacements));
}
