import { INDEX } from "../analysis/keys.ts";
import { holdsOf, soleAssignment } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import type * as T from "../syntax/tree.ts";
import { assignmentIn } from "./edits.ts";
import type { Rewrite } from "./rewrite.ts";

/** Keeps a table that starts empty, and is only ever indexed by numbers, on a function that the program has anyway. */
export const functionTables: Rewrite = {
  name: "function-tables",
  apply(draft) {
    const { scopes, root, script } = draft;
    if (script.host.runs !== "once") return;
    const spare: T.Binding[] = [];
    const before = draft.changes;
    root.body.body = root.body.body.filter((item) => {
      const made = assignmentIn(item);
      if (made?.target.type !== "Store") return true;
      const variable = scopes.variable(made.target.binding);
      const isSettled =
        soleAssignment(variable, scopes) && !variable.reads.some((read) => scopes.barrierOf(read));
      if (isSettled && isBareFunction(made.value)) spare.push(variable.binding);
      const isTable =
        isSettled && isEmpty(made.value) && variable.reads.every((read) => isIndexed(read, draft));
      if (!isTable || spare.length === 0 || !draft.offer(made, false)) return true;
      const holder = spare.pop() as T.Binding;
      for (const read of variable.reads) read.binding = holder;
      root.body.slots = root.body.slots.filter((slot) => slot !== variable.binding);
      return false;
    });
    // A variable now holds a function where the analysis saw a list.
    if (draft.changes > before) draft.reanalyse();
  },
};

/** Whether nothing else can put elements on it, or see them. */
function isBareFunction(node: T.Expression): boolean {
  return (
    node.type === "Function" &&
    node.holds?.things.every(
      ({ escaped, reflected, isTakenWhole, isLocked, fields }) =>
        !escaped && !reflected && !isTakenWhole && !isLocked && !fields.has(INDEX),
    ) === true
  );
}

function isEmpty(node: T.Expression): boolean {
  const isPrivate = node.holds?.things.every(({ escaped }) => !escaped) === true;
  const parts = node.type === "Array" ? node.items : node.type === "Object" ? node.members : undefined;
  return isPrivate && parts?.length === 0;
}

function isIndexed(read: T.Name, { scopes }: Draft): boolean {
  const parent = scopes.parentOf(read);
  return (
    parent?.type === "Member" &&
    parent.object === read &&
    parent.use !== "call" &&
    V.isOnly(holdsOf(parent.key), V.NUMERIC | V.UNDEFINED) &&
    !scopes.isHot(read)
  );
}
