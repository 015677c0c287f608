import type { Platform } from "../platform/platform.ts";
import type { Verdict } from "../platform/verdict.ts";
import { NO_CULPRITS, namesOf } from "../program/avoidance.ts";
import type { Optimised } from "../program/optimised.ts";
import type { Source } from "../program/program.ts";
import { DifferenceError } from "./blame.ts";
import type { Job } from "./job.ts";
import { Judge, type JudgeOptions } from "./judge.ts";
import { findWayRound, flagsFor } from "./way-round.ts";

export interface CheckOptions extends JudgeOptions {
  /** May throw, before anything is blamed. */
  onVerdict?(verdict: Verdict): Promise<void>;
  onPhase(phase: "verify" | "blame"): void;
}

/** The verdict on this very result, for a front that has no use for another. A difference is thrown, with what is to blame. */
export async function check(
  job: Job,
  source: Source,
  result: Optimised,
  platform: Pick<Platform, "openVerifier">,
  { onVerdict, onPhase, ...options }: CheckOptions,
): Promise<Verdict> {
  const judge = new Judge(job, source, platform, options);
  try {
    if (judge.hasBrowsers) onPhase("verify");
    const { verdict, fault } = await judge.examine(result);
    await onVerdict?.(verdict);
    if (!fault) return verdict;
    onPhase("blame");
    const sound = await findWayRound(judge, result, fault, []);
    const culprits = namesOf(sound.solution.avoided ?? NO_CULPRITS).join(" and ");
    throw new DifferenceError(
      `${fault.message}\nIt passes without ${culprits}.`,
      flagsFor(job, sound) || undefined,
    );
  } finally {
    await judge.close();
  }
}
