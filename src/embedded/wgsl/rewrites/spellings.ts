import type { Rewrite } from "../../shader/rewrites/rewrite.ts";
import type { Shader } from "../tree.ts";

/** Picks one way to write each thing that WGSL has several for. */
export const spellings: Rewrite<Shader> = {
  name: "spellings",
  finish({ shader, setting }) {
    shader.spelling = {
      let: setting("let", 0),
      infer: setting("infer", 0, 3),
      zero: setting("zero", 0, 3),
      while: setting("while", 0),
      brackets: setting("brackets", 0),
    };
    return Object.values(shader.spelling).some(Boolean);
  },
};
