// What the program puts on the host's objects. The browser's all keep it in one place, since one type may be many.
import { areRelated, hasMember } from "../host/interfaces.ts";
import type { Field, Thing } from "../thing.ts";
import type { Value } from "../value.ts";
import { loseField } from "./escape.ts";
import { reflect } from "./heap.ts";
import type { Solver } from "./solver.ts";

const watched = new WeakSet<Thing>();

/** Where to put something on a built-in. From then on it has to be looked after. */
export function additionsFor(solver: Solver, thing: Thing): Thing {
  const holder = thing.additions;
  if (!watched.has(holder)) watch(solver, holder);
  watched.add(holder);
  return holder;
}

/** What was put there escapes once it is read from an unknown object, or any key of its holder is seen. */
function watch(solver: Solver, holder: Thing): void {
  solver.keepDoing(() => {
    if (
      (solver.world.patchesBuiltIns || solver.surroundings.hasOutsideCode || solver.surroundings.anyName) &&
      holder.type !== "window"
    )
      reflect(solver, holder, "escapes");
    holder.watch(solver.reader);
    holder.keys.watch(solver.reader);
    solver.strangers.watch(solver.reader);
    for (const [key, field] of holder.fields) {
      field.cell.watch(solver.reader);
      const isStrangers = holder.type !== "window" && field.isPresent;
      solver.cause = holder.reflected ?? (isStrangers ? solver.strangers.fields.get(key)?.fixed : undefined);
      if (!solver.cause) continue;
      field.fixed ??= solver.cause;
      field.isRead = true;
      if (holder.reflected || solver.strangers.field(key).isRead) loseField(solver, key, field);
    }
  });
}

/** Puts a value on the host's thing, which may hide a member. */
export function addTo(solver: Solver, thing: Thing, key: string, value: Value): Field {
  const { byOwner, changes, madeUp } = solver.addedKeys;
  const keys = byOwner.get(thing) ?? new Set();
  if (!keys.has(key)) {
    changes.changed();
    for (const other of madeUp.keys()) if (sharesKeys(thing, other)) madeUp.delete(other);
  }
  byOwner.set(thing, keys.add(key));
  solver.addedOn.field(key).cell.add(thing.value);
  const field = additionsFor(solver, thing).field(key);
  field.cell.add(value);
  return field;
}

/** Whether something was put under the key on an object that may be this one. */
export function isAddedTo(solver: Solver, thing: Thing, key: string): boolean {
  return solver.read(solver.addedOn.field(key).cell).things.some((owner) => sharesKeys(owner, thing));
}

/** Whether what is put on the owner may be found on the thing. */
function sharesKeys(owner: Thing, thing: Thing): boolean {
  return thing.additions === thing ? owner === thing : areRelated(owner.type, thing.type);
}

/** The properties that the program has made up for such an object. Something is about to use their names. */
export function madeUpFields(solver: Solver, thing: Thing): [string, Field][] {
  const { changes, madeUp } = solver.addedKeys;
  changes.watch(solver.reader);
  const fields = madeUp.get(thing) ?? useMadeUpFields(solver, thing);
  madeUp.set(thing, fields);
  solver.spend(fields.length);
  return fields;
}

function useMadeUpFields(solver: Solver, thing: Thing): [string, Field][] {
  const { byOwner } = solver.addedKeys;
  const owners = [...byOwner.keys()].filter((owner) => sharesKeys(owner, thing));
  const keys = owners.flatMap((owner) => [...(byOwner.get(owner) ?? [])]);
  solver.spend(owners.length + keys.length);
  return [...new Set(keys)]
    .filter((key) => !hasMember(thing.type, key))
    .map((key) => {
      const field = thing.additions.field(key);
      field.fixed ??= solver.blame("computed");
      field.isRead = true;
      return [key, field];
    });
}
