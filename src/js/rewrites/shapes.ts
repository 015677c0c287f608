import { isValueUsed, keyName, soleAssignment } from "../analysis/queries.ts";
import type { Scopes } from "../analysis/scopes.ts";
import type * as T from "../syntax/tree.ts";
import { partsOf } from "./open-objects.ts";
import { keyedStores } from "./open-patterns.ts";

export type Shaped = T.ObjectLiteral | T.ArrayLiteral;

/** Whether these are all literals of plain data with the same keys in the same order. */
export function haveOneShape(values: (T.Expression | undefined)[]): values is Shaped[] {
  const shapes = values.map((value) => {
    const parts = value && partsOf(value);
    const isData =
      parts &&
      parts.size > 0 &&
      [...parts.values()].every(({ type }) => type !== "Function" && type !== "Class");
    return isData ? JSON.stringify([value.type, ...parts.keys()]) : undefined;
  });
  return shapes[0] !== undefined && shapes.every((shape) => shape === shapes[0]);
}

export function partListOf(literal: Shaped): T.Expression[] {
  return [...(partsOf(literal)?.values() ?? [])];
}

/** A literal like this one, with other parts. */
export function reshaped(literal: Shaped, parts: T.Expression[], holds: Shaped["holds"]): Shaped {
  if (literal.type === "Array") return { ...literal, holds, items: parts };
  const members = (literal.members as T.Property[]).map((member, index) => ({
    ...member,
    key: { ...member.key },
    value: parts[index],
    holds,
  }));
  return { ...literal, holds, members };
}

/** Whether the object is only taken apart, so that its parts could do without it. */
export function isOnlyTakenApart(use: T.Expression, scopes: Scopes): boolean {
  const parent = scopes.parentOf(use);
  if (parent?.type === "Member") return parent.use === "read" && keyName(parent) !== undefined;
  if (parent?.type !== "Assign" || parent.operator !== "" || isValueUsed(parent, scopes)) return false;
  if (parent.target.type !== "Store")
    return /Pattern/.test(parent.target.type) && keyedStores(parent.target) !== undefined;
  const variable = scopes.variable(parent.target.binding);
  const isCopied = (read: T.Name): boolean => (scopes.parentOf(read) as T.Assign).target?.type === "Store";
  return (
    soleAssignment(variable, scopes) === parent &&
    variable.reads.every((read) => !isCopied(read) && isOnlyTakenApart(read, scopes))
  );
}
