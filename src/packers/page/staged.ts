import type { Json, Scorer } from "../../search/contract.ts";
import type { Random } from "../../search/random.ts";
import type { Packer, PackJob } from "../packer.ts";
import { packedFile } from "../pasted/launch.ts";
import { costsWithin, type Layer, unwrap, wrap } from "./layers.ts";

/** A scorer that is shown each text in its layers. */
class StagedScorer implements Scorer {
  private readonly inner: Scorer;
  private readonly stage: (text: string) => string;

  constructor(inner: Scorer, stage: (text: string) => string) {
    this.inner = inner;
    this.stage = stage;
  }

  get cost(): number {
    return this.inner.cost;
  }

  get work(): number {
    return this.inner.work;
  }

  get tuningShare(): number {
    return this.inner.tuningShare;
  }

  get temperature(): number {
    return this.inner.temperature;
  }

  propose(text: string, large: boolean): number {
    return this.inner.propose(this.stage(text), large);
  }

  retune(random: Random): number | undefined {
    return this.inner.retune(random);
  }

  settle(keep: boolean): void {
    this.inner.settle(keep);
  }

  save(): Json {
    return this.inner.save();
  }

  exact(): number {
    return this.inner.exact();
  }
}

/**
 * A packer that packs the text together with its markup. `layersOf` has to give the text a script of its
 * own where it needs one. The packer for a job sees its page only for the doctype and the assets.
 */
export function staged(
  about: Pick<Packer, "name" | "id" | "suits">,
  layersOf: (job: PackJob) => Layer[],
  packerFor: (job: PackJob) => Pick<Packer, "open" | "pack" | "unpack">,
): Packer {
  const innerJob = (job: PackJob): PackJob => ({
    ...job,
    text: wrap(job.text, layersOf(job)),
    // A decoder's global would hide the element of the same name.
    needs: { ...job.needs, ownScript: false, reserved: [...job.needs.reserved, ...(job.page?.ids ?? [])] },
  });
  return {
    name: about.name,
    id: about.id,
    suits: about.suits,
    open(job, tuning) {
      const inner = packerFor(job).open(innerJob(job), tuning);
      return inner && new StagedScorer(inner, (text) => innerJob({ ...job, text }).text);
    },
    pack(job, tuning) {
      const { file, costs, phrases } = packerFor(job).pack(innerJob(job), tuning);
      return { ...packedFile(file, costsWithin(job.text, layersOf(job), costs)), phrases };
    },
    unpack: (file, job) => unwrap(packerFor(job).unpack(file, innerJob(job)), layersOf(job)),
  };
}
