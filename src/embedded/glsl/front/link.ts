import { link } from "../../shader/link.ts";
import { PRECISIONS, type Precision, precisionClass, type Type } from "../../shader/types.ts";
import { eachStatement } from "../../shader/walk.ts";
import type { Shader } from "../tree.ts";

/** Fills in what is known only once the whole shader has been read. */
export function linkShader(shader: Shader): void {
  link(shader);
  findLowestPrecisions(shader);
  for (const { variable } of shader.globals) {
    const { storage, qualifiers } = variable;
    variable.exposed = qualifiers !== undefined;
    // The other stage may read an output, and attributes get their locations by their order.
    variable.stays =
      storage === "output" ||
      (storage === "input" && shader.stage === "vertex") ||
      shader.invariants.includes(variable);
  }
}

function findLowestPrecisions(shader: Shader): void {
  const { structs, blocks, globals, functions, lowestPrecisions, mixedPrecisions } = shader;
  const note = ({ type, precision }: { type: Type; precision?: Precision }): void => {
    const name = precisionClass(type);
    if (!name || !precision) return;
    if (precision !== (lowestPrecisions[name] ?? precision)) mixedPrecisions.add(name);
    if (PRECISIONS.indexOf(precision) <= PRECISIONS.indexOf(lowestPrecisions[name] ?? "highp")) {
      lowestPrecisions[name] = precision;
    }
  };
  for (const { struct } of structs) struct?.fields.forEach(note);
  for (const { members } of blocks) members.forEach(note);
  for (const { routine } of functions)
    [...routine.parameters, { ...routine, type: routine.returns }].forEach(note);
  eachStatement([...globals, ...functions.flatMap(({ body }) => body)], (statement) => {
    if (statement.kind === "declare") note(statement.variable);
  });
}
