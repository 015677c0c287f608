import { constantPlaces } from "../constant-places.ts";
import { effectsOf, isLocal, substituteInList } from "../effects.ts";
import type { Declaration, Expression, Variable } from "../tree.ts";
import { eachStatement, type Replacements } from "../walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** Drops `const` from variables that no constant expression needs. */
export const dropConst: Rewrite = {
  name: "drop-const",
  finish({ shader }) {
    const all = [...shader.globals, ...shader.functions.flatMap(({ body }) => body)];
    const constants: Declaration[] = [];
    eachStatement(
      all,
      (statement) => statement.kind === "declare" && statement.variable.constant && constants.push(statement),
    );
    if (!constants.length) return false;
    const needed = new Set<Variable>();
    const need = (place: Expression | undefined): void => {
      if (place) for (const variable of effectsOf(place).reads) needed.add(variable);
    };
    constantPlaces(all, shader).forEach(need);
    for (const { value } of shader.globals) need(value);
    const replacements: Replacements = new Map();
    for (const declaration of constants.reverse()) {
      const { variable, value } = declaration;
      if (needed.has(variable) || !(isLocal(variable) || shader.dialect.hasPlainGlobals)) need(value);
      else {
        declaration.variable = { ...variable, constant: undefined, readOnly: false };
        replacements.set(variable, declaration.variable);
      }
    }
    substituteInList(all, replacements);
    return replacements.size > 0;
  },
};
