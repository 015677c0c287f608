import type { Optimised, Solution } from "../program/optimised.ts";
import type { Hint } from "../report/result.ts";
import { ignoreInputError } from "../text/input-error.ts";
import { LONG_TEXT } from "./effort.ts";
import { fragileTricksOf } from "./fragile.ts";
import type { Job } from "./job.ts";

/** What each fragile trick would save, and the helpful ones together, before any further search. */
export async function fragileHints(job: Job, optimised: Optimised): Promise<Hint[]> {
  const { settings, target } = job;
  const { solution } = optimised;
  // Each answer takes as long as such a build does.
  if (settings.effort === "quick" && optimised.text.length > LONG_TEXT) return [];
  /** The result's decisions, also under the fragile packer that is most like its own. */
  const startsFor = (names: string[]): Solution[] => {
    const allowed = target.packers.filter(({ fragile }) => fragile && names.includes(fragile));
    const like = allowed.find(({ name, suits }) => name === optimised.packer && suits(optimised.text.length));
    const other = like ?? allowed.find(({ suits }) => suits(optimised.text.length));
    return other ? [solution, { ...solution, packer: other.id }] : [solution];
  };
  const hint = async (names: string[]): Promise<Hint> => {
    // A packer that was asked for by name may not carry the other text, and the result is written by now.
    const allowed = await job
      .replay(optimised, { allow: [...settings.allow, ...names], starts: startsFor(names) })
      .catch(ignoreInputError);
    return { allow: names.join(), saves: job.sizeOf(optimised) - job.sizeOf(allowed ?? optimised) };
  };
  const untried = fragileTricksOf(target).filter(
    (name) => !settings.allow.includes(name) && !settings.disable.includes(name),
  );
  const hints = (await Promise.all(untried.map((name) => hint([name])))).filter(({ saves }) => saves > 0);
  if (hints.length > 1) {
    const together = await hint(hints.map(({ allow }) => allow));
    if (hints.every(({ saves }) => together.saves > saves)) hints.push(together);
  }
  return hints.sort((first, second) => second.saves - first.saves);
}
