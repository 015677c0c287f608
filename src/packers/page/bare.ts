import { fromUtf8, toUtf8, utf8Length } from "../bytes.ts";
import { type Packer, type PackerListing, type PackJob, packedFile, type ScriptPosition } from "../packer.ts";
import { LengthScorer } from "../plain/length-scorer.ts";
import { type Container, packInto, unpackFrom } from "./container.ts";
import { unwrap, wrap } from "./layers.ts";
import { fitsPosition, otherPositions, outOfHandler, positioned } from "./script-positions.ts";
import { StagedScorer } from "./staged.ts";
import { fileLayers } from "./staging.ts";

/** The page as it is. */
export const bare: Container = {
  layers: fileLayers,
  overhead: () => 0,
  seal: (file) => ({ file, costs: new Float64Array(file.length).fill(1) }),
  unseal: (file) => file,
};

const sizeOf = (job: PackJob): number => utf8Length(wrap(job.text, fileLayers(job)));

/** The job in its own position, or in another that makes the page shorter. */
function inBestPosition(job: PackJob, positions = otherPositions(job)): { job: PackJob; size: number } {
  let best = { job, size: sizeOf(job) };
  for (const position of positions) {
    const moved = positioned(job, position);
    const size = sizeOf(moved);
    if (size < best.size && fitsPosition(job.text, position)) best = { job: moved, size };
  }
  return best;
}

/** Past this length deflate has paid for its bootstrap. */
const LONGEST_PLAIN = 900;

export const plainPage: Packer = {
  name: "plain",
  id: "plain",
  suits: (length) => length < LONGEST_PLAIN,
  open(job) {
    const positions = otherPositions(job);
    const size = (text: string): number => inBestPosition({ ...job, text }, positions).size;
    const hasHandler = [job.page, ...positions].some((position) => position?.handler);
    const estimate = (text: string): number => {
      // A handler's quotes go only with its last `>`, so each is worth a part of a byte. So is a tab that saves nothing.
      const count = (hasHandler && text.match(/[>\v]/g)?.length) || 0;
      return size(text) + count / (count + 2);
    };
    return new LengthScorer(job.text, estimate, size, 0.02 * (1 + positions.length));
  },
  pack: (job) => packInto(bare, inBestPosition(job).job),
  unpack: (file, job) => unpackFrom(bare, file, inBestPosition(job).job),
};

/** A script target's packer, whose result takes the text's place in the page. Short markup costs less so than packed. */
export function inPlainPage(about: PackerListing, packer: Packer): Packer {
  const scriptPositions = (job: PackJob): ScriptPosition[] =>
    otherPositions(job).filter(({ handler }) => !handler);
  const placed = (job: PackJob, text: string): PackJob =>
    inBestPosition({ ...outOfHandler(job), text }, scriptPositions(job)).job;
  // A decoder's global would hide the element of the same name.
  const inner = (job: PackJob): PackJob => ({
    ...job,
    needs: { ...job.needs, reserved: [...job.needs.reserved, ...(job.page?.ids ?? [])] },
  });
  const pack: Packer["pack"] = (job, tuning) => {
    const { file, costs, phrases } = packer.pack(inner(job), tuning);
    const page = placed(job, fromUtf8(file));
    const whole = toUtf8(wrap(page.text, fileLayers(page)));
    return { ...packedFile(whole, costs), markup: whole.length - file.length, phrases };
  };
  return {
    ...about,
    open(job, tuning) {
      const { page, needs } = outOfHandler(job);
      if (!page || page.handler || needs.ownScript || needs.deferred) return undefined;
      const scorer = packer.open(inner(job), tuning);
      return (
        scorer &&
        new StagedScorer(scorer, job.text, {
          overhead: sizeOf(placed(job, "0")) - 1,
          exact: (text, saved) => pack({ ...job, text }, saved).file.length,
        })
      );
    },
    pack,
    unpack(file, job) {
      // Only the decoder can tell whether the file needs a byte order mark.
      const layers = fileLayers(placed(job, "0")).filter(({ before }) => before !== "\ufeff");
      return packer.unpack(toUtf8(unwrap(new TextDecoder().decode(file), layers)), inner(job));
    },
  };
}
