import type { Draft } from "../draft.ts";
import type { Node } from "../syntax/tree.ts";

interface Named {
  /** For `--disable`, `--allow` and locks. */
  name: string;
  /** It depends on today's browsers, so needs `--allow`. */
  fragile?: boolean;
}

/** Changes the tree. It asks `draft.offer` where the search should have the last word, and says `draft.changed` after. */
export interface Rewrite extends Named {
  apply(draft: Draft): void;
}

/** The ways to print one node. The search switches among them without analysing anything again. */
export interface Options {
  count: number;
  /** The option to start from. */
  preferred: number;
  pick(option: number): void;
}

/** Offers other ways to print a node of the finished tree. */
export interface Spelling extends Named {
  offer(node: Node, draft: Draft): Options | undefined;
}
