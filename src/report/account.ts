// What a verdict covers, in the author's terms.

import type { ScriptPlace, Verdict } from "../platform/verdict.ts";
import type { PlayedSource } from "../program/played.ts";
import type { Source } from "../program/program.ts";
import type { Position } from "../text/input-error.ts";
import { positionIn } from "../text/text-file.ts";
import { withLineFeeds } from "./coverage.ts";
import { type Reach, reachOf } from "./reach.ts";

/** The first uncaught error of the source. The result has it too. */
export interface SourceThrow {
  message: string;
  /** The frame of the replay by which it had come. */
  frame: number;
  /** Only Chromium tells. */
  file?: string;
  line?: number;
}

export interface Account {
  /** How much of the source the verification ran. Only Chromium tells. */
  reach?: Reach;
  thrown?: SourceThrow;
}

/** `source` has the values that the result has. */
export function accountOf(given: PlayedSource, { scripts, thrown }: Verdict): Account {
  const source = given.plainlyPlayed?.() ?? given;
  const position = thrown?.place && positionOf(source, thrown.place);
  const reach = reachOf(source, scripts);
  return {
    reach: reach && thrown ? { ...reach, isUpperBound: true } : reach,
    thrown: thrown && {
      message: thrown.message,
      frame: thrown.frame,
      file: position?.file,
      line: position?.line,
    },
  };
}

/** A host may wrap the script, and its file may have other line ends. */
function positionOf({ original }: Source, { text, offset }: ScriptPlace): Position | undefined {
  const { scripts = [], place } = original?.() ?? {};
  const whole = withLineFeeds(text);
  const at = withLineFeeds(text.slice(0, offset)).length;
  const candidates = scripts.flatMap(({ code, locate, asWritten = [] }) => [
    { code, locate },
    ...asWritten.map((file) => ({ code: file.text, locate: (index: number) => positionIn(file, index) })),
  ]);
  for (const { code, locate } of candidates) {
    const core = code.trim();
    const start = whole.indexOf(core);
    if (start >= 0 && start <= at && at < start + core.length)
      return place?.(locate(at - start + code.indexOf(core)));
  }
  return undefined;
}
