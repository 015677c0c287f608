import { END_OF_BLOCK, lengthOf, SYMBOLS } from "./alphabet.ts";
import { countSymbols, fixedBits, quickDynamicBits, storedBits } from "./block.ts";

const TOKENS_PER_CELL = 100;
const MOST_CELLS = 40;
/** How many places each pass of the narrowing search tries on either side. */
const PROBES = 4;
const LONGEST_EDGE = 40;

function blockBits(counts: Int32Array, size: number): number {
  return Math.min(quickDynamicBits(counts), fixedBits(counts), storedBits(size));
}

/** Where blocks should start and end for a parse from `from` to the end, both of those included. */
export function splitBlocks(bytes: Uint8Array, tokens: Int32Array, from: number): number[] {
  const starts: number[] = [];
  for (let position = from; position < bytes.length; position += lengthOf(tokens[position]))
    starts.push(position);
  const total = starts.push(bytes.length) - 1;
  const cells = Math.max(1, Math.min(MOST_CELLS, Math.floor(total / TOKENS_PER_CELL)));
  const edgeOf = (cell: number): number => Math.round((cell * total) / cells);
  const countsOf = (first: number, end: number): Int32Array =>
    countSymbols(bytes, tokens, starts[first], starts[end]);
  const bitsOf = (first: number, end: number): number =>
    blockBits(countsOf(first, end), starts[end] - starts[first]);

  // The best way to cut at the edges of cells.
  const cellCounts = Array.from({ length: cells }, (_, cell) => countsOf(edgeOf(cell), edgeOf(cell + 1)));
  const ways = [{ bits: 0, cuts: [0] }];
  for (let end = 1; end <= cells; end++) {
    const counts = new Int32Array(SYMBOLS);
    for (let first = end - 1; first >= 0; first--) {
      for (let symbol = 0; symbol < SYMBOLS; symbol++) counts[symbol] += cellCounts[first][symbol];
      counts[END_OF_BLOCK] = 1;
      const bits = ways[first].bits + blockBits(counts, starts[edgeOf(end)] - starts[edgeOf(first)]);
      if (!ways[end] || bits <= ways[end].bits)
        ways[end] = { bits, cuts: [...ways[first].cuts, edgeOf(end)] };
    }
  }

  // Then each cut slides to its best token, or goes if its neighbours have made it needless.
  const { cuts } = ways[cells];
  for (let index = 1; index < cuts.length - 1; index++) {
    const [first, end] = [cuts[index - 1], cuts[index + 1]];
    let best = Infinity;
    for (let reach = total / cells; reach >= 1; reach /= PROBES) {
      const centre = cuts[index];
      for (let probe = -PROBES; probe <= PROBES; probe++) {
        const cut = centre + probe * Math.ceil(reach / PROBES);
        const bits = cut > first && cut < end ? bitsOf(first, cut) + bitsOf(cut, end) : Infinity;
        if (bits < best) [best, cuts[index]] = [bits, cut];
      }
    }
    if (bitsOf(first, end) <= best) cuts.splice(index--, 1);
  }

  // A few odd tokens at a block's edge, such as the code before a payload, may be cheaper in a fixed block.
  for (let index = cuts.length - 1; cuts.length > 2 && index > 0; index--) {
    const [first, end] = [cuts[index - 1], cuts[index]];
    let best: { bits: number; cut?: number } = { bits: bitsOf(first, end) };
    for (let size = 1; size < Math.min(LONGEST_EDGE, end - first); size++) {
      for (const cut of [first + size, end - size]) {
        const bits = bitsOf(first, cut) + bitsOf(cut, end);
        if (bits < best.bits) best = { bits, cut };
      }
    }
    if (best.cut) cuts.splice(index, 0, best.cut);
  }
  return cuts.map((cut) => starts[cut]);
}
