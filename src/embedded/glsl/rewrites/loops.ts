import { binary, not, opposite } from "../../shader/algebra.ts";
import { effectsOf, isLazy, isLocal, mentions, usesIn } from "../../shader/effects.ts";
import { mayRunBefore } from "../../shader/moving.ts";
import { type Context, inEachFunction, type Rewrite } from "../../shader/rewrites/rewrite.ts";
import {
  assignment,
  type Expression,
  evaluation,
  type Loop,
  reference,
  type Statement,
  sameDeclaredType,
  withOperands,
} from "../../shader/tree.ts";
import { eachBlock, someStatement, substitute } from "../../shader/walk.ts";
import { joined } from "./commas.ts";

type Step = (loop: Loop, ask: (fallback: boolean) => boolean, block: Statement[]) => boolean;

/** The most statements before a `break` that may go into the test with it. */
const MAX_LEADING = 4;

function isExit(statement: Statement): boolean {
  return statement.kind === "if" && !statement.otherwise.length && statement.body[0]?.kind === "break";
}

/** What is left of a declaration once its variable is declared before the loop. */
function asAssignment(statement: Statement): Statement {
  if (statement.kind !== "declare" || !statement.value || statement.variable.constant) return statement;
  return evaluation(assignment(reference(statement.variable, statement.at), statement.value));
}

/** `d=x` and `d<e||d>f` to `(d=x)<e||d>f`, if the part that runs first reads the local once. */
function storedInside(store: Expression, test: Expression): Expression | undefined {
  const [first, ...others] = test.operands;
  if (isLazy(test) || test.head === "!") {
    const inner = storedInside(store, first);
    return inner && withOperands(test, [inner, ...others]);
  }
  const [target, value] = store.operands;
  if (store.kind !== "assign" || !value || target.kind !== "variable" || !isLocal(target.head))
    return undefined;
  const { count, lazy } = usesIn(test, target.head);
  return count === 1 && !lazy && test.pure && mayRunBefore(value, test)
    ? substitute(test, new Map([[target.head, store]]))
    : undefined;
}

/** `for(;a;){float d=x;if(d>b)break;` to `float d;for(;a&&!((d=x)>b);){`. */
const breakIntoTest: Step = (loop, ask, block) => {
  const count = loop.body.findIndex(isExit);
  const exit = loop.body[count]?.value;
  if (!exit || count > MAX_LEADING) return false;
  const leading = loop.body.slice(0, count);
  const parts = leading.map(asAssignment);
  const last = parts.at(-1);
  const inside = last?.kind === "expression" ? storedInside(last.value, not(exit)) : undefined;
  const test = joined([...(inside ? parts.slice(0, -1) : parts), evaluation(inside ?? not(exit))]);
  if (!test || !ask(count ? count === 1 && inside !== undefined : opposite(exit) !== undefined)) return false;
  loop.value = loop.value && loop.value.head !== 1 ? binary("&&", loop.value, test, test) : test;
  loop.body.splice(0, count + 1);
  const declarations = leading.filter((statement) => statement.kind === "declare");
  block.splice(block.indexOf(loop), 0, ...declarations.map((it) => ({ ...it, value: undefined })));
  return true;
};

/** `for(int i=0;i<n;i++)` to `for(int i=0;i++<n;)`, when nothing else looks at the counter. */
const stepIntoTest: Step = (loop, ask) => {
  const { start, value, step, body } = loop;
  const counter = step?.kind === "postfix" ? step.operands[0] : undefined;
  if (!step || counter?.kind !== "variable" || value?.kind !== "binary" || !/^[<>]/.test(value.head))
    return false;
  const [left, limit] = value.operands;
  const isOwn = start.some(
    (statement) => statement.kind === "declare" && statement.variable === counter.head,
  );
  if (!isOwn || left.head !== counter.head || effectsOf(limit).reads.has(counter.head)) return false;
  if (mentions(body, counter.head) || !ask(true)) return false;
  Object.assign(loop, { value: withOperands(value, [step, limit]), step: undefined });
  return true;
};

/** The last statement of the body into the step, where that saves a comma or the braces. */
const tailIntoStep: Step = (loop, ask) => {
  const { body, step } = loop;
  const value = body.length > 1 && joined([body[body.length - 1], ...(step ? [evaluation(step)] : [])]);
  if (!value || someStatement(body, ({ kind }) => kind === "continue")) return false;
  if (body.some((other) => other.kind === "declare" && effectsOf(value).reads.has(other.variable)))
    return false;
  if (!ask(!step || (body.length === 2 && body[0].kind !== "expression"))) return false;
  loop.step = value;
  body.pop();
  return true;
};

/** Declarations before the loop into its start, if they aren't needed after it. */
const declarationsIntoStart: Step = (loop, ask, block) => {
  const end = block.indexOf(loop);
  const after = block.slice(end + 1);
  const model = loop.start[0] ?? block[end - 1];
  if (model?.kind !== "declare") return false;
  const fits = (other: Statement): boolean =>
    other.kind === "declare" &&
    sameDeclaredType(other.variable, model.variable) &&
    !mentions(after, other.variable);
  const start = block.slice(0, end).findLastIndex((other) => !fits(other)) + 1;
  if (start === end || !ask(true)) return false;
  loop.start.unshift(...block.splice(start, end - start));
  return true;
};

const STEPS = { stepIntoTest, breakIntoTest, tailIntoStep, declarationsIntoStart };

function reshape(loop: Loop, block: Statement[], { shader, choose }: Context): boolean {
  const results = Object.entries(STEPS).map(([name, step]) =>
    step(loop, (fallback) => choose(`${shader.sites.get(loop.at)}/${name}`, +fallback) === 1, block),
  );
  if (loop.value?.kind !== "literal" || !loop.value.head) return results.includes(true);
  loop.value = undefined;
  return true;
}

/** Moves code into the head of a `for`. WebGL 1 allows none of this. */
export const loops: Rewrite = {
  name: "loops",
  finish: inEachFunction(({ body }, context) => {
    let changed = false;
    if (context.shader.hasFixedLoops) return false;
    eachBlock(body, (block) => {
      for (const statement of [...block])
        if (statement.kind === "loop" && reshape(statement, block, context)) changed = true;
    });
    return changed;
  }),
};
