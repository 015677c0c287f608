import type { Rewrite } from "../../shader/rewrites/rewrite.ts";
import { isAbstract, type Type } from "../../shader/types.ts";
import { eachType } from "../print/plan.ts";
import type { Shader } from "../tree.ts";
import { nameOf } from "../types.ts";

/** Gives a type that is written often a letter. Under most packers the repeats are cheaper, so only the search asks for it. */
export const aliases: Rewrite<Shader> = {
  name: "aliases",
  finish({ shader, choose }) {
    const counts = new Map<Type, number>();
    eachType(shader, (type) => counts.set(type, (counts.get(type) ?? 0) + 1));
    const chosen = [...counts].flatMap(([type, count]) => {
      if (type.kind === "void" || type.struct || type.element || isAbstract(type)) return [];
      const name = nameOf(type);
      const pays = (name.length - 1) * count > `alias a=${name};`.length;
      return pays && choose(name, 0) ? [[type, { source: "Alias", key: `alias:${name}` }] as const] : [];
    });
    shader.aliases = new Map(chosen);
    return chosen.length > 0;
  },
};
