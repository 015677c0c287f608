// What the command line, the report and the studio say of a verification that found no difference.
import type { Account, SourceThrow } from "./account.ts";
import type { Reach, Share } from "./reach.ts";

/** An error within the first two seconds has most likely kept the program from starting. */
const EARLY_FRAMES = 120;

const throwsEarly = ({ thrown }: Account): boolean => thrown !== undefined && thrown.frame <= EARLY_FRAMES;

const isMostlyUnreached = ({ reach }: Account): boolean =>
  reach !== undefined && 2 * reach.reached < reach.tokens;

/** Whether finding no difference means something. */
export const isConvincing = (account: Account): boolean =>
  !throwsEarly(account) && !isMostlyUnreached(account);

/** The first says "Verified" only if that means something. `nameOf` shortens a file's path. */
export function verdictSentences(
  browsers: string[],
  { reach, thrown }: Account,
  nameOf: (file: string) => string,
): string[] {
  const names = browsers.join(" and ");
  const error = thrown && errorOf(thrown, nameOf);
  const sofar = `As far as it ran, the result is the same in ${names}.`;
  if (throwsEarly({ thrown }))
    return [`The source throws as it starts, so little may have been checked: ${error}`, sofar];
  const later = thrown ? [`The source throws by frame ${thrown.frame}, as does the result: ${error}`] : [];
  if (reach && isMostlyUnreached({ reach }))
    return [`Only ${shareOf(reach)} of the source ran, so most of it was not checked.`, sofar, ...later];
  return [`Verified in ${names}.`, ...later];
}

/** It ends a sentence, which others may follow on the same line. */
function errorOf({ message, file, line }: SourceThrow, nameOf: (file: string) => string): string {
  return `${file ? `${nameOf(file)}:${line}: ` : ""}${message.replace(/(?<![.!?])$/, ".")}`;
}

export function reachSentence(reach: Reach): string {
  if (reach.isUpperBound)
    return reach.reached === reach.tokens
      ? "After that error, it is not known how much of the source ran."
      : `The replay ran at most ${shareOf(reach)} of the source.`;
  const packages = reach.packages ? `, and ${shareOf(reach.packages)} of its packages' code` : "";
  return `The replay ran ${shareOf(reach)} of the source${packages}.`;
}

/** Rounded down, so that nearly all is never 100%. */
function shareOf({ reached, tokens }: Share): string {
  return reached === tokens ? "all" : `${Math.floor((100 * reached) / tokens)}%`;
}
