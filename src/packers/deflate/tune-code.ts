// Huffman's code makes the data shortest, but at these sizes the header is up to a tenth of a block.
// This finds the code that makes both together shortest: a shortest path over runs of equal lengths,
// with the room that each code takes (its term of the Kraft sum) charged at a rent.
import { DISTANCES, dataBits, END_OF_BLOCK, LONGEST_CODE, SYMBOLS } from "./alphabet.ts";
import { FEW_ZEROS, type Header, headersFor, MANY_ZEROS, REPEAT, RUNS, usedEnd } from "./header.ts";
import { blockLengths } from "./huffman.ts";

/** The room in a code, which a decoder wants filled exactly. */
const FULL = 1 << LONGEST_CODE;
/** A length and one or two repeats cover these runs. */
const RUN_COUNTS = [1, 4, 5, 6, 7, 10, 11, 12, 13];
/** The most bits above its bound that a path may cost. */
const WIDEST_SLACK = 16;

export interface Code {
  lengths: Uint8Array;
  header: Header;
  /** Of the whole block. */
  bits: number;
}

/** The same length for the next `count` symbols. */
interface Run {
  length: number;
  count: number;
  bits: number;
  room: number;
}

interface Path {
  bits: number;
  run?: Run;
  before?: Path;
}

/** The runs worth trying from each symbol. `prices` are those of the header's symbols. */
function runsOf(counts: Int32Array, prices: number[], rent: number): Run[][] {
  const least = Array.from(counts, (count) =>
    count ? count * Math.log2((rent * FULL * Math.LN2 * Math.E) / count) : 0,
  );
  return Array.from(counts, (_, start) => {
    const runs: Run[] = [];
    let zeros = 0;
    while (counts[start + zeros] === 0 && zeros < RUNS[MANY_ZEROS].most) zeros++;
    for (let count = zeros; count > 0; count = count > zeros - 3 ? count - 1 : Math.min(count - 1, 1)) {
      const symbol = count > 10 ? MANY_ZEROS : FEW_ZEROS;
      const bits = Math.min(count * prices[0], count > 2 ? prices[symbol] + RUNS[symbol].extra : Infinity);
      runs.push({ length: 0, count, bits, room: 0 });
    }
    // Amid many unused symbols a code would only break the run of zeros.
    if (zeros > 3 && counts[start - 3] === 0 && counts[start - 2] === 0 && counts[start - 1] === 0)
      return runs;
    for (let length = 1; length <= LONGEST_CODE; length++) {
      if (prices[length] === Infinity) continue;
      let uses = 0;
      let waste = 0;
      for (let count = 1; count <= 13 && start + count <= counts.length; count++) {
        const last = start + count - 1;
        uses += counts[last];
        waste += counts[last] * length + rent * (FULL >> length) - least[last];
        if (waste > 12 + 2 * count + uses / 4) break;
        if (!RUN_COUNTS.includes(count)) continue;
        const repeats = Math.ceil((count - 1) / 6) * (prices[REPEAT] + RUNS[REPEAT].extra);
        const bits = uses * length + prices[length] + (count > 1 ? repeats : 0);
        runs.push({ length, count, bits, room: count * (FULL >> length) });
      }
    }
    return runs;
  });
}

/** Fills `bounds` with the least cost, rent included, from each symbol on. Gives the room that the best path takes. */
function solveAtRent(runs: Run[][], rent: number, bounds: Float64Array): number {
  const rooms = new Int32Array(runs.length + 1);
  for (let start = runs.length - 1; start >= 0; start--) {
    let best = Infinity;
    for (const run of runs[start]) {
      const cost = run.bits + rent * run.room + bounds[start + run.count];
      if (cost >= best) continue;
      best = cost;
      rooms[start] = run.room + rooms[start + run.count];
    }
    bounds[start] = best;
  }
  return rooms[0];
}

/** The cheapest path that fills the code exactly, among those within `slack` bits of the bound. */
function fullPath(runs: Run[][], rent: number, bounds: Float64Array, slack: number): Path | undefined {
  const byRoom: (Map<number, Path> | undefined)[] = [new Map([[0, { bits: 0 }]])];
  for (let start = 0; start < runs.length; start++) {
    const paths = byRoom[start];
    if (!paths) continue;
    for (const run of runs[start]) {
      const end = start + run.count;
      const rest = run.bits + rent * run.room + bounds[end];
      if (rest > bounds[start] + slack) continue;
      paths.forEach((before, taken) => {
        const room = taken + run.room;
        if (room > FULL || before.bits + rent * taken + rest > bounds[0] + slack) return;
        const bits = before.bits + run.bits;
        byRoom[end] ??= new Map();
        if (bits < (byRoom[end].get(room)?.bits ?? Infinity)) byRoom[end].set(room, { bits, run, before });
      });
    }
  }
  return byRoom[runs.length]?.get(FULL);
}

/** Overwrites one alphabet's lengths with the best for these header prices, if there are such. */
function tuneAlphabet(counts: Int32Array, prices: number[], lengths: Uint8Array): void {
  if (counts.filter(Boolean).length < 2) return;
  // The rent at which an ideal code is just full.
  let rent = counts.reduce((sum, count) => sum + count) / Math.LN2 / FULL;
  const runs = runsOf(counts, prices, rent);
  const bounds = new Float64Array(runs.length + 1);
  for (let step = 1 / 8; solveAtRent(runs, rent, bounds) !== FULL && step > 1 / 200; step /= 2) {
    rent *= solveAtRent(runs, rent, bounds) > FULL ? 1 + step : 1 - step;
  }
  for (let slack = 0.5; slack <= WIDEST_SLACK && bounds[0] < Infinity; slack *= 2) {
    let path = fullPath(runs, rent, bounds, slack);
    if (!path) continue;
    for (let end = counts.length; path?.run; end -= path.run.count, path = path.before) {
      lengths.fill(path.run.length, end - path.run.count, end);
    }
    return;
  }
}

export function codeOf(counts: Int32Array, lengths: Uint8Array): Code {
  const [header] = headersFor(lengths);
  return { lengths, header, bits: 3 + header.bits + dataBits(counts, lengths) };
}

/** The best code for the counts at a price in bits for each header symbol, Infinity for one to do without. */
export function tuneCode(counts: Int32Array, prices: number[]): Code {
  const lengths = blockLengths(counts);
  const literalEnd = usedEnd(counts, END_OF_BLOCK + 1, DISTANCES);
  const distanceEnd = usedEnd(counts, DISTANCES, SYMBOLS);
  tuneAlphabet(counts.subarray(0, literalEnd), prices, lengths.subarray(0, literalEnd));
  tuneAlphabet(counts.subarray(DISTANCES, distanceEnd), prices, lengths.subarray(DISTANCES, distanceEnd));
  return codeOf(counts, lengths);
}
