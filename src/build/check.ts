import type { Platform } from "../platform/platform.ts";
import { ignoreInputError } from "../source/input-error.ts";
import type { Source } from "../source/source.ts";
import type { BrowserName, Verdict } from "../verify/verdict.ts";
import { blame, DifferenceError } from "./blame.ts";
import type { Job } from "./job.ts";
import type { Optimised } from "./optimise-types.ts";
import { referenceSite } from "./reference.ts";

export interface CheckOptions {
  /** Empty for the unpack check alone. Undefined for all browsers. */
  browsers: BrowserName[] | undefined;
  signal: AbortSignal;
  input?: string[];
  /** Has the verdict hold pictures of the replays. */
  pictures?: boolean;
  onPhase(phase: "verify" | "blame"): void;
}

/** Unpacks a result, then replays it beside its source. A difference is thrown, with what is to blame. */
export async function check(
  job: Job,
  source: Source,
  result: Optimised,
  platform: Pick<Platform, "openVerifier">,
  { browsers, signal, input, pictures, onPhase }: CheckOptions,
): Promise<Verdict> {
  const { target, settings } = job;
  const otherPackers = [...new Set(target.packers.map(({ name }) => name))].filter(
    (name) => name !== result.packer,
  );
  if (!unpacks(job, result)) {
    const avoidWith = otherPackers.length > 0 ? `--packer ${otherPackers[0]}` : undefined;
    throw new DifferenceError(
      `The ${result.packer} packer's output does not unpack to the text that it was given.`,
      avoidWith,
    );
  }
  if (browsers?.length === 0) return { verified: [], notes: [], timings: [] };

  onPhase("verify");
  const verifier = await platform.openVerifier({ browsers, signal, input, pictures, coverage: true });
  const compare = ({ packed, values }: Optimised, only?: BrowserName[]): Promise<Verdict> =>
    verifier.verify(referenceSite(target, source, values), target.hostFile(packed.file), only);
  try {
    const verdict = await compare(result);
    if (!verdict.difference) return verdict;

    onPhase("blame");
    const { browser, message, sourceError } = verdict.difference;
    const suspects = {
      rewrites: result.rewritesUsed,
      disabled: settings.disable,
      packer: result.packer,
      otherPackers,
    };
    const found = await blame(suspects, async (change) => {
      // Not every packer can take every program.
      const other = await job.replay(result, change).catch(ignoreInputError);
      return other !== undefined && (await compare(other, [browser])).verified.length > 0;
    });
    const difference = `The result differs from its source in ${browser}: ${message}`;
    if (signal.aborted) throw new DifferenceError(difference);
    if (sourceError && !found.avoidWith) {
      const advice = "Mend it: a build assumes, for one, that a module declares its variables.";
      throw new DifferenceError(
        `${difference}\nAt fault: the source's own error. ${advice}`,
        undefined,
        false,
      );
    }
    throw new DifferenceError(`${difference}\nAt fault: ${found.culprit}.`, found.avoidWith);
  } finally {
    await verifier.close();
  }
}

function unpacks({ program, target, codecs }: Job, { text, needs, packed, solution }: Optimised): boolean {
  const packer = target.packers.find(({ id }) => id === solution.packer);
  try {
    return packer?.unpack(packed.file, { text, needs, page: program.page, codecs }) === text;
  } catch {
    return false;
  }
}
