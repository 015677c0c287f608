import { HOST_VALUES } from "../analysis/solver/variables.ts";
import { CONTEXT_MEMBERS } from "../generated/members.ts";
import type { Rewrite } from "./rewrite.ts";
import { offerWith } from "./with-object.ts";

/** From this many uses on, the `with` is likely to pay. */
const WORTHWHILE_USES = 12;

/** `with (c)` around the program, and `fill()` for `c.fill()`. Fragile: a member that a browser adds later may hide a global. */
export const withContext: Rewrite = {
  name: "with",
  fragile: true,
  apply(draft) {
    for (const [name, kind] of Object.entries(draft.script.host.globals)) {
      const type = HOST_VALUES[kind];
      const context =
        typeof type === "string" && Object.hasOwn(CONTEXT_MEMBERS, type) ? draft.global(name) : undefined;
      if (!context) continue;
      const members = new Set([...CONTEXT_MEMBERS[type as string], ...(draft.hashes.get(context) ?? [])]);
      offerWith(
        context,
        members,
        (key) => members.has(key),
        (uses) => uses >= WORTHWHILE_USES,
        draft,
      );
    }
  },
};
