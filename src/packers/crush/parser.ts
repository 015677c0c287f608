import { literalBytes } from "../pasted/literal.ts";

/** Code points. A phrase is never changed once made, so dictionaries share them freely. */
export type Phrase = Int32Array;

/** In a stream, phrase number `n` is the symbol `TOKEN + n`. */
export const TOKEN = 0x110000;

/** Stands before each definition in a stream, and at its end. */
export const BREAK = -1;

const BUCKETS = 1024;

/** Matches of a longer phrase may not overlap, or a long run would take time with the square of its length. */
const LONG_PHRASE = 64;

function bucketOf(first: number, second: number): number {
  return (first * 37 + second) & (BUCKETS - 1);
}

/**
 * Spells a text, and then each phrase that it uses, in the fewest bytes of characters and tokens.
 * Its arrays are reused from one text to the next, since the search asks for thousands a second.
 */
export class Parser {
  /** The text's symbols, then those of each definition, longest phrase first. */
  symbols = new Int32Array(0);
  /** Where in the text each symbol can be read. */
  origins = new Int32Array(0);
  length = 0;
  /** The bytes of the whole stream, with one for each definition's separator. */
  bytes = 0;
  /** By phrase number. Dropped phrases keep their numbers until the next `load`. */
  phrases: Phrase[] = [];
  /** The numbers of the phrases in use, longest first. */
  live: number[] = [];
  uses: number[] = [];
  /** The bytes of each definition. */
  sizes: number[] = [];
  /** A place in the text where each phrase is used. */
  anchors: number[] = [];
  /** Symbols handled so far, as a measure of effort. */
  steps = 0;

  private text: Int32Array = new Int32Array(0);
  /** The length of each phrase, or 0 once it is dropped. */
  private spans: number[] = [];
  /** The phrases that match at each place, as linked lists. Node 0 ends a list. */
  private heads = new Int32Array(0);
  private nodePhrases: number[] = [];
  private nodeLinks: number[] = [];
  private nodeCount = 0;
  /** The first place where each phrase may match again. */
  private resumes: number[] = [];
  private rest = new Int32Array(0);
  private choices = new Int32Array(0);
  private readonly buckets = new Int16Array(BUCKETS);

  load(text: Int32Array, phrases: Phrase[]): void {
    this.text = text;
    if (this.heads.length <= text.length) this.reserve(2 * text.length + 16);
    this.phrases = phrases.slice();
    this.spans = phrases.map((phrase) => phrase.length);
    this.live = phrases.map((_, number) => number).sort((one, other) => this.spans[other] - this.spans[one]);
    this.heads.fill(0, 0, text.length);
    this.nodeCount = 1;
    this.resumes = phrases.map(() => 0);

    const buckets = this.buckets.fill(-1);
    const chained = phrases.map((phrase, number) => {
      const bucket = bucketOf(phrase[0], phrase[1]);
      const next = buckets[bucket];
      buckets[bucket] = number;
      return next;
    });
    for (let place = 0; place < text.length - 1; place++) {
      for (
        let number = buckets[bucketOf(text[place], text[place + 1])];
        number >= 0;
        number = chained[number]
      ) {
        this.match(place, number);
      }
    }
    this.steps += text.length;
  }

  /** Offers a phrase of two or more characters to the next `parse`, and gives its number. */
  add(phrase: Phrase): number {
    const { text } = this;
    const number = this.phrases.push(phrase) - 1;
    const first = phrase[0];
    this.resumes[number] = 0;
    for (let place = 0; place < text.length; place++) {
      if (text[place] === first) this.match(place, number);
    }
    this.spans.push(phrase.length);
    const shorter = this.live.findIndex((other) => this.spans[other] < phrase.length);
    this.live.splice(shorter < 0 ? this.live.length : shorter, 0, number);
    return number;
  }

  drop(number: number): void {
    this.spans[number] = 0;
  }

  /** The text that the symbols from `start` up to `end` stand for. */
  phraseAt(start: number, end: number): Phrase {
    const last = this.symbols[end - 1];
    const lastSpan = last >= TOKEN ? this.phrases[last - TOKEN].length : 1;
    return this.text.slice(this.origins[start], this.origins[end - 1] + lastSpan);
  }

