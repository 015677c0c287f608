import type { Scorer, Subject, Trial, Undo } from "./contract.ts";
import type { Random } from "./random.ts";

/** One stretch of one chain's search. */
export interface Leg {
  /** In the unit of `Metered`. */
  work: number;
  /** The temperature at its start and its end, as shares of the scorer's. */
  heat: [number, number];
  /** This chain takes every `chains`th trial, from its own index on. */
  chain: number;
  chains: number;
  /** How many trials it has made so far, so that it goes on to others. */
  trialsMade: number;
  /** What other chains have gained by, to be tried first. */
  hints: Trial[];
}

export interface LegResult {
  trialsMade: number;
  /** The trials that lowered the cost. */
  wins: Trial[];
}

/** The share of the work that goes to large changes during their first sweep, and during their second. */
const TRIAL_SHARES = { first: 0.7, later: 0.35 };
/** Draws that change nothing still cost something, or a program with no moves would never finish. */
const STEP_WORK = 2;

/** Simulated annealing over the subject's small moves and the scorer's tuning, with large changes tried in turn. */
export class Annealer {
  private readonly subject: Subject | undefined;
  private readonly scorer: Scorer;
  private readonly random: Random;
  private text: string | undefined;
  private steps = 0;

  /** The scorer has to hold the subject's present text. Without a subject, only the tuning is searched. */
  constructor(subject: Subject | undefined, scorer: Scorer, random: Random) {
    this.subject = subject;
    this.scorer = scorer;
    this.random = random;
    this.text = subject?.print();
  }

  run(leg: Leg): LegResult {
    const { scorer, subject } = this;
    const start = this.work;
    const spent = { trials: 0, tuning: 0 };
    const hints = [...leg.hints];
    const result: LegResult = { trialsMade: leg.trialsMade, wins: [] };
    let trials = this.trialsOf(leg);
    for (let used = 0; used < leg.work; used = this.work - start) {
      const temperature = scorer.temperature * leg.heat[0] * (leg.heat[1] / leg.heat[0]) ** (used / leg.work);
      const before = { work: this.work, cost: scorer.cost };
      this.steps++;
      if (!subject || spent.tuning < used * scorer.tuningShare) {
        const after = scorer.retune(this.random);
        if (after !== undefined) scorer.settle(this.accepts(after - before.cost, temperature));
        spent.tuning += this.work - before.work;
      } else if (
        trials.length > 0 &&
        spent.trials <= (used - spent.tuning) * trialShare(result.trialsMade / trials.length)
      ) {
        const trial = hints.shift() ?? trials[result.trialsMade++ % trials.length];
        if (this.move(subject, subject.attempt(trial), true, temperature)) trials = this.trialsOf(leg);
        if (scorer.cost < before.cost) result.wins.push(trial);
        spent.trials += this.work - before.work;
      } else this.move(subject, subject.nudge(this.random), false, temperature);
    }
    return result;
  }

  private get work(): number {
    return (this.subject?.work ?? 0) + this.scorer.work + this.steps * STEP_WORK;
  }

  private trialsOf({ chain, chains }: Leg): Trial[] {
    const all = this.subject?.trials() ?? [];
    const inTurn = [...all.filter(({ broad }) => broad), ...all.filter(({ broad }) => !broad)];
    return inTurn.filter((_, index) => index % chains === chain);
  }

  private move(subject: Subject, undo: Undo | undefined, large: boolean, temperature: number): boolean {
    if (!undo) return false;
    const { scorer } = this;
    const text = subject.print();
    const before = scorer.cost;
    const keep = text !== this.text && this.accepts(scorer.propose(text, large) - before, temperature);
    if (text !== this.text) scorer.settle(keep);
    if (keep) this.text = text;
    else undo();
    return keep;
  }

  private accepts(rise: number, temperature: number): boolean {
    return rise <= 0 || this.random.fraction() < Math.exp(-rise / temperature);
  }
}

/** Large changes come first until each has been tried once, and matter less with every further sweep. */
function trialShare(sweeps: number): number {
  return sweeps < 1 ? TRIAL_SHARES.first : TRIAL_SHARES.later / Math.sqrt(Math.floor(sweeps));
}
