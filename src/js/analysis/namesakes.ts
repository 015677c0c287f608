// Which uses of one property name may mean the same property, and whether those could be given another name.

import type { Cause } from "../../program/obstacles.ts";
import type { Flow } from "./flow.ts";
import { hasMember } from "./host/interfaces.ts";
import { isBuiltInKey } from "./keys.ts";
import { primitiveTypesOf } from "./solver/access.ts";
import { BY_CHANCE, isLanguagePrototype } from "./solver/hosts.ts";
import type { Thing } from "./thing.ts";
import * as V from "./value.ts";

/** The sites of one name that meet on some object, directly or through others. */
export interface Namesakes<Site> {
  sites: Site[];
  holders: Set<Thing>;
  /** Something that is no such site uses the name there. */
  isFixed: boolean;
  /** What, if it is the program's doing. */
  cause: Cause | undefined;
}

/** The thing, and all on which a look-up in it may go on. */
export function holdersOf(thing: Thing, { hosts }: Flow): Thing[] {
  const all = new Set([thing]);
  for (const { prototypes, kind } of all) {
    for (const parent of prototypes.value.things) all.add(parent);
    const builtIn = kind === "object" ? undefined : hosts.get(`${kind}.prototype`);
    if (builtIn) all.add(builtIn);
  }
  return [...all];
}

export function namesakesOf<Site extends { owner: V.Value }>(
  name: string,
  sites: Site[],
  flow: Flow,
): Namesakes<Site>[] {
  const groupOf = new Map<Thing, Namesakes<Site>>();
  const groups = new Set<Namesakes<Site>>();
  for (const site of sites) {
    let group: Namesakes<Site> = { sites: [site], holders: new Set(), isFixed: false, cause: undefined };
    groups.add(group);
    const bar = (reason: Cause | boolean | undefined): void => {
      group.isFixed ||= Boolean(reason);
      if (typeof reason === "object") group.cause ??= reason;
    };
    const { kinds, things } = site.owner;
    const types = kinds & V.FOREIGN ? [] : primitiveTypesOf(site.owner);
    bar(
      kinds & V.FOREIGN
        ? true
        : types.some((type) => hasMember(type, name) || name in {} || !flow.isOwnKey(name)),
    );
    const waiting = new Set([
      ...things,
      ...types.flatMap((type) => flow.hosts.get(`${type}.prototype`) ?? []),
    ]);
    for (const thing of waiting) {
      if (thing.kind === "host") bar(barOfHost(thing, name, flow));
      // A prototype of the language's that was given nothing joins nothing.
      const holder = thing.additions;
      if (thing.kind === "host" && !holder.fields.get(name)?.isPresent) continue;
      const other = groupOf.get(holder);
      if (other) {
        if (other !== group) group = merged(other, group, groupOf, groups);
        continue;
      }
      groupOf.set(holder, group);
      group.holders.add(holder);
      bar(holder.reflected ?? holder.fields.get(name)?.fixed);
      if (thing.kind === "host") continue;
      bar(thing.escaped ?? (isBuiltInKey(thing, name) || (thing.kind !== "object" && !flow.isOwnKey(name))));
      for (const link of holdersOf(thing, flow)) waiting.add(link);
      for (const partner of thing.partners ?? []) if (partner.fields.has(name)) waiting.add(partner);
    }
  }
  return [...groups];
}

function barOfHost(thing: Thing, name: string, flow: Flow): boolean {
  const { type } = thing;
  if (type === BY_CHANCE) return hasMember("function", name);
  if (hasMember(type, name) || hasMember(type, "@named") || name in {} || flow.world.patchesBuiltIns)
    return true;
  // A name that our tables lack may still be a member, unless the program has put it there.
  return isLanguagePrototype(thing) || thing.hostName.endsWith(".prototype")
    ? !flow.isOwnKey(name)
    : !thing.additions.fields.get(name)?.isPresent;
}

function merged<Site>(
  first: Namesakes<Site>,
  second: Namesakes<Site>,
  groupOf: Map<Thing, Namesakes<Site>>,
  groups: Set<Namesakes<Site>>,
): Namesakes<Site> {
  first.sites.push(...second.sites);
  for (const holder of second.holders) {
    first.holders.add(holder);
    groupOf.set(holder, first);
  }
  first.isFixed ||= second.isFixed;
  first.cause ??= second.cause;
  groups.delete(second);
  return first;
}
