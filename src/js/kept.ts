import type { Cause, Kept } from "../program/obstacles.ts";
import type { Draft } from "./draft.ts";

/** Names of this length could hardly be shorter. */
const SHORT = 2;

/** The names and the functions that a finished draft could not shorten, by what is to blame. */
export function keptIn({ longKeys, script }: Draft): Kept[] {
  const all = new Map<number, Kept>();
  const keptBy = (cause: Cause): Kept => {
    if (!all.has(cause.at)) all.set(cause.at, { cause, names: [], functions: [] });
    return all.get(cause.at) as Kept;
  };
  const named = [...longKeys];
  for (const [subject, cause] of script.surroundings.causes) {
    if ("type" in subject) keptBy(cause).functions.push(subject.at);
    else if (subject.named) named.push({ name: subject.name, cause });
  }
  // A name that stays for several causes is counted for the first.
  const seen = new Set<string>();
  for (const { name, cause } of named) {
    if (name.length > SHORT && !seen.has(name)) keptBy(cause).names.push(name);
    seen.add(name);
  }
  return [...all.values()].filter(({ cause }) => cause.at >= 0);
}
