import type { Decisions, Subject } from "../search/contract.ts";
import type { Optimised } from "./optimised.ts";

/** A text with all that a packer and a report need to know about it. */
export type Written = Pick<
  Optimised,
  "text" | "origins" | "needs" | "rewritesUsed" | "kept" | "page" | "values"
>;

export interface Writer extends Subject {
  finish(): Written;
}

/** A program in whichever languages it is written. */
export interface Compiler {
  functions: Optimised["functions"];
  /** The text to pack under `--no-rewrite`. `offset` and `length` say where the program's code lies in it. */
  asGiven: Pick<Written, "text" | "needs"> & { offset: number; length: number };
  open(decisions: Decisions, disable?: string[]): Writer;
}
