import { mentions } from "../../shader/effects.ts";
import type { Rewrite } from "../../shader/rewrites/rewrite.ts";
import type { Named } from "../../shader/types.ts";
import { eachType } from "../print/plan.ts";
import { attributeOf } from "../tree.ts";
import { splitInto, wholeUses } from "./split-structs.ts";

/** An input that makes the shader run for each sample matters even when nothing reads it. */
export function asksForSamples(input: Named): boolean {
  return (
    attributeOf(input, "builtin")?.[0] === "sample_index" ||
    attributeOf(input, "interpolate")?.[1] === "sample"
  );
}

/** Takes an entry point's inputs out of their struct, and drops those that it doesn't read. */
export const entryParameters: Rewrite = {
  name: "entry-parameters",
  program({ shader, choose }) {
    let changed = false;
    for (const definition of shader.functions.filter(({ routine }) => routine.isEntry)) {
      const { routine, body } = definition;
      const parameters = routine.parameters
        .flatMap((parameter) => {
          if (!parameter.type.struct || wholeUses(parameter, body) > 0) return parameter;
          let uses = 0;
          eachType(shader, (type) => {
            uses += +(type === parameter.type);
          });
          return choose(parameter.key, +(uses === 1 || !mentions(body, parameter)))
            ? splitInto(parameter, body)
            : parameter;
        })
        .filter(
          (parameter) => parameter.type.struct || mentions(body, parameter) || asksForSamples(parameter),
        );
      if (
        parameters.length === routine.parameters.length &&
        parameters.every((it) => routine.parameters.includes(it))
      )
        continue;
      definition.routine = { ...routine, parameters };
      changed = true;
    }
    return changed;
  },
};
