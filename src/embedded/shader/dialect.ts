import type { Conflicts } from "./conflicts.ts";
import type { Printed } from "./print/output.ts";
import type { Style } from "./print/style.ts";
import type { Rewrite } from "./rewrites/rewrite.ts";
import type { Expression, Module } from "./tree.ts";
import type { Type } from "./types.ts";

/** A rewritten shader, ready to be printed many times. */
export interface Layout {
  conflicts: Conflicts;
  /** The keys of its declarations, in the order that this style gives them. */
  order(style: Style): string[];
  print(style: Style, traced?: boolean): Printed;
}

/** Where GLSL and WGSL differ, for the code that they share. */
export interface Dialect {
  /** Sets its rewrites apart from the script's, in `--disable` and in decisions. */
  prefix: string;
  /** Each kind of step runs in this order. */
  rewrites: readonly Rewrite[];
  layOut(shader: Module): Layout;
  swizzleSets: string[];
  /** The words of one or two letters that can't be names. */
  keywords: string[];
  isBuiltin(name: string): boolean;
  /** The arguments of each built-in that may be scalars together. */
  scalarArguments: Record<string, number[]>;
  /** A constructor converts each of its arguments, and takes components in any grouping. */
  hasLooseConstructors: boolean;
  assignsParameters: boolean;
  /** A global that is no constant needs no further word. */
  hasPlainGlobals: boolean;
  /** A loop without a condition has to hold a way out, if only one that is never taken. */
  checksExits: boolean;
  /** Whether a value of this type may have a minus sign. */
  negates(type: Type): boolean;
  /** Whether it has `++`. */
  increments(type: Type): boolean;
  /** One expression that picks between two by a condition, if the language has one for these. */
  choice(
    test: Expression,
    first: Expression,
    second: Expression,
    at: number,
    shader: Module,
  ): Expression | undefined;
}

/** What the printer and the namer do, which can be disabled like a rewrite. */
export const LAYOUT_REWRITES = ["names", "operand-order", "declaration-order", "literals"];

/** What `--disable` takes. */
export function rewriteNamesOf({ prefix, rewrites }: Pick<Dialect, "prefix" | "rewrites">): string[] {
  return [...rewrites.map(({ name }) => name), ...LAYOUT_REWRITES].map((name) => prefix + name);
}

/** Whether a built-in is out of reach, behind a name that the script knows and that can't change. */
export function isHidden(builtin: string, { globals, functions }: Module): boolean {
  const outer = [...globals.map(({ variable }) => variable), ...functions.map(({ routine }) => routine)];
  return outer.some(({ kept, source }) => kept && source === builtin);
}
