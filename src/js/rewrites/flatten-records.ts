import { keyName } from "../analysis/queries.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { partsOf } from "./open-objects.ts";
import {
  IMPLICIT_KEYS,
  isWhollyPrivate,
  ownSites,
  type PropertySite,
  propertySites,
  sitesByName,
} from "./properties.ts";
import type { Rewrite } from "./rewrite.ts";

/**
 * `{ at: { x, y } }` becomes `{ at_x, at_y }`, where the outer objects are private, and the inner ones are only
 * made there and only reached as `.at.x` or `.at.y`.
 */
export const flattenRecords: Rewrite = {
  name: "flatten-records",
  apply(draft) {
    while (flattenOne(draft)) draft.refresh();
  },
};

function flattenOne(draft: Draft): boolean {
  const flow = draft.flow();
  const { computedKeys } = flow.findings;
  const byName = sitesByName(propertySites(draft.root));
  for (const [name, all] of byName) {
    if (
      IMPLICIT_KEYS.has(name) ||
      !all.some(({ node }) => node.type === "Property" && node.value.type === "Object")
    )
      continue;
    const sites = ownSites(name, all, flow);
    const keys = sharedKeys(sites);
    if (!keys || keys.some((key) => byName.has(`${name}_${key}`) || computedKeys.has(`${name}_${key}`)))
      continue;
    if (
      !sites.every(({ node, owner }) => isWhollyPrivate(owner) && isFlattenable(node, keys, draft)) ||
      !draft.offer(sites[0].key, true)
    )
      continue;
    for (const { node } of sites.toReversed()) flatten(node, name, draft);
    return true;
  }
  return false;
}

/** The keys of the literals that the property is given, if they all have the same. */
function sharedKeys(sites: PropertySite[]): string[] | undefined {
  const isRecord = (value: T.Expression): boolean =>
    value.type === "Object" &&
    value.members.every((member) => member.type === "Property" && member.kind === "value");
  const lists = sites.flatMap(({ node }) =>
    node.type === "Property"
      ? [node.kind === "value" && isRecord(node.value) ? [...(partsOf(node.value)?.keys() ?? [])] : []]
      : [],
  );
  const [keys] = lists;
  return keys?.length > 0 &&
    lists.every((list) => list.length === keys.length && list.every((key) => keys.includes(key)))
    ? keys
    : undefined;
}

function isFlattenable(node: PropertySite["node"], keys: string[], { scopes }: Draft): boolean {
  if (node.type === "Property") return true;
  const outer = scopes.parentOf(node);
  if (
    node.type !== "Member" ||
    node.use !== "read" ||
    outer?.type !== "Member" ||
    outer.object !== node ||
    outer.optional
  )
    return false;
  // An object without the property would no longer throw, and one that inherits it would get a copy of its own.
  const isAlwaysOwn =
    node.object.holds?.things.every(({ fields }) => fields.get(keyName(node) ?? "")?.definite) === true;
  return (
    isAlwaysOwn &&
    outer.use !== "call" &&
    keys.includes(keyName(outer) ?? "") &&
    scopes.parentOf(outer)?.type !== "Delete" &&
    !node.act?.exits
  );
}

function flatten(node: PropertySite["node"], name: string, { scopes }: Draft): void {
  const joined = (key: T.Expression): T.Literal =>
    make.literal(`${name}_${(key as T.Literal).value}`, key.at);
  const parent = scopes.parentOf(node);
  if (node.type === "Member" && parent?.type === "Member")
    Object.assign(parent, { object: node.object, key: joined(parent.key), optional: node.optional });
  if (node.type !== "Property" || parent?.type !== "Object") return;
  const inner = ((node.value as T.ObjectLiteral).members as T.Property[]).map((member) => ({
    ...member,
    key: joined(member.key),
  }));
  parent.members = parent.members.flatMap((member) => (member === node ? inner : [member]));
}
