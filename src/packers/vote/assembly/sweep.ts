// The inner loop of the vote estimate, 16 places at a time. `../sweep.ts` has its twin and says what it computes.

const CAPACITY = 17000;

export const SYMBOLS = memory.data(CAPACITY, 16);
export const DECAYS = memory.data(16, 16);
export const HITS = memory.data(4 * CAPACITY, 16);
export const TOTALS = memory.data(4 * CAPACITY, 16);

const VOTERS = memory.data(CAPACITY + 32, 16);
const LIKENESS = memory.data(CAPACITY + 32, 16);

/** Equals no symbol, so a place past the last voter keeps a likeness of 0. */
const NOBODY: u8 = 255;

/** So many voters can't overflow a sum in 16-bit lanes. */
const STRETCH = 255 * 16;

export function sweep(rowStart: i32, rowEnd: i32, voterStart: i32, voterEnd: i32, boost: i32): void {
  memory.copy(VOTERS + voterStart, SYMBOLS + voterStart, voterEnd - voterStart);
  memory.fill(VOTERS + voterEnd, NOBODY, 16);
  memory.fill(LIKENESS, 0, voterEnd - rowStart + 16);
  const decays = v128.load(DECAYS);
  const boosts = i8x16.splat(<i8>boost);
  const lowWeights = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  const highWeights = i8x16(0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, -128);

  for (let row = rowEnd - 1; row >= rowStart; row--) {
    const wanted = v128.load8_splat(SYMBOLS + row);
    const likeness = LIKENESS - row;
    let hits = i32x4.splat(0);
    let totals = i32x4.splat(0);
    let voter = max(voterStart, row + 1);
    while (voter < voterEnd) {
      let lowHits = i16x8.splat(0);
      let highHits = i16x8.splat(0);
      let lowTotals = i16x8.splat(0);
      let highTotals = i16x8.splat(0);
      const stop = min(voterEnd, voter + STRETCH);
      do {
        const state = v128.load(likeness + voter);
        const same = i8x16.eq(v128.load(VOTERS + voter), wanted);
        const low = i8x16.swizzle(lowWeights, state);
        const high = i8x16.swizzle(highWeights, state);
        v128.store(likeness + voter, i8x16.add(i8x16.swizzle(decays, state), v128.and(same, boosts)));
        lowTotals = i16x8.add(lowTotals, i16x8.extadd_pairwise_i8x16_u(low));
        highTotals = i16x8.add(highTotals, i16x8.extadd_pairwise_i8x16_u(high));
        lowHits = i16x8.add(lowHits, i16x8.extadd_pairwise_i8x16_u(v128.and(low, same)));
        highHits = i16x8.add(highHits, i16x8.extadd_pairwise_i8x16_u(v128.and(high, same)));
        voter += 16;
      } while (voter < stop);
      hits = i32x4.add(hits, joined(lowHits, highHits));
      totals = i32x4.add(totals, joined(lowTotals, highTotals));
    }
    store<i32>(HITS + 4 * row, sum(hits));
    // Each place past the last voter added 1.
    store<i32>(TOTALS + 4 * row, sum(totals) - (voter - voterEnd));
  }
}

function joined(low: v128, high: v128): v128 {
  return i32x4.add(i32x4.extadd_pairwise_i16x8_u(low), i32x4.shl(i32x4.extadd_pairwise_i16x8_u(high), 8));
}

function sum(lanes: v128): i32 {
  const halves = i32x4.add(lanes, i32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}
