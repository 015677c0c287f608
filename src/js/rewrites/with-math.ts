import { membersOf } from "../analysis/host/interfaces.ts";
import { isLoop } from "../analysis/scopes.ts";
import { contains } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";
import { offerWith } from "./with-object.ts";

/** With those that browsers have and Node may not. */
const MEMBERS = new Set([...Object.getOwnPropertyNames(Math), "f16round", "sumPrecise", "clamp"]);

/**
 * `with (Math)` around the program, and `sin` for `Math.sin`. It can make a busy frame five times as slow, so a
 * program with a loop in a function needs `--allow with` for it.
 */
export const withMath: Rewrite = {
  name: "with-math",
  apply(draft) {
    const math = draft.global("Math");
    const { root, scopes, script } = draft;
    const isBusy = contains(root, (node) => isLoop(node) && scopes.ownerOf(node) !== root);
    if (math && (!isBusy || script.settings.allow.includes("with")))
      offerWith(
        math,
        MEMBERS,
        (key) => membersOf("Math", key).isCertain,
        () => false,
        draft,
      );
  },
};
