import type { Json, Scorer } from "../../search/contract.ts";

/** The scorer of a packer that has nothing to tune, and whose true size is cheap to find. */
export class LengthScorer implements Scorer {
  readonly tuningShare = 0;
  readonly temperature = 0.3;
  work = 0;
  cost: number;
  private pending = 0;
  private readonly measure: (text: string) => number;

  constructor(text: string, measure: (text: string) => number) {
    this.measure = measure;
    this.cost = this.propose(text);
  }

  propose(text: string): number {
    this.work += 1 + text.length / 150;
    this.pending = this.measure(text);
    return this.pending;
  }

  retune(): undefined {
    return undefined;
  }

  settle(keep: boolean): void {
    if (keep) this.cost = this.pending;
  }

  save(): Json {
    return null;
  }

  exact(): number {
    return this.cost;
  }
}
