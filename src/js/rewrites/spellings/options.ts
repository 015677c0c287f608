import type { Expression } from "../../syntax/tree.ts";
import type { Options } from "../rewrite.ts";

/** Option 0 is the node itself, and the rest are printed in its place. */
export function alternatives(node: Expression, others: Expression[], preferred = 0): Options | undefined {
  if (others.length === 0) return undefined;
  return {
    count: others.length + 1,
    preferred,
    pick(option) {
      node.spelled = others[option - 1];
    },
  };
}

export function toggle(preferred: boolean, set: (on: boolean) => void): Options {
  return { count: 2, preferred: Number(preferred), pick: (option) => set(option === 1) };
}
