import type { Json, Scorer } from "../../search/contract.ts";

type Measure = (text: string) => number;

/** The scorer of a packer that has nothing to tune, and whose size is cheap to find. */
export class LengthScorer implements Scorer {
  readonly tuningShare = 0;
  readonly temperature = 0.3;
  work = 0;
  private current: { text: string; cost: number };
  private pending: { text: string; cost: number };
  private readonly estimate: Measure;
  private readonly size: Measure;
  private readonly characterWork: number;

  /** `characterWork` is the microseconds that an estimate takes for each character. */
  constructor(text: string, estimate: Measure, size = estimate, characterWork = 0.007) {
    this.characterWork = characterWork;
    this.estimate = estimate;
    this.size = size;
    this.current = { text, cost: estimate(text) };
    this.pending = this.current;
  }

  get cost(): number {
    return this.current.cost;
  }

  propose(text: string): number {
    this.work += 1 + text.length * this.characterWork;
    this.pending = { text, cost: this.estimate(text) };
    return this.pending.cost;
  }

  retune(): undefined {
    return undefined;
  }

  settle(keep: boolean): void {
    if (keep) this.current = this.pending;
  }

  save(): Json {
    return null;
  }

  exact(): number {
    return this.size(this.current.text);
  }
}
