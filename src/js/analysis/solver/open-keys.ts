// The names of members that an open key may be: those that the program spells out on its way, and those that fit a part of it.
import type { Key } from "../keys.ts";
import { ANY_TEXT, mayBe, OUTSIDE, type Texts } from "../texts.ts";
import { Cell } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import type { Solver } from "./solver.ts";

const hasParts = ({ start, end }: Texts): boolean => start !== "" || end !== "";

export function namesFor(solver: Solver, key: Texts): string[] {
  const spelled = solver.sources.spelledBy(key, solver.reader);
  solver.spend(spelled.length);
  if (!hasParts(key)) return spelled;
  solver.addedKeys.changes.watch(solver.reader);
  const added = [...solver.addedKeys.byOwner.values()].flatMap((keys) => [...keys]);
  return [...spelled, ...added.filter((name) => mayBe(key, name))];
}

/** Those of a few names that the key may be. */
export function namesAmong(solver: Solver, key: Key, names: Iterable<string>): string[] {
  return [...names].filter((name) =>
    typeof key === "string"
      ? key === name
      : solver.sources.spells(key, name, solver.reader) || (hasParts(key) && mayBe(key, name)),
  );
}

/** Whether the member that is being read is called at once. An open key may then name any method, spelled or not. */
export function isCalled({ site }: Solver): boolean {
  return site.type === "Member" && site.use === "call";
}

/**
 * Does `work` for each name, and joins the results. For the literals that have escaped, it is done once for all keys
 * with the same `tag`, so it mustn't depend on the site, and the caller has to allow for its effects.
 */
export function forNames(solver: Solver, key: Key, tag: string, work: (name: string) => Value): Value {
  if (typeof key === "string") return work(key);
  if (!(key.sources & OUTSIDE) || hasParts(key)) return V.joinAll(namesFor(solver, key), work);
  const cell = solver.sharedWork.get(tag) ?? new Cell();
  if (!solver.sharedWork.has(tag))
    solver.keepDoing(() => cell.add(V.joinAll(namesFor(solver, ANY_TEXT), work)));
  solver.sharedWork.set(tag, cell);
  const others = { ...key, sources: solver.sources.notEscaped(key.sources) };
  return V.join(solver.read(cell), V.joinAll(namesFor(solver, others), work));
}
