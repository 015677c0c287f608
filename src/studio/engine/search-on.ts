import type { Workers } from "../../platform/platform.ts";
import type { Optimised } from "../../program/optimised.ts";
import type { Revision } from "./revision.ts";

/** The search rests after this many full rounds in a row that find nothing. */
const PATIENCE = 3;

/** Searches on from a revision's best, a quick round and then full ones. It ends early if the workers reject. */
export async function searchOn(
  revision: Revision,
  workers: Workers,
  report: { onResult(result: Optimised): Promise<void>; onTick(): void; onRound(): Promise<void> },
): Promise<void> {
  const { rounds, search } = revision;
  const job = revision.job(workers);
  const { effort = "normal" } = revision.inputs.project.options;
  const began = performance.now() - (search.points.at(-1)?.seconds ?? 0) * 1000;
  const mark = (): void => {
    const { points } = search;
    // A level stretch needs only its two ends.
    if (points.at(-2)?.size === revision.size) points.pop();
    points.push({ seconds: Math.round(performance.now() - began) / 1000, size: revision.size });
    report.onTick();
  };

  mark();
  while (revision.best && rounds.fruitless < PATIENCE) {
    const before = revision.size;
    let shown = before;
    const replays: Promise<void>[] = [];
    const result = await job.optimise(
      {
        starts: [revision.best.solution],
        effort: rounds.done === 0 ? "quick" : effort,
        seconds: undefined,
        seed: job.settings.seed + rounds.done,
      },
      {
        onProgress({ best, solution }) {
          mark();
          if (best >= shown) return;
          shown = best;
          const replay = revision.replay([solution], workers).then(report.onResult).then(mark);
          // Its failure is thrown below, unless the round's own comes first.
          replay.catch(() => {});
          replays.push(replay);
        },
      },
    );
    await Promise.all(replays);
    await report.onResult(result);
    mark();
    rounds.fruitless = revision.size < before || rounds.done === 0 ? 0 : rounds.fruitless + 1;
    rounds.done++;
    await report.onRound();
  }
}
