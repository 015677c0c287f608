import { evaluate } from "../../shader/evaluate.ts";
import type { Rewrite } from "../../shader/rewrites/rewrite.ts";
import type { Statement } from "../../shader/tree.ts";
import { eachBlock } from "../../shader/walk.ts";

/** Drops `=0.` from declarations: WebGL, unlike OpenGL, starts every variable at zero. */
export const zeroInitialisers: Rewrite = {
  name: "zero-initialisers",
  finish({ shader, setting }) {
    let changed = false;
    const drop = (statement: Statement): void => {
      if (statement.kind === "loop" && !shader.hasFixedLoops) statement.start.forEach(drop);
      if (statement.kind !== "declare" || !statement.value || statement.variable.constant) return;
      if (!evaluate(statement.value)?.every((value) => Object.is(value, 0)) || !setting("all", 1)) return;
      statement.value = undefined;
      changed = true;
    };
    shader.globals.forEach(drop);
    for (const { body } of shader.functions) eachBlock(body, (block) => block.forEach(drop));
    return changed;
  },
};
