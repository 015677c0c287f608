import type { Site } from "../platform/site.ts";
import type { Values } from "../program/marks.ts";
import type { PlayedSource } from "../program/played.ts";
import type { Target } from "../targets/target.ts";
import { withValues } from "../tolerances/edit.ts";

/** The source inside a finished entry, with that entry as a browser is given it. */
export type GivenSource = PlayedSource & { given?(): Site };

/** What a result is compared with: the source in the target's host, with the numbers that the build chose. */
export function referenceSite(target: Target, source: GivenSource, values: Values = {}): Site {
  if (source.given && Object.keys(values).length === 0) return source.given();
  const valued = withValues(source, values);
  const plain = valued.plainlyPlayed?.();
  return plain ? { ...target.hostSource(plain), hasOwnPlayer: true } : target.hostSource(valued);
}
