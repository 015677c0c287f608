import { Liveness } from "../analysis/liveness.ts";
import { isCaptured, type Variable } from "../analysis/scopes.ts";
import type { Draft } from "../draft.ts";
import type * as T from "../syntax/tree.ts";
import type { Rewrite } from "./rewrite.ts";
import { separate } from "./split-variables.ts";

/**
 * Gives each function its own copy of an outer variable that they all use as scratch: each assigns it before
 * reading it, and calls nothing that touches it while it is live.
 */
export const localise: Rewrite = {
  name: "localise",
  apply(draft) {
    const { scopes } = draft;
    const isWrittenByAll = ({ users, writes }: Variable): boolean =>
      users.length <= writes.length &&
      users.every((user) => writes.some((store) => scopes.ownerOf(store) === user));
    const candidates = [...scopes.variables.values()].filter(
      (variable) =>
        variable.kind === "slot" &&
        !variable.binding.shared &&
        isCaptured(variable) &&
        isWrittenByAll(variable),
    );
    const chosen = new Set(candidates.map(({ binding }) => binding));
    const livenesses = new Map<T.FunctionNode, Liveness>();
    const livenessOf = (user: T.FunctionNode): Liveness => {
      if (!livenesses.has(user)) livenesses.set(user, new Liveness(user, scopes, chosen));
      return livenesses.get(user) as Liveness;
    };
    const scratch = candidates.filter((variable) =>
      variable.users.every((user) => isScratchIn(user, variable, livenessOf(user), draft)),
    );
    for (const { users, owner, reads, writes } of scratch) {
      for (const user of users) {
        if (user !== owner)
          separate(
            [...writes, ...reads].filter((use) => scopes.ownerOf(use) === user),
            user,
            draft,
          );
      }
    }
  },
};

function isScratchIn(
  user: T.FunctionNode,
  { binding, reads, writes }: Variable,
  liveness: Liveness,
  { effects, scopes }: Draft,
): boolean {
  const range = liveness.ranges.get(binding);
  const isInHead = (use: T.Node): boolean => scopes.ownerOf(use) === user && !scopes.isWithin(use, user.body);
  if (!range || range.fromEntry || [...reads, ...writes].some(isInHead) || user.verbatim !== undefined)
    return false;
  return [...range.crosses].every((node) => node && !(effects.ofAct(node).writes & effects.bitOf(binding)));
}
