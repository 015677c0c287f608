import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { rewriteStatements } from "../syntax/walk.ts";
import { ifAsExpression } from "./edits.ts";
import type { Rewrite } from "./rewrite.ts";

/** Turns an `if` whose branches are expressions into `&&`, `||` or `?:`. */
export const ifExpressions: Rewrite = {
  name: "if-expressions",
  apply(draft) {
    const isPlain = ({ body }: T.Block): boolean => body.every((item) => item.type === "Expression");
    rewriteStatements(draft.root, (item) => {
      const value =
        item.type === "If" && isPlain(item.yes) && isPlain(item.no) ? ifAsExpression(item) : undefined;
      return value && draft.offer(item, !draft.isRegular) ? [make.statement(value)] : undefined;
    });
  },
};
