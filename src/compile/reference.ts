import type { Site } from "../platform/site.ts";
import type { Values } from "../program/marks.ts";
import type { Source } from "../program/program.ts";
import type { Target } from "../targets/target.ts";
import { withValues } from "../tolerances/edit.ts";

/** What a result is compared with: the source in the target's host, with the numbers that the build chose. */
export function referenceSite(target: Target, source: Source, values: Values = {}): Site {
  return target.hostSource(withValues(source, values));
}
