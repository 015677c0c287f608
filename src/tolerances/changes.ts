import type { Mark, Values } from "../program/marks.ts";
import type { Source } from "../program/program.ts";

/** A number that the result has in place of the source's. */
export interface Change {
  /** What allowed it. */
  by: Mark["kind"];
  file?: string;
  line?: number;
  column?: number;
  /** In a table: the way to the number, such as `[2].x`. */
  cell?: string;
  from: number;
  to: number;
}

/** In the order of the code. */
export function changesOf(
  { marks = [], locate }: Pick<Source, "marks" | "locate">,
  values: Values = {},
): Change[] {
  return marks
    .flatMap(({ kind, numbers }) =>
      numbers.filter(({ at }) => at in values).map((number) => ({ kind, ...number })),
    )
    .sort((one, other) => one.at - other.at)
    .map(({ kind, at, cell, value }) => {
      const { file, line, column } = locate(at) ?? {};
      return { by: kind, file, line, column, cell, from: value, to: values[at] };
    });
}
