// What follows from code that we can't see: other scripts, and strings that are run.
import { hasMember, powersNamed } from "../host/interfaces.ts";
import { ANY_KEY } from "../keys.ts";
import { givesWindow } from "../string-code.ts";
import { ANY_TEXT } from "../texts.ts";
import * as V from "../value.ts";
import { get, set } from "./access.ts";
import { additionsFor, addTo } from "./additions.ts";
import { letEscape } from "./escape.ts";
import { getOfForeign, setOfForeign, writeStranger } from "./foreign.ts";
import { reflect } from "./heap.ts";
import { ANY_PROTOTYPE, hostOf } from "./hosts.ts";
import { namesFor } from "./open-keys.ts";
import type { Solver } from "./solver.ts";

/** The language's only ways from an object or a class to a prototype. */
const WAYS_TO_PROTOTYPES = ["prototype", "__proto__", "getPrototypeOf"];

/** The owners of its only functions that assign a key which they are given. */
const KEY_WRITERS = ["Object", "Reflect"];

/** It may make accessors, and use any member that it names. */
export function admitUnseenCode(solver: Solver): void {
  const { hasOutsideCode, runsStrings, anyName, words } = solver.surroundings;
  if (!hasOutsideCode && !runsStrings) return;
  solver.raise("accessTraps");
  admitChangesToBuiltIns(solver);
  if (hasOutsideCode || anyName) {
    solver.raise("dispatches");
    reflect(solver, additionsFor(solver, solver.additions));
  }
  if (anyName || [...words].some(givesWindow)) letEscape(solver, hostOf(solver, "window"));
  for (const word of words) {
    const { things } = getOfForeign(solver, word);
    writeStranger(solver, word, false);
    if (powersNamed(word).length > 0) letEscape(solver, V.withThings(V.NOTHING, things));
  }
}

/** A built-in that it holds escapes, and so gets every key that is assigned on an unknown object. */
function admitChangesToBuiltIns(solver: Solver): void {
  const { heldNames, replacedKeys, computesKeys, words } = solver.surroundings;
  for (const key of replacedKeys) solver.replacedKeys.add(key);
  if (computesKeys) for (const key of namesFor(solver, ANY_TEXT)) setOfForeign(solver, key, V.UNKNOWN);
  const copiesKeys = computesKeys || KEY_WRITERS.some((name) => words.has(name));
  for (const name of heldNames) {
    if (!hasMember("window", name) || givesWindow(name)) continue;
    const owners = get(solver, hostOf(solver, "window"), name).things.filter(
      ({ kind, member }) => kind === "host" && !member,
    );
    letEscape(solver, V.withThings(V.NOTHING, owners));
    for (const owner of owners)
      if (copiesKeys && owner.additions === owner) addTo(solver, owner, ANY_KEY, V.UNKNOWN);
  }
  if (WAYS_TO_PROTOTYPES.some((name) => heldNames.has(name)))
    for (const key of replacedKeys) set(solver, hostOf(solver, ANY_PROTOTYPE), key, V.UNKNOWN);
}