  /** What having the phrase saves over spelling it out at each use. */
  gain(number: number): number {
    return (this.uses[number] - 1) * (this.sizes[number] - 1) - 2;
  }

  /** Fills the stream, and drops the phrases that found no use. */
  parse(): void {
    const { spans, uses, live } = this;
    for (let number = 0; number < spans.length; number++) {
      uses[number] = 0;
      this.sizes[number] = 0;
      this.anchors[number] = 0;
    }
    this.length = 0;
    this.bytes = this.spell(0, this.text.length, this.text.length);
    let kept = 0;
    for (const number of live) {
      if (uses[number] === 0) {
        spans[number] = 0;
        continue;
      }
      live[kept++] = number;
      const start = this.anchors[number];
      this.sizes[number] = this.spell(start, start + spans[number], spans[number] - 1);
      this.bytes += this.sizes[number] + 1;
    }
    live.length = kept;
  }

  /** Appends the cheapest spelling of a stretch of the text in phrases no longer than `longest`. */
  private spell(start: number, end: number, longest: number): number {
    if (this.length + end - start >= this.symbols.length)
      this.growStream(2 * (this.length + end - start) + 16);
    const { text, heads, nodePhrases, nodeLinks, spans, rest, choices, symbols, origins } = this;
    let best = 0;
    rest[end] = 0;
    for (let place = end - 1; place >= start; place--) {
      const point = text[place];
      best += point > 0x0d && point < 0x80 && point !== 0x5c ? 1 : literalBytes(point);
      let choice = -1;
      for (let node = heads[place]; node !== 0; node = nodeLinks[node]) {
        const span = spans[nodePhrases[node]];
        if (span === 0 || span > longest || place + span > end) continue;
        const cost = 1 + rest[place + span];
        if (cost < best || (cost === best && (choice < 0 || span > spans[choice]))) {
          best = cost;
          choice = nodePhrases[node];
        }
      }
      rest[place] = best;
      choices[place] = choice;
    }

    let { length } = this;
    for (let place = start; place < end; length++) {
      const choice = choices[place];
      origins[length] = place;
      if (choice < 0) {
        symbols[length] = text[place++];
      } else {
        symbols[length] = TOKEN + choice;
        if (this.uses[choice]++ === 0) this.anchors[choice] = place;
        place += spans[choice];
      }
    }
    symbols[length] = BREAK;
    this.length = length + 1;
    this.steps += end - start;
    return best;
  }

  private match(place: number, number: number): void {
    const phrase = this.phrases[number];
    if (place < this.resumes[number] || !occursAt(this.text, place, phrase)) return;
    if (phrase.length > LONG_PHRASE) this.resumes[number] = place + phrase.length;
    const node = this.nodeCount++;
    this.nodePhrases[node] = number;
    this.nodeLinks[node] = this.heads[place];
    this.heads[place] = node;
  }

  private reserve(size: number): void {
    this.heads = new Int32Array(size);
    this.rest = new Int32Array(size);
    this.choices = new Int32Array(size);
    this.nodePhrases = [0];
    this.nodeLinks = [0];
  }

  private growStream(size: number): void {
    const { symbols, origins } = this;
    this.symbols = new Int32Array(size);
    this.symbols.set(symbols);
    this.origins = new Int32Array(size);
    this.origins.set(origins);
  }
}

export function occursAt(text: Int32Array, place: number, phrase: Phrase): boolean {
  if (place + phrase.length > text.length) return false;
  for (let index = 0; index < phrase.length; index++) {
    if (text[place + index] !== phrase[index]) return false;
  }
  return true;
}

export function codePoints(text: string): Int32Array {
  const points = new Int32Array(text.length);
  let count = 0;
  for (let index = 0; index < text.length; index++) {
    let point = text.charCodeAt(index);
    if (point >= 0xd800) point = text.codePointAt(index) ?? point;
    if (point > 0xffff) index++;
    points[count++] = point;
  }
  return count === text.length ? points : points.subarray(0, count);
}

export function phraseText(phrase: Phrase): string {
  return Array.from(phrase, (point) => String.fromCodePoint(point)).join("");
}
