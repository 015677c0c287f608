import type { Random } from "../../search/random.ts";
import { Parser, type Phrase } from "./parser.ts";
import { PriceList, type Prices } from "./prices.ts";
import { RepeatFinder } from "./repeats.ts";

/** A text with a dictionary that has been fitted to it. */
export interface Fit {
  text: Int32Array;
  phrases: Phrase[];
  /** A place in the text where each phrase is used. */
  anchors: number[];
  /** The packed string and the decoder's loop. */
  bytes: number;
}

/** Microseconds for a step of each kind. */
const PARSE_STEP = 0.016;
const FIND_STEP = 0.017;
const NEW_PRICES = 50;

/** Fits a dictionary to a text: drops the phrases that don't pay, and adds the repeats that do. */
export class Dictionary {
  readonly parser = new Parser();
  private readonly finder = new RepeatFinder(this.parser);
  private readonly priceList = new PriceList();
  private text: Int32Array = new Int32Array(0);
  prices: Prices = this.priceList.of(this.text);
  /** The escapes that the stream needs in each kind of quote. */
  private readonly escapes = [0, 0, 0];

  get work(): number {
    return (
      this.parser.steps * PARSE_STEP + this.finder.steps * FIND_STEP + this.priceList.misses * NEW_PRICES
    );
  }

  load(text: Int32Array, phrases: Phrase[]): void {
    if (text !== this.text) this.prices = this.priceList.of(text);
    this.text = text;
    this.parser.load(text, phrases);
  }

  /** Parses, until every phrase pays its way. Unless `priced`, a token costs nothing while there is one to be had. */
  prune(priced = true): void {
    const { parser } = this;
    for (;;) {
      parser.parse();
      const idle = parser.live.filter((number) => parser.uses[number] < 2);
      for (const number of idle) parser.drop(number);
      if (idle.length > 0) continue;
      this.countEscapes();
      if (!this.hasTooMany(priced)) return;
      parser.drop(this.weakest());
    }
  }

  /** Adds up to `rounds` repeats, for as long as that helps, and gives the best fit that it met. */
  grow(rounds: number, random?: Random): Fit {
    let best = this.fit();
    for (let round = 0; round < rounds; round++) {
      if (!this.addRepeat(this.nextTokenPrice(), random)) break;
      this.prune();
      if (this.bytes() >= best.bytes) break;
      best = this.fit();
    }
    return best;
  }

  /** Grows past the steps in the price of tokens, where only several new phrases together pay for a longer class. */
  growFully(random?: Random): Fit {
    const { parser } = this;
    for (let before = Infinity; parser.bytes < before; ) {
      before = parser.bytes;
      const full = parser.live.length >= this.prices.capacity;
      if (!this.addRepeat(full ? this.nextTokenPrice() : 0, random)) break;
      this.prune(false);
    }
    this.prune();
    return this.grow(Infinity);
  }

  fit(): Fit {
    const { live, phrases, anchors } = this.parser;
    return {
      text: this.text,
      phrases: live.map((number) => phrases[number]),
      anchors: live.map((number) => anchors[number]),
      bytes: this.bytes(),
    };
  }

  private bytes(): number {
    return this.parser.bytes + this.overhead(this.parser.live.length);
  }

  private addRepeat(price: number, random?: Random): boolean {
    const repeat = this.finder.find(price, random);
    if (repeat) this.parser.add(this.parser.phraseAt(repeat.start, repeat.end));
    return repeat !== undefined;
  }

  private overhead(tokenCount: number): number {
    const { loops, capacity } = this.prices;
    if (tokenCount > capacity) return Infinity;
    const { escapes } = this;
    return Math.min(
      loops[0][tokenCount] + escapes[0],
      loops[1][tokenCount] + escapes[1],
      loops[2][tokenCount] + escapes[2],
    );
  }

  /** A token for a new phrase is either bought or taken from the weakest. */
  private nextTokenPrice(): number {
    const count = this.parser.live.length;
    const bought = this.overhead(count + 1) - this.overhead(count);
    return count === 0 ? bought : Math.min(bought, this.parser.gain(this.weakest()));
  }

  private weakest(): number {
    const { parser } = this;
    return parser.live.reduce((weakest, number) =>
      parser.gain(number) <= parser.gain(weakest) ? number : weakest,
    );
  }

  /** Whether losing the few weakest phrases would cost less than it saves in the decoder. */
  private hasTooMany(priced: boolean): boolean {
    const { parser } = this;
    const count = parser.live.length;
    if (count > this.prices.capacity) return true;
    // No token costs more than a range of three characters, so only gains up to that are counted.
    const slight = [0, 0, 0, 0];
    for (const number of parser.live) {
      const gain = parser.gain(number);
      if (gain <= 0) return true;
      if (gain <= 3) slight[gain]++;
    }
    const overhead = this.overhead(count);
    let [left, lost] = [count, 0];
    for (let gain = 1; priced && gain <= 3; gain++) {
      for (let dropped = 0; dropped < slight[gain]; dropped++) {
        lost += gain;
        if (lost < overhead - this.overhead(--left)) return true;
      }
    }
    return false;
  }

  private countEscapes(): void {
    const { symbols, length } = this.parser;
    let backticks = 0;
    let singles = 0;
    let doubles = 0;
    let lineFeeds = 0;
    for (let place = 0; place < length; place++) {
      const symbol = symbols[place];
      if (symbol === 0x60) backticks++;
      else if (symbol > 0x27) continue;
      else if (symbol === 0x24 && symbols[place + 1] === 0x7b) backticks++;
      else if (symbol === 0x27) singles++;
      else if (symbol === 0x22) doubles++;
      else if (symbol === 0x0a) lineFeeds++;
    }
    this.escapes[0] = backticks;
    this.escapes[1] = singles + lineFeeds;
    this.escapes[2] = doubles + lineFeeds;
  }
}
