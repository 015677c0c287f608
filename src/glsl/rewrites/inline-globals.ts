import { effectsOf, effectsOfList, mentions, substituteInList, usesIn } from "../effects.ts";
import { keepsPrecision, mayRepeat, worthCopying } from "../moving.ts";
import type { Statement, Variable } from "../tree.ts";
import { eachRoot } from "../walk.ts";
import { replaceEverywhere } from "./inline-variables.ts";
import type { Rewrite } from "./rewrite.ts";

/** Replaces a global that never changes by its value, and makes one that only the entry uses a local. */
export const inlineGlobals: Rewrite = {
  name: "inline-globals",
  program({ shader, choose, setting }) {
    const { globals, functions } = shader;
    const count = globals.length;
    const bodies = (): Statement[] => functions.flatMap(({ body }) => body);
    if (globals.every(({ variable }) => variable.storage !== "global")) return false;
    const { writes } = effectsOfList(bodies());
    for (const global of [...globals]) {
      const { variable, value } = global;
      if (variable.storage !== "global") continue;
      // An initialiser can move only if it gives the same value at any time.
      if (value && [...effectsOf(value).reads].some((read) => writes.has(read))) continue;
      const all = [...globals, ...bodies()];
      let copies = 0;
      eachRoot(all, (root) => {
        if (effectsOf(root).reads.has(variable)) copies += usesIn(root, variable).count;
      });
      if (!copies) continue;
      const mayInline = value && !writes.has(variable) && keepsPrecision(variable, value, shader);
      const isInlined =
        mayInline &&
        mayRepeat(value, copies, true) &&
        choose(variable.key, +worthCopying(value, copies, setting("copies", 2, 5) * 2 + 1)) &&
        replaceEverywhere(variable, value, all);
      if (!isInlined) {
        const [user, ...others] = functions.filter(({ body }) => mentions(body, variable));
        if (!user?.routine.kept || others.length || mentions(globals, variable)) continue;
        if (!choose(`${variable.key}/local`, 1)) continue;
        const local: Variable = { ...variable, storage: "local" };
        user.body.unshift({ ...global, variable: local });
        substituteInList(user.body, new Map([[variable, local]]));
      }
      globals.splice(globals.indexOf(global), 1);
    }
    return globals.length < count;
  },
};
