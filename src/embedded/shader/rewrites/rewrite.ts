import type { Definition, Expression, Module } from "../tree.ts";

export interface Context<Shader extends Module = Module> {
  /** The shader being rewritten: a copy, to be changed in place. */
  shader: Shader;
  /** How many places call each function, by its key, as of the start of this round. */
  callCounts: ReadonlyMap<string, number>;
  /**
   * Asks the search which of `options` ways to take at a site: a key, or a position in the text.
   * Ask only once every way is known to be right, since the answer may be any of them.
   */
  choose(site: string | number, fallback: number, options?: number): number;
  /** Like `choose`, for a question that bears on many sites. */
  setting(name: string, fallback: number, options?: number): number;
}

/** A rewrite has whichever of these steps it needs. Those that repeat say whether they changed anything. */
export interface Rewrite<Shader extends Module = Module> {
  /** What `--disable` takes. */
  name: string;
  /** Once for each function, as the author wrote it. */
  start?(definition: Definition, context: Context<Shader>): boolean;
  /** For each operation, after its operands, until nothing changes. Undefined leaves it as it is. */
  expression?(expression: Expression, context: Context<Shader>): Expression | undefined;
  /** For each function, after those that it calls, until nothing changes. */
  statements?(definition: Definition, context: Context<Shader>): boolean;
  /** When the functions have settled. A change sends them round again. */
  program?(context: Context<Shader>): boolean;
  /** Once at the end, in the order of the list, for forms that would hinder the steps above. */
  finish?(context: Context<Shader>): boolean;
}

/** Runs a step on every function. */
export function inEachFunction<Shader extends Module = Module>(
  step: (definition: Definition, context: Context<Shader>) => boolean,
): (context: Context<Shader>) => boolean {
  return (context) => context.shader.functions.map((definition) => step(definition, context)).includes(true);
}
