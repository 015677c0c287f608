import type { Decisions, Trial } from "../search/contract.ts";
import type { Derived } from "./derive.ts";

/** Parts the keys of a trial that gives several questions one answer. */
const AND = "\n";

export function answersOf({ key, value }: Trial): Decisions {
  return Object.fromEntries(key.split(AND).map((part) => [part, value]));
}

/** Each other answer to each question, and each function inlined together with all its variables. */
export function trialsOf({ questions, shader }: Derived, prefix: string): Trial[] {
  const trials: Trial[] = [];
  // Copies match best if nothing in them needs a variable, and no one step of the way there pays by itself.
  for (const { routine } of shader.functions) {
    const key = `${prefix}inline-functions:${routine.key}`;
    if (questions.get(key)?.answer !== 0) continue;
    const start = `${prefix}inline-variables:`;
    const parameters = routine.parameters.map((parameter) => start + parameter.key);
    const locals = [...questions.keys()].filter((other) => other.startsWith(`${start}${routine.source}/`));
    trials.push({ key: [key, ...parameters, ...locals].join(AND), value: 1, broad: false });
  }
  for (const [key, { answer, options, broad }] of questions) {
    for (let value = 0; value < options; value++) if (value !== answer) trials.push({ key, value, broad });
  }
  return trials;
}
