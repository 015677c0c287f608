import { effectsOf, isLazy, usesIn } from "../effects.ts";
import { isTrivial, MAX_RESULT_DEPTH, mayRepeat, startsWithValue } from "../moving.ts";
import { keepsPrecision } from "../precision.ts";
import { spliceCall } from "../splice-call.ts";
import type { Definition, Expression, Module, Node, Routine, Statement } from "../tree.ts";
import { eachBlock, eachCall, mapNodes, mapRoots, type Replacements, sizeOf, substitute } from "../walk.ts";
import type { Context, Rewrite } from "./rewrite.ts";

const [KEEP, INLINE, IN_BRACES] = [0, 1, 2];
/** The most tokens that copies of one function may add up to. */
const MAX_COPIED = 2500;
/** For each setting, the size up to which a function with several calls is inlined unless the search objects. */
const SMALL = [0, 10, 20, 40, 90];

function returnedValue({ body }: Definition): Expression | undefined {
  return body.length === 1 && body[0].kind === "return" && body[0].value?.pure ? body[0].value : undefined;
}

/** The callee's one expression with the arguments in it. Unless `mayCopy`, only trivial ones are repeated. */
function substituted(
  call: Node<"call">,
  callee: Definition,
  shader: Module,
  mayCopy: boolean,
): Expression | undefined {
  const value = returnedValue(callee);
  const { parameters, returns, precision } = call.head;
  if (!value || !call.pure) return undefined;
  const replacements: Replacements = new Map();
  for (const [index, parameter] of parameters.entries()) {
    const argument = call.operands[index];
    const { count, lazy } = usesIn(value, parameter);
    if (count > 1 && !((mayCopy || isTrivial(argument)) && mayRepeat(argument, count, parameter.hot)))
      return undefined;
    if ((lazy && effectsOf(argument).derivative) || !keepsPrecision(parameter, argument, shader))
      return undefined;
    replacements.set(parameter, argument);
  }
  const result = substitute(value, replacements);
  return !result.unsound && keepsPrecision({ type: returns, precision }, result, shader) ? result : undefined;
}

/** The calls that are sure to run, inner ones first. */
function certainCalls(expression: Expression): Node<"call">[] {
  const operands = isLazy(expression) ? expression.operands.slice(0, 1) : expression.operands;
  return [...operands.flatMap(certainCalls), ...(expression.kind === "call" ? [expression] : [])];
}

interface Choice {
  callee: Definition;
  way: number;
}

/** How to treat each function that this one calls, leaving out those that stay. */
function plan({ body }: Definition, { shader, choose, setting, callCounts }: Context): Map<Routine, Choice> {
  const chosen = new Map<Routine, Choice>();
  const called = new Set<Routine>();
  eachCall(body, ({ head }) => called.add(head));
  for (const callee of shader.functions) {
    const { routine } = callee;
    if (!called.has(routine) || routine.isEntry) continue;
    const [calls, size] = [callCounts.get(routine.key) ?? 1, sizeOf(callee.body)];
    if (calls > 1 && size * calls > MAX_COPIED) continue;
    const isWorthIt = calls === 1 || size <= SMALL[setting("size", 1, SMALL.length)];
    const way = choose(routine.key, isWorthIt ? INLINE : KEEP, calls > 1 && !returnedValue(callee) ? 3 : 2);
    if (way !== KEEP) chosen.set(routine, { callee, way });
  }
  return chosen;
}

/** Puts a function's body where it is called, whether that is one expression or many statements. */
export const inlineFunctions: Rewrite = {
  name: "inline-functions",
  statements(definition, context) {
    const { shader } = context;
    const chosen = plan(definition, context);
    if (!chosen.size) return false;
    const inPlace = (mayCopy: boolean): boolean =>
      mapRoots(definition.body, (root) => {
        const result = mapNodes(root, (part) => {
          if (part.kind !== "call") return part;
          const callee = chosen.get(part.head)?.callee;
          return (callee && substituted(part, callee, shader, mayCopy)) ?? part;
        });
        return result.unsound || result.depth > MAX_RESULT_DEPTH ? root : result;
      });
    const spliced = (statement: Statement): Statement[] | undefined => {
      for (const call of statement.value && startsWithValue(statement) ? certainCalls(statement.value) : []) {
        const { callee, way } = chosen.get(call.head) ?? {};
        const result = callee && spliceCall(statement, call, callee, definition, way === IN_BRACES);
        if (result) return result;
      }
      return undefined;
    };
    let changed = inPlace(false);
    eachBlock(definition.body, (block) => {
      for (let index = 0; index < block.length; index++) {
        const statements = spliced(block[index]);
        if (!statements) continue;
        block.splice(index--, 1, ...statements);
        changed = true;
      }
    });
    return inPlace(true) || changed;
  },
};
