import * as make from "../../make.ts";
import type { Spelling } from "../rewrite.ts";
import { toggle } from "./options.ts";

/** `_=>` for `()=>`. */
export const fillers: Spelling = {
  name: "fillers",
  offer(node, { scopes }) {
    if (
      node.type !== "Function" ||
      node.form !== "arrow" ||
      node.params.length > 0 ||
      node.spare ||
      scopes.barrierOf(node)
    )
      return undefined;
    const filler = make.binding("_", node.at);
    node.filler = filler;
    return toggle(true, (on) => {
      node.filler = on ? filler : undefined;
    });
  },
};
