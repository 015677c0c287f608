import type { ScriptSubject } from "../js/subject.ts";
import type { Writer, Written } from "../program/compiler.ts";
import type { Kept } from "../program/obstacles.ts";
import type { Decisions, Subject, Trial, Undo } from "../search/contract.ts";
import type { Random } from "../search/random.ts";
import type { Part } from "./language.ts";

/** However much of the text is in other languages, the script keeps the rest of the small moves. */
const GREATEST_SHARE = 0.9;

/** A script and the languages in its strings as one thing to search over, so that each is written to suit the others. */
export class JointWriter implements Writer {
  private readonly script: ScriptSubject;
  private readonly parts: Part[];
  private readonly subjects: NonNullable<Part["subject"]>[];
  private readonly kept: Kept[];
  /** Each subject's share of the text, and so of the small moves. */
  private readonly shares: number[];

  constructor(script: ScriptSubject, parts: Part[], kept: Kept[]) {
    this.script = script;
    this.parts = parts;
    this.kept = kept;
    this.subjects = parts.flatMap(({ subject }) => subject ?? []);
    const lengths = this.subjects.map((subject) => subject.print().length);
    const all = lengths.reduce((sum, length) => sum + length, 0);
    const whole = Math.max(script.print().length + 1, all / GREATEST_SHARE);
    this.shares = lengths.map((length) => length / whole);
  }

  get work(): number {
    return this.subjects.reduce((sum, { work }) => sum + work, this.script.work);
  }

  print(): string {
    return this.script.print();
  }

  nudge(random: Random): Undo | undefined {
    let rest = 1;
    const index = this.shares.findIndex((share) => {
      const odds = share / rest;
      rest -= share;
      return random.chance(odds);
    });
    return (this.subjects[index] ?? this.script).nudge(random);
  }

  /** Mixed, so that a short search reaches them all. */
  trials(): Trial[] {
    const spread = (subject: Subject): { trial: Trial; place: number }[] =>
      subject.trials().map((trial, index, trials) => ({ trial, place: index / trials.length }));
    const all = [...this.subjects, this.script].flatMap(spread);
    return all.sort((first, second) => first.place - second.place).map(({ trial }) => trial);
  }

  attempt(trial: Trial): Undo {
    return (this.subjects.find((subject) => subject.asks(trial.key)) ?? this.script).attempt(trial);
  }

  save(): Decisions {
    return Object.assign({}, ...[this.script, ...this.subjects].map((subject) => subject.save()));
  }

  load(decisions: Decisions): void {
    for (const subject of [...this.subjects, this.script]) subject.load(decisions);
  }

  finish(): Written {
    const { rewritesUsed, kept = [], ...written } = this.script.finish();
    return {
      ...written,
      kept: [...kept, ...this.kept],
      rewritesUsed: [...rewritesUsed, ...this.parts.flatMap((part) => part.rewritesUsed())],
    };
  }
}
