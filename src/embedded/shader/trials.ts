import type { Decisions, Trial } from "../../search/contract.ts";
import type { Derived } from "./derive.ts";
import type { Routine, Statement } from "./tree.ts";
import { eachNode, eachRoot } from "./walk.ts";

/** Parts the keys of a trial that gives several questions one answer. */
const AND = "\n";

export function answersOf({ key, value }: Trial): Decisions {
  return Object.fromEntries(key.split(AND).map((part) => [part, value]));
}

/** Each other answer to each question, and each function inlined together with all its variables. */
export function trialsOf({ questions, shader }: Derived, prefix: string): Trial[] {
  const trials: Trial[] = [];
  const calls: { callee: Routine; owner: Statement }[] = [];
  for (const { body } of shader.functions) {
    eachRoot(body, (root, owner) =>
      eachNode(root, (part) => part.kind === "call" && calls.push({ callee: part.head, owner })),
    );
  }
  // Copies match best if nothing in them needs a variable, and no one step of the way there pays by itself.
  for (const { routine } of shader.functions) {
    const key = `${prefix}inline-functions:${routine.key}`;
    if (questions.get(key)?.answer !== 0) continue;
    const start = `${prefix}inline-variables:`;
    const parameters = routine.parameters.map((parameter) => start + parameter.key);
    const locals = [...questions.keys()].filter((other) => other.startsWith(`${start}${routine.source}/`));
    const own = calls.filter(({ callee }) => callee === routine);
    // A variable that holds something made from the result could not be inlined while that took a call.
    const holders = own.flatMap(({ owner }) => (owner.kind === "declare" ? start + owner.variable.key : []));
    const trial = { key: [key, ...parameters, ...locals, ...holders].join(AND), value: 1, broad: false };
    // Once the names have settled to suit a function, its copies lose even where they would win in the end.
    if (own.length === 2) trials.push({ ...trial, broad: true });
    trials.push(trial);
  }
  for (const [key, { answer, options, broad }] of questions) {
    for (let value = 0; value < options; value++) if (value !== answer) trials.push({ key, value, broad });
  }
  return trials;
}

/** Each setting that several shaders have, for all of them at once: it pays most when they agree. */
export function jointTrials(parts: readonly { derived: Derived; prefix: string }[]): Trial[] {
  const alike = new Map<string, { keys: string[]; answers: number[]; options: number }>();
  for (const { derived, prefix } of parts) {
    for (const [key, { answer, options, broad }] of derived.questions) {
      if (!broad) continue;
      const { keys = [], answers = [] } = alike.get(key.slice(prefix.length)) ?? {};
      alike.set(key.slice(prefix.length), { keys: [...keys, key], answers: [...answers, answer], options });
    }
  }
  return [...alike.values()].flatMap(({ keys, answers, options }) =>
    Array.from({ length: options }, (_, value) => ({ key: keys.join(AND), value, broad: true })).filter(
      ({ value }) => answers.filter((answer) => answer !== value).length > 1,
    ),
  );
}
