import { hostMember } from "../analysis/host.ts";
import type { Rewrite } from "./rewrite.ts";
import { offerWith } from "./with-object.ts";

/** With those that browsers have and Node may not. */
const MEMBERS = new Set([...Object.getOwnPropertyNames(Math), "f16round", "sumPrecise", "clamp"]);

/** `with (Math)` around the program, and `sin` for `Math.sin`. */
export const withMath: Rewrite = {
  name: "with-math",
  apply(draft) {
    const math = draft.global("Math");
    if (math)
      offerWith(
        math,
        MEMBERS,
        (key) => hostMember("Math", key) !== undefined,
        () => false,
        draft,
      );
  },
};
