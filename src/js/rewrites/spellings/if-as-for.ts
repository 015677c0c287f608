import { alwaysExits, containsOwn } from "../../queries.ts";
import type { Spelling } from "../rewrite.ts";
import { toggle } from "./options.ts";

/** `for(;test;)` for an `if` without `else` whose body always returns or throws: the text may have no other `if`. */
export const ifAsFor: Spelling = {
  name: "if-as-for",
  offer(node) {
    if (node.type !== "If" || node.no.body.length > 0 || !alwaysExits(node.yes.body)) return undefined;
    if (containsOwn(node.yes, (inner) => inner.type === "Jump")) return undefined;
    return toggle(false, (on) => {
      node.asLoop = on;
    });
  },
};
