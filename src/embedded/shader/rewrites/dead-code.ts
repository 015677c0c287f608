import { effectsOf, effectsOfList, rootVariable } from "../effects.ts";
import {
  type Definition,
  type Expression,
  evaluation,
  type Routine,
  type Statement,
  type Variable,
} from "../tree.ts";
import { VOID } from "../types.ts";
import { eachBlock, eachNode, eachRoot, eachStatement, isJump, someStatement } from "../walk.ts";
import type { Context, Rewrite } from "./rewrite.ts";

/** The local that a statement does nothing with but store into. */
function storedInto(statement: Statement): Variable | undefined {
  if (statement.kind !== "expression" || statement.value.kind !== "assign") return undefined;
  const [target, value] = statement.value.operands;
  const variable = target.pure ? rootVariable(target) : undefined;
  return variable && (!value || value.pure || !effectsOf(value).reads.has(variable)) ? variable : undefined;
}

/** Locals whose values are never looked at, and whose every mention can be taken out. */
function unreadLocals({ body }: Definition): Set<Variable> {
  const unread = new Set<Variable>();
  const removable = new Set<Statement>();
  eachBlock(body, (block) => {
    for (const statement of block) {
      removable.add(statement);
      if (statement.kind === "declare") unread.add(statement.variable);
    }
  });
  eachRoot(body, (root, owner) => {
    const stored = removable.has(owner) && storedInto(owner);
    for (const variable of effectsOf(root).reads) if (variable !== stored) unread.delete(variable);
  });
  return unread;
}

function effectsOnly(value: Expression | undefined): Statement[] {
  return !value || value.pure ? [] : [evaluation(value)];
}

function isIdleLoop(statement: Statement): boolean {
  if (statement.kind !== "loop" || someStatement(statement.body, ({ kind }) => kind === "return"))
    return false;
  const { writes, discards } = effectsOfList([statement]);
  eachStatement([statement], (inner) => inner.kind === "declare" && writes.delete(inner.variable));
  return !discards && writes.size === 0;
}

/** What is left of a statement, or undefined if it stays. */
function remains(statement: Statement, unread: Set<Variable>, mayPrune: boolean): Statement[] | undefined {
  const stored = storedInto(statement);
  if (stored && unread.has(stored)) return effectsOnly(statement.value?.operands[1]);
  if (statement.kind === "declare")
    return unread.has(statement.variable) ? effectsOnly(statement.value) : undefined;
  if (statement.kind === "expression") return statement.value.pure ? [] : undefined;
  if (statement.kind === "block")
    return statement.body.some(({ kind }) => kind === "declare") ? undefined : statement.body;
  if (statement.kind !== "if") return isIdleLoop(statement) ? [] : undefined;
  if (statement.value.kind === "literal" && mayPrune)
    return statement.value.head ? statement.body : statement.otherwise;
  return statement.body.length || statement.otherwise.length ? undefined : effectsOnly(statement.value);
}

function endsInReturn(list: Statement[]): boolean {
  const last = list.at(-1);
  return last?.kind === "if"
    ? endsInReturn(last.body) && endsInReturn(last.otherwise)
    : last?.kind === "return";
}

function statements(definition: Definition, { shader }: Context): boolean {
  const { routine, body } = definition;
  const unread = unreadLocals(definition);
  // A function with a value has to keep some `return`, even one that is never reached.
  const mayPrune =
    (routine.returns === VOID || endsInReturn(body)) &&
    !(shader.dialect.checksExits && someStatement(body, (it) => it.kind === "loop" && !it.value));
  let changed = false;
  eachBlock(body, (block) => {
    for (let index = 0; index < block.length; index++) {
      const statement = block[index];
      const left = remains(statement, unread, mayPrune);
      if (left) block.splice(index--, 1, ...left);
      else if (mayPrune && isJump(statement) && statement.kind !== "discard" && index + 1 < block.length) {
        block.length = index + 1;
      } else continue;
      changed = true;
    }
  });
  if (routine.returns !== VOID || body.at(-1)?.kind !== "return") return changed;
  body.pop();
  return true;
}

/** Drops the functions and globals that the entry doesn't reach. */
function program({ shader }: Context): boolean {
  const used = new Set<Routine | Variable>();
  const mark = (list: Statement[]): void =>
    eachRoot(list, (root) =>
      eachNode(root, (part) => (part.kind === "call" || part.kind === "variable") && used.add(part.head)),
    );
  const count = shader.functions.length + shader.globals.length;
  for (const { routine, body } of shader.functions.toReversed())
    if (routine.isEntry || used.has(routine)) mark(body);
  shader.functions = shader.functions.filter(({ routine }) => routine.isEntry || used.has(routine));
  const stays = (variable: Variable): boolean => used.has(variable) || variable.stays === true;
  for (const global of shader.globals.toReversed()) if (stays(global.variable)) mark([global]);
  shader.globals = shader.globals.filter(({ variable }) => stays(variable));
  return shader.functions.length + shader.globals.length < count;
}

/** Drops what is never reached and what is never looked at. */
export const deadCode: Rewrite = { name: "dead-code", statements, program };
