import { roughLength } from "../analysis/queries.ts";
import type { Rewrite } from "./rewrite.ts";
import { ValueMover } from "./values.ts";

/** Copies that add more characters than this never pay. */
const MOST_GROWTH = 300;
/** Up to this many they mostly do. */
const PAYING = { brief: 6, regular: 50 };

/** Copies a variable's value to each of its reads. The value has to be pure, and its inputs unchanged in between. */
export const repeatedReads: Rewrite = {
  name: "repeated-reads",
  apply(draft) {
    const mover = new ValueMover(draft);
    for (const variable of draft.scopes.variables.values()) {
      const plan = variable.reads.length > 1 ? mover.plan(variable) : undefined;
      if (!plan) continue;
      const growth = (roughLength(plan.value) - 1) * (variable.reads.length - 1);
      const pays = draft.isRegular
        ? growth <= PAYING.regular || plan.value.type === "Literal"
        : growth <= PAYING.brief;
      if (growth <= MOST_GROWTH && draft.offer(variable.writes[0], pays)) plan.move();
    }
  },
};
