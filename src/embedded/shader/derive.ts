import type { Decisions } from "../../search/contract.ts";
import { optionOf } from "../../search/option.ts";
import { lowersPrecision } from "./precision.ts";
import type { Context, Rewrite } from "./rewrites/rewrite.ts";
import type { Definition, Expression, Module } from "./tree.ts";
import { copyStatements, eachCall, mapOperands, mapRoots } from "./walk.ts";

/** A choice that came up, and how it was answered. */
export interface Question {
  answer: number;
  options: number;
  broad: boolean;
}

export interface Derived<Shader extends Module = Module> {
  shader: Shader;
  questions: Map<string, Question>;
  /** The names of the rewrites that changed something. */
  used: Set<string>;
  /** About a microsecond a unit. */
  work: number;
}

/** Rewrites settle long before this. It only bounds the time that a strange input can take. */
const MAX_ROUNDS = 12;

/** Runs the rewrites on a copy of the source. The result depends on nothing but the arguments. */
export function derive<Shader extends Module>(
  source: Shader,
  rewrites: readonly Rewrite[],
  decisions: Decisions,
  prefix: string,
): Derived<Shader> {
  const shader: Shader = {
    ...source,
    globals: copyStatements(source.globals),
    functions: source.functions.map((definition) => ({
      ...definition,
      body: copyStatements(definition.body),
    })),
  };
  const derived: Derived<Shader> = { shader, questions: new Map(), used: new Set(), work: 0 };
  const callCounts = new Map<string, number>();

  function ask(key: string, fallback: number, options: number, broad: boolean): number {
    const answer = optionOf(decisions[key], options) ?? fallback;
    derived.questions.set(key, { answer, options, broad });
    return answer;
  }

  const steps = rewrites.map((rewrite) => {
    const start = prefix + rewrite.name;
    const context: Context = {
      shader,
      callCounts,
      choose: (site, fallback, options = 2) =>
        ask(`${start}:${typeof site === "number" ? shader.sites.get(site) : site}`, fallback, options, false),
      setting: (name, fallback, options = 2) => ask(`${start}.${name}`, fallback, options, true),
    };
    return { rewrite, context };
  });

  function run(step: (rewrite: Rewrite, context: Context) => boolean | undefined): boolean {
    let changed = false;
    for (const { rewrite, context } of steps) {
      if (!step(rewrite, context)) continue;
      derived.used.add(rewrite.name);
      changed = true;
    }
    return changed;
  }

  const peepholes = steps.filter(({ rewrite }) => rewrite.expression);
  const settled = new Set<Expression>();
  function simplify(expression: Expression): Expression {
    if (!expression.operands.length || settled.has(expression)) return expression;
    let current = mapOperands(expression, simplify);
    if (current.unsound && !expression.unsound) current = expression;
    for (const { rewrite, context } of peepholes) {
      const result = rewrite.expression?.(current, context);
      if (!result || (result.unsound && !current.unsound) || lowersPrecision(current, result, shader))
        continue;
      derived.used.add(rewrite.name);
      return simplify(result);
    }
    settled.add(current);
    return current;
  }

  function settle(definition: Definition): void {
    for (let round = 0, changed = true; changed && round < MAX_ROUNDS; round++) {
      mapRoots(definition.body, (root) => {
        derived.work += root.size;
        return simplify(root);
      });
      changed = run((rewrite, context) => rewrite.statements?.(definition, context));
    }
  }

  for (const definition of shader.functions) run((rewrite, context) => rewrite.start?.(definition, context));
  for (let round = 0; round < MAX_ROUNDS; round++) {
    mapRoots(shader.globals, simplify);
    if (!run((rewrite, context) => rewrite.program?.(context)) && round > 0) break;
    callCounts.clear();
    for (const { body } of shader.functions) {
      eachCall(body, ({ head }) => callCounts.set(head.key, (callCounts.get(head.key) ?? 0) + 1));
    }
    shader.functions.forEach(settle);
  }
  run((rewrite, context) => rewrite.finish?.(context));
  return derived;
}
