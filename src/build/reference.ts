import { withValues } from "../bend/edit.ts";
import type { Values } from "../bend/marks.ts";
import type { Source } from "../source/source.ts";
import type { Site, Target } from "../targets/target.ts";

/** What a result is compared with: the source in the target's host, with the numbers that the build chose. */
export function referenceSite(target: Target, source: Source, values: Values = {}): Site {
  return target.hostSource(withValues(source, values));
}
