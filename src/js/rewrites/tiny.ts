import type { Draft } from "../draft.ts";
import { print } from "../print/index.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { sizeOf } from "../syntax/walk.ts";

/** A program of up to this many nodes is likely to ship as it is printed. */
const TINY = 400;

/** Whether every character counts in full. A packer pays little for a repeat as it is. */
export const isTiny = ({ root }: Draft): boolean => sizeOf(root) <= TINY;

/** For comparing spellings with the same names in them, which have no letters yet. */
export function printedLength(node: T.Expression): number {
  return print(make.func("program", [], make.block([make.statement(node)], node.at), node.at)).length;
}
