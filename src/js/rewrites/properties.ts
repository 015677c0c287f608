import type { Flow } from "../analysis/flow.ts";
import { INDEX, keyOf } from "../analysis/keys.ts";
import { namesakesOf } from "../analysis/namesakes.ts";
import type { Thing } from "../analysis/thing.ts";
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

/** Whether every use of its properties is a site that we can see. */
export function isPrivate({ kind, escaped, reflected, isTakenWhole }: Thing): boolean {
  return kind !== "host" && !escaped && !reflected && !isTakenWhole;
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

/** Of the sites of one name, those that can be given another together. */
export function ownSites(name: string, sites: PropertySite[], flow: Flow): PropertySite[] {
  return namesakesOf(name, sites, flow).flatMap((group) => (group.isFixed ? [] : group.sites));
}
