import type { Json, Scorer } from "../../search/contract.ts";
import type { Random } from "../../search/random.ts";
import type { Packer, PackJob } from "../packer.ts";
import { type PackerListing, packedPage } from "../packer.ts";
import { costsWithin, type Layer, unwrap, wrap } from "./layers.ts";

export type Coder = Pick<Packer, "open" | "pack" | "unpack">;

interface Staging {
  /** What the inner scorer is shown of a text. */
  stage?(text: string): string;
  /** What the file holds beyond the inner scorer's estimate, and its true size. */
  overhead?: number;
  exact?(text: string, tuning: Json): number;
}

/** A scorer for a file that holds another scorer's, or for a text inside that one's text. */
export class StagedScorer implements Scorer {
  private readonly inner: Scorer;
  private readonly staging: Staging;
  private readonly overhead: number;
  private text: string;
  private pending: string | undefined;

  constructor(inner: Scorer, text: string, staging: Staging) {
    this.inner = inner;
    this.text = text;
    this.staging = staging;
    this.overhead = staging.overhead ?? 0;
  }

  get cost(): number {
    return this.inner.cost + this.overhead;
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
    this.pending = text;
    return this.inner.propose(this.staging.stage?.(text) ?? text, large) + this.overhead;
  }

  retune(random: Random): number | undefined {
    const cost = this.inner.retune(random);
    return cost === undefined ? undefined : cost + this.overhead;
  }

  settle(keep: boolean): void {
    this.inner.settle(keep);
    if (keep) this.text = this.pending ?? this.text;
    this.pending = undefined;
  }

  save(): Json {
    return this.inner.save();
  }

  exact(): number {
    const size = this.inner.exact();
    return size < Infinity ? (this.staging.exact?.(this.text, this.save()) ?? size) : size;
  }
}

/**
 * A packer that packs the text together with its markup. `layersOf` has to give the text a script of its
 * own where it needs one. The coder sees the page only for the doctype and the assets.
 */
export function staged(about: PackerListing, layersOf: (job: PackJob) => Layer[], coder: Coder): Packer {
  const innerJob = (job: PackJob): PackJob => ({
    ...job,
    text: wrap(job.text, layersOf(job)),
    // A decoder's global would hide the element of the same name.
    needs: { ...job.needs, ownScript: false, reserved: [...job.needs.reserved, ...(job.page?.ids ?? [])] },
  });
  return {
    ...about,
    open(job, tuning) {
      const inner = coder.open(innerJob(job), tuning);
      return inner && new StagedScorer(inner, job.text, { stage: (text) => innerJob({ ...job, text }).text });
    },
    pack(job, tuning) {
      const { file, costs, phrases } = coder.pack(innerJob(job), tuning);
      return { ...packedPage(file, costsWithin(job.text, layersOf(job), costs), costs), phrases };
    },
    unpack: (file, job) => unwrap(coder.unpack(file, innerJob(job)), layersOf(job)),
  };
}
