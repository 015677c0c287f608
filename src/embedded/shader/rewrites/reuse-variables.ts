import { effectsOf, substituteInList } from "../effects.ts";
import {
  assignment,
  type Declaration,
  evaluation,
  reference,
  type Statement,
  sameDeclaredType,
  type Variable,
} from "../tree.ts";
import { isPlain } from "../types.ts";
import { listsOf, type Replacements } from "../walk.ts";
import { inEachFunction, type Rewrite } from "./rewrite.ts";

/** Numbers the statements, and finds the number after which each variable's value no longer matters. */
function lifetimes(body: Statement[]): { places: Map<Statement, number>; ends: Map<Variable, number> } {
  const places = new Map<Statement, number>();
  const ends = new Map<Variable, number>();
  const births = new Map<Variable, number>();
  let clock = 0;
  const touch = (...roots: Statement["value"][]): void => {
    for (const root of roots)
      if (root) for (const variable of effectsOf(root).reads) ends.set(variable, clock);
  };
  const visit = (statement: Statement): void => {
    if (statement.kind === "loop") statement.start.forEach(visit);
    const start = ++clock;
    places.set(statement, start);
    if (statement.kind === "declare") births.set(statement.variable, start);
    touch(statement.value, statement.kind === "loop" ? statement.step : undefined);
    for (const list of statement.kind === "loop" ? [statement.body] : listsOf(statement)) list.forEach(visit);
    if (statement.kind !== "loop" && statement.kind !== "do") return;
    // The next turn of the loop may read whatever this one mentions.
    clock++;
    for (const [variable, end] of ends)
      if (end >= start && (births.get(variable) ?? 0) < start) ends.set(variable, clock);
  };
  body.forEach(visit);
  return { places, ends };
}

/** Stores a new value in a variable that is no longer needed, in place of declaring another. */
export const reuseVariables: Rewrite = {
  name: "reuse-variables",
  finish: inEachFunction(({ routine, body }, { shader, choose, setting }) => {
    const { places, ends } = lifetimes(body);
    const replacements: Replacements = new Map();
    /** The key of the variable whose value each one holds now. */
    const holds = new Map<Variable, string>();
    const family = (variable: Variable): string => (variable.splitFrom ?? variable).key;

    function pick(
      declaration: Declaration,
      scope: Variable[],
      before: Statement | undefined,
    ): Variable | undefined {
      const { variable, value } = declaration;
      if (!value || variable.constant || !isPlain(variable.type)) return undefined;
      const place = places.get(declaration) ?? 0;
      const { reads, writes } = effectsOf(value);
      const isAmong = (variables: Set<Variable>, other: Variable): boolean =>
        [...variables].some((it) => (replacements.get(it) ?? it) === other);
      // Drivers don't agree on `x=x++`.
      const free = scope.filter(
        (other) =>
          sameDeclaredType(other, variable) && (ends.get(other) ?? 0) <= place && !isAmong(writes, other),
      );
      if (!free.length) return undefined;
      // One that the value is made from may give `x*=y`, and one of the same origin repeats earlier text.
      const appeal = (other: Variable): number =>
        2 * +((holds.get(other) ?? family(other)) === family(variable)) + +isAmong(reads, other);
      free.sort((first, second) => appeal(second) - appeal(first));
      const extendsList = before?.kind === "declare" && sameDeclaredType(before.variable, variable);
      const fallback = appeal(free[0]) >= 2 || setting("eagerness", 1, 3) > +extendsList;
      return free[choose(variable.key, +fallback, Math.min(free.length, 2) + 1) - 1];
    }

    function visit(block: Statement[], scope: Variable[], mayChange: boolean): void {
      block.forEach((statement, index) => {
        if (statement.kind === "declare" && mayChange) {
          const { variable, value, at } = statement;
          const reused = pick(statement, scope, block[index - 1]);
          if (!reused || !value) {
            scope.push(variable);
            return;
          }
          block[index] = evaluation(assignment(reference(reused, at), value));
          replacements.set(variable, reused);
          holds.set(reused, family(variable));
          ends.set(reused, ends.get(variable) ?? 0);
        } else if (statement.kind === "loop") {
          const inner = [...scope];
          // WebGL 1 wants a loop to declare its counter, and then to leave it alone.
          visit(statement.start, inner, !shader.hasFixedLoops && statement.start.length === 1);
          visit(statement.body, inner, true);
        } else for (const list of listsOf(statement)) visit(list, [...scope], statement.kind !== "switch");
      });
    }

    visit(
      body,
      routine.parameters.filter(({ direction }) => direction === "in" && shader.dialect.assignsParameters),
      true,
    );
    substituteInList(body, replacements);
    return replacements.size > 0;
  }),
};
