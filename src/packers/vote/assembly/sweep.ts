// The inner loop of the vote estimate, 16 places at a time. `../sweep.ts` says what it computes.

const CAPACITY = 17000;

export const SYMBOLS = memory.data(CAPACITY, 16);
/** By state: the state after a miss, the state after a match, and the low and high byte of its weight. */
export const TABLES = memory.data(64, 16);
export const HITS = memory.data(4 * CAPACITY, 16);
export const TOTALS = memory.data(4 * CAPACITY, 16);

const VOTERS = memory.data(CAPACITY + 32, 16);
const STATES = memory.data(CAPACITY + 32, 16);

/** Equals no symbol, so a place past the last voter stays in state 0. */
const NOBODY: u8 = 255;

/** So many voters can't overflow a sum in 16-bit lanes. */
const STRETCH = 128 * 16;

export function sweep(rowStart: i32, rowEnd: i32, voterStart: i32, voterEnd: i32): void {
  memory.copy(VOTERS + voterStart, SYMBOLS + voterStart, voterEnd - voterStart);
  memory.fill(VOTERS + voterEnd, NOBODY, 16);
  memory.fill(STATES, 0, voterEnd - rowStart + 16);
  const afterMiss = v128.load(TABLES);
  const afterMatch = v128.load(TABLES + 16);
  const lowWeights = v128.load(TABLES + 32);
  const highWeights = v128.load(TABLES + 48);

  for (let row = rowEnd - 1; row >= rowStart; row--) {
    const wanted = v128.load8_splat(SYMBOLS + row);
    const states = STATES - row;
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
        const state = v128.load(states + voter);
        const same = i8x16.eq(v128.load(VOTERS + voter), wanted);
        const low = i8x16.swizzle(lowWeights, state);
        const high = i8x16.swizzle(highWeights, state);
        v128.store(
          states + voter,
          v128.bitselect(i8x16.swizzle(afterMatch, state), i8x16.swizzle(afterMiss, state), same),
        );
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
    // Each place past the last voter added the weight of state 0.
    store<i32>(TOTALS + 4 * row, sum(totals) - (voter - voterEnd) * <i32>load<u8>(TABLES + 32));
  }
}

function joined(low: v128, high: v128): v128 {
  return i32x4.add(i32x4.extadd_pairwise_i16x8_u(low), i32x4.shl(i32x4.extadd_pairwise_i16x8_u(high), 8));
}

function sum(lanes: v128): i32 {
  const halves = i32x4.add(lanes, i32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}
