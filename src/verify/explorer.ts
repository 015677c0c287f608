// Chooses what the user does next, by what has made new code run.

import { keysNamedIn } from "../replay/keys.ts";
import type { Cue, Key, Offers } from "../replay/protocol.ts";
import { Timeline } from "../replay/timeline.ts";
import { Random } from "../search/random.ts";
import type { Yield } from "./coverage.ts";
import { MOVES, type Scene } from "./moves.ts";

interface Score {
  tries: number;
  /** A running mean, from 0 to 1. */
  payoff: number;
}

/** Characters of seldom-run code for which a move counts as having paid half of what it can. */
const HALF_PAYOFF = 30;

/** A move after which less than this share of the code runs has most likely paused the game. */
const PAUSED_SHARE = 0.6;

export interface Attempt {
  cues: Cue[];
  to: number;
}

export class Explorer {
  private readonly random = new Random(1);
  private readonly scores = new Map<string, Score>();
  private named: Key[] = [];
  private textsRead = 0;
  /** The options that made up the last move. */
  private chosen: Score[] = [];
  private last?: { move: string; attempt: Attempt; from: number };
  private ran = 0;
  private isUndoing = false;

  /** `texts` are the scripts that have run so far, in the order in which they first did. */
  read(texts: string[]): void {
    const named = texts.slice(this.textsRead).flatMap(keysNamedIn);
    this.named = [...new Set([...this.named, ...named])];
    this.textsRead = texts.length;
  }

  next(frame: number, { events, spots, scrolls }: Offers): Attempt {
    this.chosen = [];
    const { last } = this;
    if (last && this.isUndoing) {
      const later = frame - last.from;
      this.last = undefined;
      return {
        to: last.attempt.to + later,
        cues: last.attempt.cues.map((cue) => ({ ...cue, frame: cue.frame + later })),
      };
    }
    const { random, named } = this;
    const scene: Scene = {
      random,
      named,
      spots,
      scrolls,
      events: new Set(events),
      choose: (...args) => this.choose(...args),
    };
    const move = this.draw(
      MOVES,
      ({ name }) => name,
      (option, { tries, payoff }) => option.weight(scene) * (0.15 + payoff + 1 / (1 + tries)),
    );
    const timeline = new Timeline(frame + 1);
    move.write(timeline, scene);
    const attempt = { cues: timeline.cues, to: timeline.frame };
    this.last = { move: move.name, attempt, from: frame };
    return attempt;
  }

  learn({ ran, rarity }: Yield): void {
    const hasPaused = this.last?.move === "key" && ran < PAUSED_SHARE * this.ran;
    const payoff = hasPaused ? 0 : rarity / (rarity + HALF_PAYOFF);
    for (const score of this.chosen) score.payoff += (payoff - score.payoff) / Math.min(++score.tries, 4);
    this.isUndoing = hasPaused;
    this.ran = ran;
  }

  private choose<Option>(
    options: Option[],
    nameOf: (option: Option) => string,
    worth: (option: Option) => number,
  ): Option {
    return this.draw(
      options,
      nameOf,
      (option, { tries, payoff }) => worth(option) * (0.1 + payoff + (tries === 0 ? 6 : 0)),
    );
  }

  private draw<Option>(
    options: Option[],
    nameOf: (option: Option) => string,
    weigh: (option: Option, score: Score) => number,
  ): Option {
    const scores = options.map((option) => this.scores.get(nameOf(option)) ?? { tries: 0, payoff: 0 });
    const weights = options.map((option, index) => weigh(option, scores[index]));
    let left = this.random.fraction() * weights.reduce((sum, weight) => sum + weight);
    let index = 0;
    while (index < options.length - 1 && left >= weights[index]) left -= weights[index++];
    this.scores.set(nameOf(options[index]), scores[index]);
    this.chosen.push(scores[index]);
    return options[index];
  }
}
