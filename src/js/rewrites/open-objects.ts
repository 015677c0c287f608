import { containsOwn, isValueUsed, keyName, soleAssignment, usesContext } from "../analysis/queries.ts";
import { isCaptured, type Variable } from "../analysis/scopes.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { nameHolding } from "./edits.ts";
import type { Rewrite } from "./rewrite.ts";

/**
 * Turns an object or a tuple into a variable for each part, where the variable that holds it is only ever
 * used to get at a part by its literal key, so that the object itself is never seen.
 */
export const openObjects: Rewrite = {
  name: "open-objects",
  apply(draft) {
    for (const variable of [...draft.scopes.variables.values()]) open(variable, draft);
  },
};

/** The parts of a literal by key, if it has only plain ones. */
export function partsOf(value: T.Expression): Map<string, T.Expression> | undefined {
  if (value.type === "Array") {
    const isPlain = value.items.every((item) => item.type !== "Spread" && item.type !== "Hole");
    return isPlain ? new Map(value.items.map((item, index) => [String(index), item])) : undefined;
  }
  if (value.type !== "Object") return undefined;
  const parts = new Map<string, T.Expression>();
  for (const member of value.members) {
    if (member.type === "Spread" || member.key.type !== "Literal" || parts.has(String(member.key.value)))
      return undefined;
    const { kind, value: part } = member;
    // It may have its name from the key.
    if ("verbatim" in part && part.verbatim !== undefined) return undefined;
    const isPlainMethod =
      kind === "method" && part.type === "Function" && !part.isGenerator && !usesContext(part);
    if (kind !== "value" && !isPlainMethod) return undefined;
    parts.set(String(member.key.value), isPlainMethod ? { ...part, form: "arrow" } : part);
  }
  return parts;
}

function open(variable: Variable, draft: Draft): void {
  const { scopes } = draft;
  const assignment = soleAssignment(variable, scopes);
  const parts =
    assignment && !isValueUsed(assignment, scopes) && variable.reads.length > 0
      ? partsOf(assignment.value)
      : undefined;
  if (
    !assignment ||
    !parts ||
    containsOwn(assignment.value, (node) => node.type === "Name" && node.binding === variable.binding) ||
    // While the parts are evaluated, a call still finds the earlier object whole.
    (isCaptured(variable) && draft.effects.of(assignment.value).reads & draft.effects.bitOf(variable.binding))
  )
    return;
  const members = variable.reads.map((read) => scopes.parentOf(read) as T.Member);
  const isWritten = (key: string): boolean =>
    members.some((member) => keyName(member) === key && member.use === "write");
  // The old object gets the value if the variable is assigned while that is worked out.
  const isReplacedMeanwhile = (member: T.Member): boolean => {
    const write = scopes.above(member, (outer) => !/Pattern|Default|Rest/.test(outer.type)) as T.Node;
    return (
      write.type !== "Update" &&
      (draft.effects.of(write).writes & draft.effects.bitOf(variable.binding)) !== 0n
    );
  };
  const isOpenable = (member: T.Member, index: number): boolean => {
    const key = keyName(member);
    const part = key === undefined ? undefined : parts.get(key);
    if (
      !part ||
      member.object !== variable.reads[index] ||
      member.optional ||
      scopes.parentOf(member)?.type === "Delete"
    )
      return false;
    if (member.use === "write" && isReplacedMeanwhile(member)) return false;
    return (
      member.use !== "call" ||
      (part.type === "Function" && (part.form === "arrow" || !usesContext(part)) && !isWritten(key as string))
    );
  };
  if (!members.every(isOpenable)) return;
  const slots = new Map(
    [...parts].map(([key, part]) => [key, make.binding(`${variable.binding.name}_${key}`, part.at)]),
  );
  for (const member of members) {
    const slot = slots.get(keyName(member) as string) as T.Binding;
    scopes.replace(
      member,
      member.use === "write" ? make.store(slot, member.at) : nameHolding(slot, member.holds, member.at),
    );
  }
  // The replacements above may have been inside the parts.
  const steps = [...(partsOf(assignment.value) ?? [])].map(([key, part]) =>
    make.assign(make.store(slots.get(key) as T.Binding, part.at), part),
  );
  scopes.replace(assignment, make.sequence(steps));
  const scope = variable.scope as T.FunctionNode | T.Block | T.Catch;
  (scope.type === "Block" ? scope : scope.body).slots.push(...slots.values());
  draft.changed();
}
