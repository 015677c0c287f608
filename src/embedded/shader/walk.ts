import {
  type Expression,
  type Node,
  reference,
  type Statement,
  type Variable,
  withOperands,
} from "./tree.ts";

const NO_LISTS: Statement[][] = [];

/** The statement lists directly inside a statement, in the order of the text. */
export function listsOf(statement: Statement): Statement[][] {
  if (statement.kind === "if") return [statement.body, statement.otherwise];
  if (statement.kind === "loop") return [statement.start, statement.body];
  return "body" in statement ? [statement.body] : NO_LISTS;
}

/** Outer statements first. */
export function eachStatement(list: readonly Statement[], visit: (statement: Statement) => void): void {
  for (const statement of list) {
    visit(statement);
    for (const inner of listsOf(statement)) eachStatement(inner, visit);
  }
}

export function someStatement(list: readonly Statement[], test: (statement: Statement) => boolean): boolean {
  return list.some((it) => test(it) || listsOf(it).some((inner) => someStatement(inner, test)));
}

/**
 * Visits the lists that run from top to bottom and may take any statement, inner ones first.
 * That leaves out the start of a loop and the body of a switch.
 */
export function eachBlock(list: Statement[], visit: (block: Statement[]) => void): void {
  const descend = (statements: Statement[]): void => {
    for (const statement of statements) {
      if (statement.kind === "switch") descend(statement.body);
      else if ("body" in statement) eachBlock(statement.body, visit);
      if (statement.kind === "if") eachBlock(statement.otherwise, visit);
    }
  };
  descend(list);
  visit(list);
}

/** Visits each whole expression. */
export function eachRoot(
  list: readonly Statement[],
  visit: (root: Expression, owner: Statement) => void,
): void {
  eachStatement(list, (statement) => {
    if (statement.value) visit(statement.value, statement);
    if (statement.kind === "loop" && statement.step) visit(statement.step, statement);
  });
}

export function someRoot(list: readonly Statement[], test: (root: Expression) => boolean): boolean {
  const passes = (root: Expression | undefined): boolean => root !== undefined && test(root);
  return someStatement(list, (it) => passes(it.value) || (it.kind === "loop" && passes(it.step)));
}

/** Replaces each whole expression, and says whether any changed. */
export function mapRoots(
  list: readonly Statement[],
  change: (root: Expression, owner: Statement) => Expression,
): boolean {
  let changed = false;
  const apply = (root: Expression, owner: Statement): Expression => {
    const result = change(root, owner);
    changed ||= result !== root;
    return result;
  };
  eachStatement(list, (statement) => {
    if (statement.value) statement.value = apply(statement.value, statement);
    if (statement.kind === "loop" && statement.step) statement.step = apply(statement.step, statement);
  });
  return changed;
}

export function eachNode(expression: Expression, visit: (part: Expression) => void): void {
  visit(expression);
  for (const operand of expression.operands) eachNode(operand, visit);
}

export function eachCall(list: readonly Statement[], visit: (call: Node<"call">) => void): void {
  eachRoot(list, (root) => eachNode(root, (part) => part.kind === "call" && visit(part)));
}

export function someNode(expression: Expression, test: (part: Expression) => boolean): boolean {
  return test(expression) || expression.operands.some((operand) => someNode(operand, test));
}

/** The same expression, if no operand changes. */
export function mapOperands(expression: Expression, change: (operand: Expression) => Expression): Expression {
  let operands: Expression[] | undefined;
  for (let index = 0; index < expression.operands.length; index++) {
    const result = change(expression.operands[index]);
    if (result === expression.operands[index]) continue;
    operands ??= [...expression.operands];
    operands[index] = result;
  }
  return operands ? withOperands(expression, operands) : expression;
}

/** Rebuilds from the leaves up. */
export function mapNodes(expression: Expression, change: (part: Expression) => Expression): Expression {
  const visit = (part: Expression): Expression => change(mapOperands(part, visit));
  return visit(expression);
}

/** What to put in a variable's place: a value, or another variable. */
export type Replacements = Map<Variable, Expression | Variable>;

export function substitute(expression: Expression, replacements: Replacements): Expression {
  return mapNodes(expression, (part) => {
    const found = part.kind === "variable" && replacements.get(part.head);
    if (!found) return part;
    return "kind" in found ? found : reference(found, part.at);
  });
}

export function copyStatements<T extends Statement>(list: readonly T[]): T[] {
  return list.map((statement) => {
    const copy: Statement = { ...statement };
    if ("body" in copy) copy.body = copyStatements(copy.body);
    if (copy.kind === "if") copy.otherwise = copyStatements(copy.otherwise);
    if (copy.kind === "loop") copy.start = copyStatements(copy.start);
    return copy as T;
  });
}

export function sizeOf(list: readonly Statement[]): number {
  let size = 0;
  eachStatement(list, (statement) => {
    size += 2 + (statement.value?.size ?? 0);
  });
  return size;
}

export function sameExpression(first: Expression, second: Expression): boolean {
  if (first === second) return true;
  if (first.kind !== second.kind || first.type !== second.type || first.size !== second.size) return false;
  return (
    headText(first) === headText(second) &&
    first.operands.length === second.operands.length &&
    first.operands.every((operand, index) => sameExpression(operand, second.operands[index]))
  );
}

function headText(expression: Expression): unknown {
  if (expression.kind === "swizzle") return expression.head.join();
  return expression.kind === "builtin" ? expression.head.name : expression.head;
}

/** Whether control never reaches the end of the list. */
export function leaves(list: readonly Statement[]): boolean {
  const last = list.at(-1);
  if (!last) return false;
  if (last.kind === "if") return leaves(last.body) && leaves(last.otherwise);
  if (last.kind === "block") return leaves(last.body);
  return isJump(last);
}

export function isJump({ kind }: Statement): boolean {
  return kind === "return" || kind === "break" || kind === "continue" || kind === "discard";
}
