import { isBuiltInKey, isKeyOfNumbers, keyOf } from "../analysis/heap.ts";
import { INDEX, type Thing } from "../analysis/thing.ts";
import * as V from "../analysis/value.ts";
import type * as T from "../syntax/tree.ts";
import { walk } from "../syntax/walk.ts";

/** A place where a property is named by a literal, with what it is a property of. */
export interface PropertySite {
  node: T.Member | T.Property | T.PatternProperty;
  key: T.Literal;
  owner: V.Value;
}

/** The sites in code that can run. Needs a fresh flow analysis. */
export function propertySites(root: T.Node): PropertySite[] {
  const sites: PropertySite[] = [];
  const add = (node: PropertySite["node"], owner: V.Value | undefined): void => {
    if (node.key.type === "Literal" && !node.key.live)
      sites.push({ node, key: node.key, owner: owner ?? V.NOTHING });
  };
  walk(root, (node) => {
    if (node.type === "Member") add(node, node.object.holds);
    if (node.type === "Property" && !/^(?:prototype|constructor|block)$/.test(node.kind))
      add(node, node.holds);
    if (node.type === "ObjectPattern")
      for (const member of node.members) if (member.type !== "Rest") add(member, node.holds);
  });
  return sites;
}

/** These things and all that they inherit from. */
export function lineageOf(things: readonly Thing[]): Thing[] {
  const all = new Set(things);
  for (const thing of all) for (const parent of thing.prototypes.value.things) all.add(parent);
  return [...all];
}

/** Whether every use of its keys is a site that we can see. */
export function isRenamable({ kind, escaped, reflected }: Thing): boolean {
  return kind !== "host" && !escaped && !reflected;
}

/** Whether every use of its properties is. */
export function isPrivate(thing: Thing): boolean {
  return isRenamable(thing) && !thing.isCopied;
}

export function isWhollyPrivate(owner: V.Value): boolean {
  return (owner.kinds & ~V.NULLISH) === 0 && lineageOf(owner.things).every(isPrivate);
}

/** The language looks these up by itself. */
export const IMPLICIT_KEYS = new Set(["length", "join", "prototype", INDEX]);

export function sitesByName(sites: PropertySite[]): Map<string, PropertySite[]> {
  const byName = new Map<string, PropertySite[]>();
  for (const site of sites) {
    const name = keyOf(V.ofConstant(site.key.value));
    if (!byName.has(name)) byName.set(name, []);
    byName.get(name)?.push(site);
  }
  return byName;
}

/** Of the sites of one name, those that touch renamable objects, provided that they touch no other that has such a key. */
export function ownSites(name: string, sites: PropertySite[]): PropertySite[] {
  const own = sites.filter(({ owner }) => V.isNothing(owner) || lineageOf(owner.things).some(isRenamable));
  const lackIt = isKeyOfNumbers(name) ? V.NULLISH : V.NULLISH | V.NUMERIC | V.BOOLEAN;
  const isOwn = ({ owner: { kinds, things } }: PropertySite): boolean =>
    (kinds & ~lackIt) === 0 &&
    lineageOf(things).every(isRenamable) &&
    !things.some((thing) => isBuiltInKey(thing, name));
  return own.every(isOwn) ? own : [];
}
