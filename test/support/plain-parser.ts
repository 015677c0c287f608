import {
  distanceSymbol,
  LONGEST_MATCH,
  lengthOf,
  lengthSymbol,
  SHORTEST_MATCH,
  SYMBOLS,
} from "../../src/packers/deflate/alphabet.ts";
import { countSymbols } from "../../src/packers/deflate/block.ts";
import { type Parser, searchDepth } from "../../src/packers/deflate/parser.ts";

const WINDOW = 32768;
/** Bounds the memory: past this many on average, a position's new match replaces its last. */
const MATCHES_PER_BYTE = 12;
/** Of a run of equal bytes as long as this, only one place is tried. Pictures are full of them. */
const LONG_RUN = 16;

/** What deflate's `assembly/parser.ts` does, written plainly for a test to compare it with. */
export class PlainParser implements Parser {
  tokens = new Int32Array();
  counts: Int32Array = new Int32Array(SYMBOLS);
  firstMatches = new Int32Array();
  matches = new Int32Array();
  private bytes: Uint8Array = new Uint8Array();

  load(bytes: Uint8Array, thorough: boolean): void {
    const hashBits = bytes.length < 8192 ? 12 : 15;
    const chains: number[][] = Array.from({ length: 1 << hashBits }, () => []);
    const pairs: number[] = [];
    this.bytes = bytes;
    this.tokens = new Int32Array(bytes.length);
    this.firstMatches = new Int32Array(bytes.length + 1);
    for (let position = 0; position < bytes.length; position++) {
      if (position + SHORTEST_MATCH <= bytes.length) {
        const trigram = (bytes[position] << 8) | (bytes[position + 1] << 16) | (bytes[position + 2] << 24);
        const chain = chains[Math.imul(trigram, 0x9e3779b1) >>> (32 - hashBits)];
        this.addMatches(pairs, position, chain, thorough);
        chain.push(position);
      }
      this.firstMatches[position + 1] = pairs.length / 2;
    }
    this.matches = Int32Array.from(pairs);
  }

  /** Walks back from the end, so that each position knows the cost of all that follows it. */
  parse(from: number, to: number, prices: Int32Array): void {
    const costs = new Float64Array(to + 1);
    for (let position = to - 1; position >= from; position--) {
      let best = prices[this.bytes[position]] + costs[position + 1];
      let token = 1;
      for (let match = this.firstMatches[position]; match < this.firstMatches[position + 1]; match++) {
        const [found, detail] = this.matches.subarray(match * 2, match * 2 + 2);
        for (let length = detail & 511; length <= Math.min(lengthOf(found), to - position); length++) {
          const cost = prices[detail >> 9] + prices[lengthSymbol(length)] + costs[position + length];
          if (cost < best || (cost === best && length < lengthOf(token))) {
            best = cost;
            token = (found & ~511) | length;
          }
        }
      }
      costs[position] = best;
      this.tokens[position] = token;
    }
    this.counts = countSymbols(this.bytes, this.tokens, from, to);
  }

  private runAt(position: number): { start: number; end: number } {
    const { bytes } = this;
    let [start, end] = [position, position];
    while (bytes[start - 1] === bytes[position]) start--;
    while (bytes[end] === bytes[position]) end++;
    return { start, end };
  }

  private addMatches(pairs: number[], position: number, chain: number[], thorough: boolean): void {
    const { bytes } = this;
    const first = pairs.length;
    let longest = SHORTEST_MATCH - 1;
    const ownRun = Math.min(LONGEST_MATCH, this.runAt(position).end - position);
    for (let link = chain.length - 1, left = searchDepth(thorough); link >= 0 && left > 0; link--, left--) {
      const nearest = chain[link];
      if (position - nearest > WINDOW) break;
      const { start, end } = this.runAt(nearest);
      const isInRun = end - start >= LONG_RUN && end - nearest >= SHORTEST_MATCH;
      // Where the two runs end together, the match may go on past them.
      const earlier = isInRun ? Math.min(nearest, Math.max(start, position - WINDOW, end - ownRun)) : nearest;
      if (isInRun) link -= nearest - start;
      const triesAll = thorough && !isInRun;
      const distance = position - earlier;
      if (longest === LONGEST_MATCH) break;
      let length = 0;
      while (length < LONGEST_MATCH && bytes[position + length] === bytes[earlier + length]) length++;
      let shortest = triesAll ? SHORTEST_MATCH : longest + 1;
      if (length < shortest) continue;
      const symbol = distanceSymbol(distance);
      if (pairs.length > first) {
        const [lastFound, lastDetail] = pairs.slice(-2);
        if (symbol === lastDetail >> 9 || pairs.length / 2 >= (position + 1) * MATCHES_PER_BYTE) {
          if (length <= lengthOf(lastFound)) continue;
          pairs.length -= 2;
          shortest = lastDetail & 511;
        }
      }
      pairs.push((distance << 9) | length, (symbol << 9) | shortest);
      longest = Math.max(longest, length);
    }
  }
}
