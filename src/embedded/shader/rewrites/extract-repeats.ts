import { constantPlaces } from "../constant-places.ts";
import { effectsOf, targetsOf } from "../effects.ts";
import { findUses } from "../moving.ts";
import { textLength } from "../numbers.ts";
import { fitsLowest } from "../precision.ts";
import {
  type Definition,
  type Expression,
  type Module,
  type Routine,
  reference,
  type Statement,
  type Variable,
} from "../tree.ts";
import { isAbstract, precisionClass } from "../types.ts";
import {
  copyStatements,
  eachNode,
  eachRoot,
  eachStatement,
  mapOperands,
  mapRoots,
  sameExpression,
} from "../walk.ts";
import type { Rewrite } from "./rewrite.ts";

const MAX_CANDIDATES = 12;

/** The parts that have to stay as they are: constant expressions, and places that are written to. */
function fixedParts(body: Statement[], shader: Module): Set<Expression> {
  const fixed = new Set(constantPlaces(body, shader));
  eachRoot(body, (root, owner) => {
    if (owner.kind === "declare" && owner.variable.constant) fixed.add(root);
    eachNode(root, (part) => {
      for (const target of targetsOf(part)) fixed.add(target);
    });
  });
  return fixed;
}

const known = new WeakMap<Routine, Expression[]>();

/** The longest values that the function's source spells out more than once. */
function repeatsIn({ routine, body }: Definition, shader: Module): Expression[] {
  const cached = known.get(routine);
  if (cached) return cached;
  const fixed = fixedParts(body, shader);
  const groups = new Map<string, { value: Expression; count: number }[]>();
  const visit = (value: Expression): void => {
    if (fixed.has(value)) return;
    const length =
      value.pure && value.type.base && !isAbstract(value.type) && value.size < 60 ? textLength(value) : 0;
    if (length > 4) {
      const shape = `${value.kind} ${value.size} ${length}`;
      const group = groups.get(shape) ?? [];
      const earlier = group.find((other) => sameExpression(other.value, value));
      if (earlier) return void earlier.count++;
      groups.set(shape, [...group, { value, count: 1 }]);
    }
    value.operands.forEach(visit);
  };
  eachRoot(body, visit);
  const saving = ({ value, count }: { value: Expression; count: number }): number =>
    (textLength(value) - 1) * (count - 1);
  const repeats = [...groups.values()]
    .flat()
    .filter((it) => saving(it) > 7 && !effectsOf(it.value).derivative && fitsLowest(it.value, shader))
    .sort((first, second) => saving(second) - saving(first))
    .slice(0, MAX_CANDIDATES)
    .map(({ value }) => value);
  known.set(routine, repeats);
  return repeats;
}

/** Declares the variable before the first statement that holds the value, or else further in. */
function extract(block: Statement[], variable: Variable, value: Expression, fixed: Set<Expression>): boolean {
  const replace = (part: Expression): Expression => {
    if (fixed.has(part)) return part;
    return sameExpression(part, value) ? reference(variable, part.at) : mapOperands(part, replace);
  };
  const copy = copyStatements(block);
  const holders = copy.filter((statement) => mapRoots([statement], replace));
  if (!holders.length) return false;
  const start = copy.indexOf(holders[0]);
  const after = copy.slice(start);
  const { reads } = effectsOf(value);
  let isInScope = true;
  eachStatement(after, (statement) => {
    if (statement.kind === "declare" && reads.has(statement.variable)) isInScope = false;
  });
  if (isInScope && (findUses(variable, value, after)?.count ?? 0) > 1) {
    block.splice(start, block.length, { kind: "declare", at: value.at, variable, value }, ...after);
    return true;
  }
  const holder = block[start];
  if (holder.kind === "if" && extract(holder.otherwise, variable, value, fixed)) return true;
  return "body" in holder && holder.kind !== "switch" && extract(holder.body, variable, value, fixed);
}

/** Holds a value that the source repeats in a new variable. Under most packers a repeat is the cheaper. */
export const extractRepeats: Rewrite = {
  name: "extract-repeats",
  start(definition, { shader, choose, setting }) {
    const { routine, body } = definition;
    let changed = false;
    for (const value of repeatsIn(definition, shader)) {
      if (!choose(value.at, setting("all", 0))) continue;
      const { type } = value;
      const precision = shader.lowestPrecisions[precisionClass(type) ?? ""];
      const key = `${shader.sites.get(value.at)}/repeat`;
      const variable: Variable = {
        source: "repeat",
        key,
        type,
        precision,
        storage: "local",
        hot: routine.hot,
        extracted: true,
      };
      if (extract(body, variable, value, fixedParts(body, shader))) changed = true;
    }
    return changed;
  },
};
