import type { Module, Variable } from "../shader/tree.ts";
import type { Precision } from "../shader/types.ts";

export type Version = 100 | 300;
export type Stage = "vertex" | "fragment";

/** A uniform block, whose layout the script depends on. */
export interface UniformBlock {
  at: number;
  qualifiers: string[];
  name: string;
  members: Variable[];
  instance?: Variable;
}

export interface Shader extends Module {
  version: Version;
  stage: Stage;
  /** The default precisions that hold before the first line. */
  givenPrecisions: Record<string, Precision>;
  /** Names that the host declares in the shader's own scope. */
  hostNames: string[];
  blocks: UniformBlock[];
  /** Outputs named by `invariant` statements. */
  invariants: Variable[];
}
