import * as make from "../../make.ts";
import { numberSpellings } from "../../print/literals.ts";
import type { Spelling } from "../rewrite.ts";
import { alternatives } from "./options.ts";

/** `1e3` or `1000`, and `0[0]` for `void 0`. */
export const numbers: Spelling = {
  name: "numbers",
  offer(node) {
    if (node.type !== "Literal") return undefined;
    const { value, at } = node;
    if (value === undefined)
      return alternatives(node, [make.member(make.literal(0, at), make.literal(0, at), "read")]);
    if (
      typeof value !== "number" ||
      !Number.isFinite(value) ||
      (Number.isInteger(value) && Math.abs(value) < 100)
    )
      return undefined;
    const [shortest, ...others] = numberSpellings(Math.abs(value));
    return alternatives(
      node,
      others.filter(({ length }) => length <= shortest.length + 1).map((written) => ({ ...node, written })),
    );
  },
};
