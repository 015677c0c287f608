import type { Value } from "../value.ts";
import * as V from "../value.ts";

export interface Arguments {
  values: Value[];
  /** What any further arguments may be, after a spread. */
  more: Value | undefined;
}

export function listOf(...values: Value[]): Arguments {
  return { values, more: undefined };
}

export const NO_ARGUMENTS = listOf();
export const UNKNOWN_ARGUMENTS: Arguments = { values: [], more: V.UNKNOWN };

export function argumentAt({ values, more }: Arguments, index: number): Value {
  return values[index] ?? (more ? V.join(more, V.ANY_UNDEFINED) : V.ANY_UNDEFINED);
}

/** The first few arguments. */
export function leading(args: Arguments, count: number): Value[] {
  return Array.from({ length: count }, (_, index) => argumentAt(args, index));
}

export function argumentsFrom({ values, more }: Arguments, index: number): Value {
  return values.slice(index).reduce(V.join, more ?? V.NOTHING);
}

export function skipping({ values, more }: Arguments, count: number): Arguments {
  return { values: values.slice(count), more };
}
