// Sizes and offsets in a buffer, by the specification's "Alignment and Size".
import type { Field, Type } from "../shader/types.ts";
import { attributeOf } from "./tree.ts";

export interface Extent {
  size: number;
  align: number;
}

function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

/** An array without a length counts as having one element. */
export function extentOf({ element, struct, base, rows, columns }: Type): Extent {
  if (struct) return layoutOf(struct.fields);
  if (element) {
    const { size, align } = extentOf(element);
    return { size: roundUp(size, align) * (rows || 1), align };
  }
  const width = base === "half" ? 2 : 4;
  const align = width * (rows === 3 ? 4 : rows);
  return { size: columns > 1 ? align * columns : width * rows, align };
}

export function layoutOf(fields: readonly Field[]): Extent & { offsets: Map<Field, number> } {
  const offsets = new Map<Field, number>();
  let [end, widest] = [0, 1];
  for (const field of fields) {
    const own = extentOf(field.type);
    const [size, align] = (["size", "align"] as const).map((name) =>
      Number(attributeOf(field, name)?.[0] ?? own[name]),
    );
    offsets.set(field, roundUp(end, align));
    end = roundUp(end, align) + size;
    widest = Math.max(widest, align);
  }
  return { size: roundUp(end, widest), align: widest, offsets };
}
