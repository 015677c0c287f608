import { piecesOf } from "../../../js/analysis/strings/shape.ts";
import type { Cause, Kept } from "../../../program/obstacles.ts";
import type { Found } from "../../language.ts";
import type { Face } from "./interface-names.ts";
import { askingFor } from "./webgl.ts";

/** The uniforms and attributes that stay long because of one place in the script, for the build to tell. */
export function keptNames(faces: Face[], { texts, uses }: Found): Kept[] {
  const pieces = piecesOf(...texts.flatMap(({ sink, shape }) => (sink.role === "source" ? [] : shape)));
  const kept = new Map<number, Kept>();
  for (const role of ["uniform", "attribute"] as const) {
    const asking = askingFor(role, uses);
    for (const name of new Set(faces.flatMap((face) => face[`${role}s`]))) {
      const cause: Cause | undefined =
        asking ?? pieces.find(({ text, obstacle }) => obstacle && text === name)?.obstacle;
      if (!cause || cause.at < 0 || name.length <= 2) continue;
      const names = [...(kept.get(cause.at)?.names ?? []), name];
      kept.set(cause.at, { cause, names, functions: [], texts: { language: "GLSL", texts: [] } });
    }
  }
  return [...kept.values()];
}
