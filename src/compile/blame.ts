import type { Culprits } from "../program/avoidance.ts";

/** The result does not behave like its source, and no other was found that does: exit status 3. Nothing was written. */
export class DifferenceError extends Error {
  override readonly name = "DifferenceError";
  /** The flags under which the difference goes away, if any were found. */
  readonly avoidWith: string | undefined;
  /** False where the source breaks an assumption, so that there is no bug to report. */
  readonly isOurs: boolean;

  constructor(message: string, avoidWith?: string, isOurs = true) {
    super(message);
    this.avoidWith = avoidWith;
    this.isOurs = isOurs;
  }
}

export type Suspect = Partial<Culprits>;

/** Builds that leave some suspects out. */
export interface Trials {
  /** Whether such a build behaves like its source. It costs a replay. */
  behaves(leftOut: Suspect[]): Promise<boolean>;
  /** The packer that it takes, or undefined if none is left that can carry the program. */
  packerOf(leftOut: Suspect[]): Promise<string | undefined>;
}

/**
 * Finds the least that a build has to leave out to behave like its source, or undefined if nothing will do. What costs
 * the fewest bytes is tried first. `rewrites` are in the order in which they ran.
 */
export async function blame(rewrites: string[], trials: Trials): Promise<Suspect[] | undefined> {
  // The last first: leaving out one that only prepares for the culprit would help too, at a higher cost.
  const suspects = rewrites.toReversed().map((name) => ({ rewrites: [name] }));
  if (suspects.length > 0 && (await trials.behaves(suspects))) return bisect(suspects, [], trials);

  const packers = await faultyPackers(suspects, trials);
  if (packers) return (await trials.behaves([packers])) ? [packers] : bisect(suspects, [packers], trials);

  for (const suspect of [{ search: true }, { rewriting: true }]) {
    if (await trials.behaves([suspect])) return [suspect];
  }
  const last = await faultyPackers([{ rewriting: true }], trials);
  return last && [last, { rewriting: true }];
}

/** Leaves out the best packer, and then the next best too, until the build behaves. */
async function faultyPackers(
  leftOut: Suspect[],
  { behaves, packerOf }: Trials,
): Promise<Suspect | undefined> {
  let packers: string[] = [];
  do {
    const packer = await packerOf([...leftOut, { packers }]);
    if (!packer || packers.includes(packer)) return undefined;
    packers = [...packers, packer];
  } while (!(await behaves([...leftOut, { packers }])));
  return { packers };
}

/** The `known` culprits and a minimal set of suspects, given that all of the suspects suffice and none doesn't. */
async function bisect(suspects: Suspect[], known: Suspect[], { behaves }: Trials): Promise<Suspect[]> {
  const needed = [...known];
  let enough = suspects.length;
  do {
    for (let tooFew = 0; enough - tooFew > 1; ) {
      const middle = (tooFew + enough) >> 1;
      if (await behaves([...suspects.slice(0, middle), ...needed])) enough = middle;
      else tooFew = middle;
    }
    needed.unshift(suspects[--enough]);
  } while (enough > 0 && !(await behaves(needed)));
  return needed;
}
